"""The workbook as a student meets it: `svdd lab`, JupyterLab and a real browser."""

import re
from contextlib import ExitStack
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest

pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from svddlib.tools import notebooks  # noqa: E402
from tests.browser import driver  # noqa: E402

expect.set_options(timeout=driver.PATIENCE * 1000)

PROBE = """
import time
from svddlib.widgets import upload

frames, strokes = [], []

def probe(ax, k, file):
    frames.append(k)
    time.sleep(0.6 if 0 < k <= 20 else 0)
    ax.figure.set_layout_engine("none")
    ax.set(position=[0, 0, 1, 1], xlim=(0, 10), ylim=(0, 100))
    if file:
        raise InputError(f"<b>{file.name}</b> has {len(file.content)} bytes")
    ends = np.round(strokes[-1].points[[0, -1]] / [1, 10]).astype(int).tolist() if strokes else None
    return f"k={k} frames={len(frames)} stroke={ends} {1 / (30 - k):.0f}"

Explorer(probe, on_stroke=strokes.append, k=slider("k", 0, 0, 30), file=upload("File"))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workbook")


@pytest.fixture(scope="module")
def server(folder):
    with driver.server(folder) as details:
        yield details


@pytest.fixture(scope="module")
def page(folder, server):
    """Lesson 1 from the copy that `svdd lab` made, with one more explorer at its end."""
    name = "notebooks/01_smallest_sphere.ipynb"
    notebook = notebooks.read(folder / name)
    notebook.cells.append(nbformat.v4.new_code_cell(PROBE))
    nbformat.write(notebook, folder / name)
    with ExitStack() as stack:
        try:
            browser = stack.enter_context(driver.chromium())
        except driver.NoBrowser as reason:
            pytest.skip(str(reason))
        page = driver.open_notebook(browser, server, name)
        driver.run_all(page)
        yield page


def shows(explorer, pattern, part="readout"):
    expect(explorer.root.locator(f".svdd-{part}")).to_have_text(re.compile(pattern))


def test_the_server_is_local_needs_its_token_and_starts_at_the_first_lesson(server):
    fetch = build_opener(ProxyHandler({})).open
    assert server["hostname"] == "127.0.0.1"
    assert len(server["token"]) >= 32
    with pytest.raises(HTTPError, match="403"):
        fetch(f"{server['url']}api/contents")
    with fetch(f"{server['url']}?token={server['token']}") as answer:
        assert "/lab/tree/notebooks/00_start_here.ipynb" in answer.url


def test_a_slider_and_a_click_change_the_picture(page):
    sphere = driver.explorers(page)[0]
    first = sphere.pixels()
    sphere.sliders.first.press("End")
    shows(sphere, r"with α = C: 0\.")
    second = sphere.pixels()
    assert second != first

    readout = sphere.text()
    sphere.drag((0.1, 0.1))
    expect(sphere.root.locator(".svdd-readout")).not_to_have_text(readout)
    assert sphere.pixels() != second


def test_no_box_asks_about_news(page):
    expect(page.get_by_text("Jupyter news")).to_have_count(0)


def test_a_stroke_arrives_in_data_coordinates(page):
    probe = driver.explorers(page)[1]
    probe.drag((0.2, 0.1), (0.5, 0.5), (0.7, 0.6))
    shows(probe, re.escape("stroke=[[2, 9], [7, 4]]"))


def test_slow_frames_show_a_badge_and_build_no_backlog(page):
    probe = driver.explorers(page)[1]
    before = int(re.search(r"frames=(\d+)", probe.text())[1])
    badge = probe.root.locator(".svdd-busy")
    badge.evaluate("badge => badge.addEventListener('transitionend', () => { window.sawBadge = true; })")
    probe.sliders.first.evaluate(
        """async handle => {
            for (let press = 0; press < 20; press++) {
                for (const type of ['keydown', 'keyup'])
                    handle.dispatchEvent(new KeyboardEvent(type, {key: 'ArrowRight', bubbles: true}));
                await new Promise(done => setTimeout(done, 10));
            }
        }"""
    )
    shows(probe, "k=20 ")
    assert int(re.search(r"frames=(\d+)", probe.text())[1]) - before <= 10
    assert page.evaluate("window.sawBadge")
    expect(badge).to_be_hidden()


def test_a_fault_is_shown_and_the_explorer_recovers(page):
    probe = driver.explorers(page)[1]
    probe.sliders.first.press("End")
    shows(probe, "ZeroDivisionError", "message")
    probe.sliders.first.press("Home")
    shows(probe, "^$", "message")


def test_a_large_upload_arrives_and_its_name_stays_text(page, tmp_path):
    (tmp_path / "photo.raw").write_bytes(bytes(12_000_000))
    probe = driver.explorers(page)[1]
    probe.upload(tmp_path / "photo.raw")
    shows(probe, "<b>photo.raw</b> has 12000000 bytes", "message")
