"""What every committed notebook must be like. nbval, wired in plugin.py, checks what they compute."""

import json
import re
from urllib.parse import unquote

import nbformat
import pytest

from svddlib import paths
from svddlib.tools import notebooks
from svddlib.tools.lessons import exercises, lesson_paths, tagged, workbook_paths

LESSONS = lesson_paths()

every_notebook = pytest.mark.parametrize("path", workbook_paths(), ids=lambda path: path.stem)
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def outputs(path):
    return [output for cell in notebooks.read(path).cells for output in cell.get("outputs", [])]


def prose(path):
    return "\n\n".join(cell.source for cell in notebooks.read(path).cells if cell.cell_type == "markdown")


def links(path):
    targets = re.findall(
        r"\]\(([^)\s]+)\)", re.sub(r"```.*?```|`[^`]*`|\$[^$]+\$", "", prose(path), flags=re.S)
    )
    return {unquote(target).split("#")[0] for target in targets if "://" not in target} - {""}


def test_the_first_lesson_maps_all_twelve_and_the_template():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(12))
    assert links(LESSONS[0]) >= {path.name for path in LESSONS} | {"analysis.ipynb"}


@every_lesson
def test_the_map_gives_its_title(path):
    title = prose(path).splitlines()[0].removeprefix("# ")
    assert f"[{title}]({path.name})" in prose(LESSONS[0])


@every_notebook
def test_is_valid_clean_and_small(path):
    notebook = notebooks.read(path)
    nbformat.validate(notebook)
    assert notebook == notebooks.clean(notebooks.read(path)), "Store outputs with `svdd book refresh`."
    assert path.stat().st_size < 1.5e6


@every_notebook
def test_has_pictures_and_no_complaints(path):
    assert any("image/png" in output.get("data", {}) for output in outputs(path))
    assert not [out for out in outputs(path) if out.output_type == "error" or out.get("name") == "stderr"]


@every_notebook
def test_names_no_path_of_the_machine_that_ran_it(path):
    notebook = notebooks.read(path)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("image/png", None)
    text = json.dumps(notebook)
    assert str(paths.WORKBOOK) + "/" not in text
    assert not re.findall(r"(?<![\w.])/(?:home|Users|root|tmp|var)/\S*|site-packages|\b[A-Z]:\\\\Users", text)


@every_notebook
def test_has_one_parameters_cell(path):
    assert sum(tagged(cell, "parameters") for cell in notebooks.read(path).cells) == 1


@every_notebook
def test_links_lead_to_files_that_every_copy_of_the_workbook_has(path):
    for link in links(path):
        target = (path.parent / link).resolve()
        assert target.is_file(), link
        assert target.parent in (paths.NOTEBOOKS, paths.DATA, paths.EXAMPLES), link


@every_lesson
def test_opens_with_its_number_and_goals_and_ends_with_a_summary(path):
    text = prose(path)
    assert text.startswith(f"# {int(path.name[:2])}. ")
    for part in ("**Goals", "**Time", "**Prerequisites", "\n## Exercises", "\n## Summary"):
        assert part in text


@every_lesson
def test_links_to_its_neighbours(path):
    place = LESSONS.index(path)
    assert links(path) >= {other.name for other in LESSONS[max(place - 1, 0) : place + 2]} - {path.name}


@every_lesson
def test_has_an_explorer_with_its_still(path):
    stills = [out.data for out in outputs(path) if out.get("data", {}).get("text/plain") == "<Explorer>"]
    assert stills
    assert all("image/png" in still for still in stills)


@every_lesson
def test_has_exercises_and_no_solution_without_one(path):
    notebook = notebooks.read(path)
    assert len(exercises(notebook)) >= 2
    assert len(exercises(notebook)) == sum(tagged(cell, "solution") for cell in notebook.cells)
