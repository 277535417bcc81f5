"""`svdd lab`, short of the server itself, which tests/browser starts."""

import json
import sys

import pytest
from typer.testing import CliRunner

from svddlib import paths
from svddlib.tools import lab
from svddlib.tools.cli import app
from svddlib.tools.lessons import workbook_paths
from svddlib.tools.notebooks import OwnKernel


@pytest.fixture
def served(monkeypatch):
    calls = []
    monkeypatch.setattr(lab, "serve", lambda *call: calls.append(call))
    return calls


def svdd_lab(*arguments):
    return CliRunner().invoke(app, ["lab", *map(str, arguments)])


def test_a_new_folder_gets_the_lessons_and_data_but_no_solved_assignment(tmp_path, served):
    folder = tmp_path / "my course" / "week 1"
    assert svdd_lab(folder, "--no-browser", "--port", 0).exit_code == 0
    assert served == [(folder, ["--no-browser", "--port=0"])]
    assert {path.name for path in (folder / "notebooks").iterdir()} == {
        path.name for path in workbook_paths()
    }
    assert (folder / "data/sonar.csv").read_bytes() == (paths.DATA / "sonar.csv").read_bytes()


def test_work_is_never_overwritten_and_a_deleted_lesson_comes_back(tmp_path):
    lab.copy_workbook(tmp_path)
    edited, deleted = workbook_paths(tmp_path / "notebooks")[:2]
    edited.write_text("my answers")
    deleted.unlink()
    assert lab.copy_workbook(tmp_path) == [deleted]
    assert edited.read_text() == "my answers"


def test_with_no_folder_a_clone_serves_itself(served):
    result = svdd_lab()
    assert (result.output, served) == ("", [(paths.WORKBOOK, [])])


def test_with_no_folder_an_installed_package_makes_one(tmp_path, monkeypatch, served):
    monkeypatch.setattr(paths, "IN_CLONE", False)
    monkeypatch.chdir(tmp_path)
    assert "svdd-workbook" in svdd_lab().output
    assert (tmp_path / "svdd-workbook" / lab.FIRST_LESSON).is_file()


def test_a_file_is_refused(tmp_path, served):
    (tmp_path / "notes").write_text("mine")
    result = svdd_lab(tmp_path / "notes")
    assert (result.exit_code, served) == (1, [])
    assert "is a file" in result.output


def test_another_kernel_called_python3_is_not_used(tmp_path, monkeypatch):
    (tmp_path / "kernels/python3").mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Another", "language": "python"}
    (tmp_path / "kernels/python3/kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert OwnKernel().get_kernel_spec("python3").argv[0] == sys.executable
