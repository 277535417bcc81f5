from importlib.util import find_spec
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

from svddlib import paths
from svddlib.tools import book, lessons, notebooks
from tests.book.pages import visit
from tests.browser.driver import NoBrowser, chromium

PAGES = lessons.workbook_paths()
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The real book, exported over an earlier one."""
    if not find_spec("myst_nb"):
        pytest.skip("the 'book' extra is not installed")
    out = tmp_path_factory.mktemp("book")
    (out / "_images").mkdir()
    for name in ("index.html", "_images/stale.png", "CNAME"):
        (out / name).write_text("earlier")
    book.export(out, force=True)
    return out


@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as running:
            yield running
    except NoBrowser as reason:
        pytest.skip(str(reason))


def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(ValueError, match="--force"):
        book.export(tmp_path, force=False)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_force_replaces_the_book_and_nothing_else(site):
    assert (site / "CNAME").read_text() == "earlier"
    assert not (site / "_images/stale.png").exists()
    assert not list(site.glob(".building*"))


def test_links_inside_code_and_formulas_are_not_links():
    text = "`f[i](x)`, $K[i](x)$, [out](https://example.org/a) and\n```python\nf[0](`x`)\n```"
    assert book.relink(text + " [gone](a.py)", []) == text + " gone"


def test_the_book_holds_the_lessons_and_no_assignment(site):
    wanted = [f"{path.stem}.html" for path in PAGES]
    assert [link["href"] for link in parse(site / "index.html").select(".toctree-wrapper a")] == wanted
    assert {path.name for path in site.rglob("*.html")} == {*wanted, "index.html", "search.html"}
    assert not list(site.rglob("*.ipynb"))
    for path in [*site.glob("*.html"), site / "searchindex.js"]:
        text = path.read_text(encoding="utf-8")
        assert "BEGIN SOLUTION" not in text and str(paths.WORKBOOK / "notebooks") not in text


@each_page
def test_a_page_has_every_picture_every_solution_folded_and_working_links(site, path):
    cells, page = notebooks.read(path).cells, parse(site / f"{path.stem}.html")
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    assert len(page.select(".cell_output > img")) == sum("image/png" in data for data in outputs)
    folded = [fold for fold in page.select("article details:not([open])") if fold.select(".highlight-python")]
    assert len(folded) >= sum(lessons.tagged(cell, "solution") for cell in cells)
    for link in page.select("article a[href]"):
        url = urlsplit(link["href"])
        if not url.scheme:
            assert (site / (url.path or f"{path.stem}.html")).is_file()
            assert not url.fragment or (parse(site / url.path) if url.path else page).find(id=url.fragment)


@each_page
def test_a_page_renders_offline(site, browser, path):
    page, faults = visit(browser, site / f"{path.stem}.html")
    page.close()
    assert faults == []


def test_the_offline_check_notices_faults(site, browser):
    text = (site / "index.html").read_text(encoding="utf-8")
    formulas = r'<span class="math">\(\nosuchmacro\)</span><span class="math">\(x^2^3\)</span>'
    faulty = formulas + '<img src="../outside.png"> $x$</article>'
    script = "".join(map(str, parse(site / f"{PAGES[1].stem}.html").select("script")))
    path = site / "faulty.htm"
    path.write_text(text.replace("</article>", faulty + script), encoding="utf-8")
    faults = [fault.split(":")[0] for fault in visit(browser, path)[1]]
    assert faults.count("formula not rendered") == 2
    assert {"outside or missing", "markup left in the text"} <= set(faults)


def test_search_leads_to_a_lesson_whose_solution_unfolds(site, browser):
    page, faults = visit(browser, site / "index.html")
    page.fill(".sidebar-search", "Lagrangian")
    page.keyboard.press("Enter")
    page.locator("#search-results a[href^='01_smallest_sphere.html']").first.click()
    page.wait_for_url("**/01_smallest_sphere.html*")
    fold = page.locator("article details", has=page.locator("pre")).last
    assert not fold.locator("pre").first.is_visible()
    fold.locator("summary").click()
    assert fold.locator("pre").first.is_visible()
    assert faults == []
