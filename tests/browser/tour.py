"""Run a lesson in Chromium, use every control, and save screenshots.

python -m tests.browser.tour NOTEBOOK FOLDER [FILE_TO_UPLOAD]
"""

import sys
from pathlib import Path

from tests.browser.driver import explorers, running


def operate(explorer, file):
    """Use each control in turn, yielding a name for what was done."""
    yield "start"
    for n, handle in enumerate(explorer.sliders.all()):
        handle.press("Home")
        yield f"slider{n}-low"
        handle.press("End")
        yield f"slider{n}-high"
        explorer.drag((0.5, 0.5), within=explorer.root.locator(".noUi-base").nth(n))
        yield f"slider{n}-middle"
    for n, menu in enumerate(explorer.root.locator("select").all()):
        count = menu.locator("option").count()
        menu.select_option(index=(menu.evaluate("menu => menu.selectedIndex") + 1) % count)
        yield f"choice{n}"
    for n, box in enumerate(explorer.root.locator("input[type=checkbox]").all()):
        box.click()
        yield f"checkbox{n}"
    if file and explorer.root.locator(".widget-upload").count():
        explorer.upload(file)
        yield "upload"
    for x in (0.3, 0.7):
        if explorer.root.locator(".svdd-clicks").count():
            explorer.drag((x, 0.4))
            yield f"click-at-{x}"
        if explorer.root.locator(".svdd-strokes").count():
            explorer.drag((x - 0.08, 0.3), (x, 0.4), (x - 0.05, 0.5), (x, 0.65))
            yield f"stroke-at-{x}"
    for n, button in enumerate(explorer.root.locator("button.widget-button").all()):
        button.click()
        yield f"button{n}"


def main(notebook, folder, file=None):
    folder = Path(folder)
    with running(notebook) as page:
        for error in page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_text_contents():
            print("ERROR IN A CELL:", error)
        view = page.locator(".jp-WindowedPanel-outer")
        step = view.evaluate("view => view.clientHeight") - 60
        for n, top in enumerate(range(0, view.evaluate("view => view.scrollHeight") - step, step)):
            view.evaluate("(view, top) => view.scrollTo(0, top)", top)
            view.screenshot(path=folder / f"page-{n:02}.png")
        for n, explorer in enumerate(explorers(page)):
            before = None
            for done in operate(explorer, file):
                explorer.settle()
                explorer.root.screenshot(path=folder / f"explorer{n}-{done}.png")
                picture = "same picture" if explorer.pixels() == before else "new picture"
                before = explorer.pixels()
                print(f"explorer{n} {done}: {picture} | {explorer.text()!r} {explorer.text('message')}")


if __name__ == "__main__":
    main(*sys.argv[1:])
