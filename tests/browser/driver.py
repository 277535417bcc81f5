"""JupyterLab in a real Chromium, for the browser tests, the tour and the explorer benchmark."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

PATIENCE = 300  # seconds: a whole lesson may have to run on a busy machine

_NOTEBOOK = "window.jupyterapp?.shell.currentWidget"


class NoBrowser(Exception):
    """Neither the system nor playwright has a Chromium."""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        names = ["chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path]
        program = next(filter(None, map(shutil.which, names)), None)
        if program is None:
            raise NoBrowser("No Chromium found: install one, or run `playwright install chromium`.")
        browser = playwright.chromium.launch(executable_path=program)
        try:
            yield browser
        finally:
            browser.close()


def _details(home):
    """What the server says of itself, once it listens and has written all of it."""
    text = "".join(file.read_text() for file in home.glob("jpserver-*.json"))
    ready = text.rstrip().endswith("}") and "is running at" in (home / "log").read_text()
    return json.loads(text) if ready else None


@contextmanager
def server(folder):
    """Run `svdd lab` on a folder, apart from the user's settings. Yield the server's details."""
    with tempfile.TemporaryDirectory() as name, (Path(name) / "log").open("w+") as log:
        home = Path(name)
        folders = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
        env = os.environ | dict.fromkeys([*folders, "JUPYTERLAB_SETTINGS_DIR"], name)
        # Every cell is to be in the page, not only those on screen.
        settings = home / "@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
        settings.parent.mkdir(parents=True)
        settings.write_text('{"windowingMode": "none"}')
        (home / "jupyter_server_config.json").write_text('{"LabApp": {"expose_app_in_browser": true}}')
        command = [sys.executable, "-c", "from svddlib.tools.cli import app; app()", "lab", folder]
        options = ["--no-browser", "--allow-root", "--port=0"]
        process = subprocess.Popen([*command, *options], env=env, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + PATIENCE
            while not (details := _details(home)):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
                time.sleep(0.1)
            yield details
        finally:
            process.terminate()
            process.wait(PATIENCE)


def open_notebook(browser, details, name):
    """A page that shows the notebook, once its kernel is ready."""
    page = browser.new_page(viewport={"width": 1400, "height": 1100})
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(f"{details['url']}lab/workspaces/{uuid.uuid4().hex}/tree/{name}?token={details['token']}")
    page.wait_for_function(f"{_NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
    return page


def run_all(page):
    """Run every cell, and wait for the explorers to show."""
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
    page.wait_for_function(
        f"""document.querySelectorAll('.svdd-screen img[src]').length === {_NOTEBOOK}.model.toJSON().cells
            .flatMap(cell => cell.outputs ?? []).filter(o => o.data?.['text/plain'] == '<Explorer>').length"""
    )


@contextmanager
def running(notebook):
    """Yield a page in which a copy of the notebook has run."""
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        shutil.copy(notebook, folder)
        with server(folder) as details:
            page = open_notebook(browser, details, Path(notebook).name)
            run_all(page)
            yield page


class ExplorerOnPage:
    """The n-th explorer of a page. Positions are fractions of its picture, from the top left."""

    def __init__(self, page, n):
        self.page = page
        self.root = page.locator(".svdd-explorer").nth(n)
        self.image = self.root.locator("img")
        self.sliders = self.root.locator(".noUi-handle")

    def text(self, part="readout"):
        return self.root.locator(f".svdd-{part}").text_content()

    def pixels(self):
        return self.image.evaluate(
            """async image => {
                await image.decode();
                const canvas = document.createElement('canvas');
                [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
                canvas.getContext('2d').drawImage(image, 0, 0);
                return canvas.toDataURL();
            }"""
        )

    def settle(self):
        """Wait until the kernel has answered everything that the page has sent."""
        self.page.wait_for_timeout(400)
        self.page.wait_for_function("!document.querySelector('.svdd-screen[aria-busy=true]')")
        self.page.wait_for_timeout(100)

    def drag(self, *points, within=None):
        """Press at the first point and let go at the last; one point makes a click."""
        target = within or self.image
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        first, *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in points]
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point, steps=8)
        self.page.mouse.up()

    def upload(self, file):
        with self.page.expect_file_chooser() as chooser:
            self.root.locator(".widget-upload").click()
        chooser.value.set_files(file)


def explorers(page):
    return [ExplorerOnPage(page, n) for n in range(page.locator(".svdd-explorer").count())]
