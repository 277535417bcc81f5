"""The test run and `svdd book refresh` catch each way in which a lesson can go wrong."""

import copy
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from typer.testing import CliRunner

from svddlib.tools import notebooks
from svddlib.tools.cli import app
from svddlib.tools.lessons import exercises

ROOT = Path(__file__).parents[2]

EXPLORER = """
from svddlib.widgets import Explorer, slider
Explorer(lambda ax, k: f"{1 / k}", k=slider("k", 2, 1, 5))
"""
EXERCISE = """
from svddlib.exercises import exercise, expect_close
check = exercise(lambda answer: expect_close(answer, 4, "Add again."))
total = ...
check(total)
"""


def solution(code):
    return new_markdown_cell(
        f"<details>\n\n```python\n{code}\n```\n\n</details>", metadata={"tags": ["solution"]}
    )


def lesson():
    exercise = new_code_cell(EXERCISE, metadata={"tags": ["exercise"]})
    cells = [new_code_cell("print(6 * 7)"), exercise, solution("total = 2 + 2"), new_code_cell(EXPLORER)]
    return new_notebook(cells=cells)


def refresh(path):
    return CliRunner().invoke(app, ["book", "refresh", str(path)])


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    path = tmp_path_factory.mktemp("refresh") / "00_sound.ipynb"
    nbformat.write(lesson(), path)
    result = refresh(path)
    assert result.exit_code == 0, result.output
    return notebooks.read(path)


@pytest.fixture(scope="module")
def failures(refreshed, tmp_path_factory):
    """What fails when plain pytest meets one sound lesson and four spoilt copies."""
    names = ["00_sound", "01_number", "02_unexecuted", "03_solution", "04_callback"]
    copies = {name: copy.deepcopy(refreshed) for name in names}
    copies["01_number"].cells[0].outputs[0].text = "43\n"
    copies["02_unexecuted"].cells[0].update(outputs=[], execution_count=None)
    copies["03_solution"].cells[2] = solution("total = 5")
    copies["04_callback"].cells[3].source = EXPLORER.replace("2, 1, 5", "2, 0, 5")
    for name, needed in {"01_number": 1, "02_unexecuted": 1, "03_solution": 3}.items():
        del copies[name].cells[needed:]

    folder = tmp_path_factory.mktemp("workbook")
    (folder / "notebooks").mkdir()
    shutil.copy(ROOT / "conftest.py", folder)
    for name, notebook in copies.items():
        nbformat.write(notebook, folder / "notebooks" / f"{name}.ipynb")
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_ADDOPTS": ""}
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-rf"], cwd=folder, env=env, capture_output=True, text=True
    )
    assert run.returncode == 1, run.stdout + run.stderr
    return [line.split(" - ")[0] for line in run.stdout.splitlines() if line.startswith("FAILED")], run.stdout


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        ("01_number.ipynb::Cell 0", "Cell outputs differ"),
        ("02_unexecuted.ipynb::executed", "Not executed from top to bottom"),
        ("03_solution.ipynb::Solution 1", "The folded solution fails its check: ✗ Not yet. Add again."),
        ("04_callback.ipynb::Cell 2", "The explorer failed with its control at k=0."),
    ],
)
def test_a_spoilt_lesson_fails(failures, item, reason):
    failed, report = failures
    assert f"FAILED notebooks/{item}" in failed
    assert reason in report


def test_nothing_else_fails(failures):
    assert len(failures[0]) == 4


def test_refresh_stores_outputs_for_readers_without_a_kernel(refreshed):
    printed, exercise, _, explorer = refreshed.cells
    assert printed.outputs[0].text == "42\n"
    assert exercise.outputs[0].data["text/plain"].startswith("Not answered yet.")
    assert set(explorer.outputs[0].data) == {"image/png", "text/plain"}
    assert set(refreshed.metadata) == {"kernelspec", "language_info"}
    assert "execution" not in printed.metadata


def test_refresh_leaves_a_failing_lesson_as_it_was(tmp_path):
    path = tmp_path / "00_spoilt.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(EXPLORER.replace("2, 1, 5", "2, 0, 5"))]), path)
    before = path.read_bytes()
    result = refresh(path)
    assert result.exit_code == 1
    assert "k=0" in result.output
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", ["not json", "[1, 2]", "{}"])
def test_refresh_refuses_a_file_that_is_no_notebook(tmp_path, content):
    (tmp_path / "notes.ipynb").write_text(content)
    assert "is not a Jupyter notebook" in refresh(tmp_path / "notes.ipynb").output


def test_an_exercise_needs_a_folded_solution_and_a_check():
    notebook = lesson()
    del notebook.cells[2]
    with pytest.raises(ValueError, match="needs a next cell tagged 'solution'"):
        exercises(notebook)
    notebook = lesson()
    notebook.cells[1].source = "total = ..."
    with pytest.raises(ValueError, match="must end with the call of its check"):
        exercises(notebook)


def test_a_blank_that_already_passes_is_caught():
    notebook = lesson()
    notebook.cells[1].source = EXERCISE.replace("...", "4")
    with pytest.raises(AssertionError, match="The blank should count as unanswered"):
        exec(exercises(notebook)[0].proof(), {})


def test_cleaning_drops_dead_widgets_and_joins_streams():
    bar = new_output("display_data", {notebooks.WIDGET_VIEW: {"model_id": "1"}, "text/plain": "0%"})
    outputs = [new_output("stream", text="a"), bar, new_output("stream", text="b")]
    notebook = new_notebook(cells=[new_code_cell(outputs=outputs)], metadata={"widgets": {}})
    assert notebooks.clean(notebook).cells[0].outputs == [new_output("stream", text="ab")]
    assert "widgets" not in notebook.metadata
