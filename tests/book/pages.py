"""Opening an exported book from disk in Chromium. Run as a module, it screenshots every page:

python -m tests.book.pages BOOK SHOTS
"""

import sys
from pathlib import Path

from tests.browser.driver import PATIENCE, chromium

_FAULTS = r"""() => {
    const article = document.querySelector('article'), all = query => [...article.querySelectorAll(query)];
    const prose = article.cloneNode(true);
    prose.querySelectorAll('.math, pre, code, style, script').forEach(node => node.remove());
    return [
        ...all('.math')
            .filter(node => !node.querySelector('svg') || node.querySelector('.noError, [fill=red]'))
            .map(node => 'formula not rendered: ' + node.textContent),
        ...all('img').filter(image => !image.naturalWidth).map(image => 'no picture: ' + image.src),
        ...(prose.textContent.match(/.*(\$|\\[a-zA-Z]{2}|\*\*|```|<Explorer>).*/g) ?? [])
            .map(line => 'markup left in the text: ' + line),
    ];
}"""


def visit(browser, path):
    """Return the open page, and a list of all that is wrong with it."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 1800}), []
    page.set_default_timeout(PATIENCE * 1000)
    inside = path.parent.as_uri() + "/"

    def keep_inside(route):
        if route.request.url.startswith(inside):
            route.continue_()
        else:
            route.abort()

    page.route("**", keep_inside)
    page.on("requestfailed", lambda request: faults.append(f"outside or missing: {request.url}"))
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.goto(path.as_uri())
    if page.locator(".math").count():
        page.evaluate("new Promise(done => MathJax.Hub.Register.StartupHook('End', () => done()))")
    faults += page.evaluate(_FAULTS)
    return page, faults


def screenshot_all(book, shots):
    shots.mkdir(parents=True, exist_ok=True)
    with chromium() as browser:
        for path in sorted(book.resolve().glob("*.html")):
            page, faults = visit(browser, path)
            page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
            height = page.evaluate("document.documentElement.scrollHeight")
            for number, top in enumerate(range(0, height, 1800)):
                page.evaluate("top => scrollTo({top, behavior: 'instant'})", top)
                page.screenshot(path=shots / f"{path.stem}-{number:02}.png")
            print(path.name, f"{page.locator('.math').count()} formulas", *faults, sep="\n  ")
            page.close()


if __name__ == "__main__":
    screenshot_all(Path(sys.argv[1]), Path(sys.argv[2]))
