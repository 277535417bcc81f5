"""Nothing that students receive may hold a solution, a hidden test or a marking guide."""

import html
import json
import re
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from nbgrader.converters import GenerateFeedback
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import PyFileConfigLoader

from svddlib import paths
from svddlib.tools.course import cells
from tests.course.handing_in import A1, notebook, save, svdd
from tests.course.marking import NAMES, SOURCES, source, variants

REGION = re.compile(r"### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END", re.DOTALL)
MARKERS = ["BEGIN SOLUTION", "BEGIN HIDDEN TESTS", "Marking guide"]


def squeeze(text):
    return "".join(text.split())


def secrets(length):
    """Each run of `length` lines of a secret region, without spaces, unless students are shown it too."""
    secret, public = [], ""
    for cell in (cell for name in NAMES for cell in source(name).cells):
        if cells.is_answer(cell) and cell.cell_type == "markdown":
            secret.append(cell.source)
        else:
            secret += REGION.findall(cell.source)
            public += squeeze(REGION.sub("", cell.source))
    runs = set()
    for text in secret:
        lines = [squeeze(line) for line in text.splitlines() if line.strip() and "import " not in line]
        runs |= {"".join(lines[start : start + length]) for start in range(max(1, len(lines) - length + 1))}
    return {run for run in runs if len(run) >= 25 * length and run not in public} | set(map(squeeze, MARKERS))


def readable(name, content):
    text = content.decode(errors="replace")
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return html.unescape(re.sub(r"<[^>]*>", "", text)) if name.endswith(".html") else text


def leaks(files, length=1):
    text = squeeze("\n".join(readable(name, content) for name, content in files.items()))
    return sorted(line for line in secrets(length) if line in text)


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("name", NAMES)
def test_the_scan_finds_a_solved_source(name):
    assert len(leaks({"solved.ipynb": (SOURCES / f"{name}.ipynb").read_bytes()}, length=2)) > 40


def test_the_bundle(released):
    files = unzipped(released.root / "bundle.zip")
    assert leaks(files) == []
    for name in NAMES:
        assert not any(cell.get("outputs") for cell in json.loads(files[f"{name}.ipynb"])["cells"])


def test_the_feedback_of_both_tools(course, tmp_path):
    for name in NAMES:
        answers = dict(variants(name)["alternative"])
        if name == A1:
            # It passes the visible check, so that the failure comes from inside a hidden test.
            answers["a1-step-code"] = "pair_step = lambda X, *others: [0.5, 0.5] if len(X) == 2 else 1 / 0"
        save(notebook(course, "student01", answers, name), tmp_path / "in" / "student01" / f"{name}.ipynb")
    svdd("grade", course.root, tmp_path / "in")
    own = squeeze("".join(text for name in NAMES for text in variants(name)["alternative"].values()))

    def leaks_in_feedback(pages):
        files = {path.name: path.read_bytes() for path in pages}
        assert "ZeroDivisionError" in readable(".html", files[f"{A1}.html"])
        return [line for line in leaks(files) if line not in own]

    assert leaks_in_feedback(course.feedback("student01", name) for name in NAMES) == []
    config = PyFileConfigLoader(str(course.root / "nbgrader_config.py")).load_config()
    directory = CourseDirectory(root=str(course.root), assignment_id=A1)
    GenerateFeedback(coursedir=directory, config=config, force=True).start()
    assert "nbgrader_cell" in course.feedback("student01", A1).read_text(encoding="utf-8")
    assert leaks_in_feedback([course.feedback("student01", A1)]) == []


def test_the_wheel(tmp_path):
    (wheel,) = WheelBuilder(str(paths.WORKBOOK)).build(directory=str(tmp_path), versions=["standard"])
    files = unzipped(wheel)
    assert "svddlib/tools/course/feedback.html.j2" in files
    assert [name for name in files if "assignments" in name or Path(name).stem in NAMES] == []
    # One line of a solution, such as a norm, may by chance also be a line of the library or of a lesson.
    code = {name: content for name, content in files.items() if not name.startswith("svddlib/workbook/data")}
    assert leaks(code, length=2) == []
