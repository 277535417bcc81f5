import csv
import json
import os

import nbformat
import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from svddlib.tools.batch import kernels
from svddlib.tools.cli import app
from tests.batch.waiting import has_ended, wait_until

pytestmark = pytest.mark.usefixtures("shared_launcher")


@pytest.fixture(autouse=True)
def unchanging_library(monkeypatch):
    """Editing svddlib while the tests run would rightly make every finished run stale."""
    monkeypatch.setattr("svddlib.tools.batch.grid.library_fingerprint", lambda: "fixed")


def batch(grid, *options):
    return CliRunner().invoke(app, ["batch", str(grid), "--out", str(grid.parent / "out"), *options])


def table(grid, name="results.csv"):
    with (grid.parent / "out" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def column(grid, name):
    return [row[name] for row in table(grid)]


def test_each_run_gives_a_notebook_a_row_and_its_files(make_grid, tmp_path):
    (tmp_path / "my table.csv").write_text("seven")
    body = (
        "import matplotlib.pyplot as plt\nplt.plot([0, n])\nplt.show()\n"
        "left_open = open('made.txt', 'w')\nleft_open.write(str(n))\n"
        "record_results(double=2 * n)\nrecord_results(n=-n, status=open(data).read())"
    )
    grid = make_grid(f"grid: {{n: [3, 1]}}\nparameters: {{data: '{tmp_path / 'my table.csv'}'}}", body)
    assert batch(grid, "--jobs", "2").exit_code == 0
    assert "0 to run" in batch(grid).output  # what matplotlib reads is not taken for data
    rows = table(grid)
    assert [(r["status"], r["n"], r["double"], r["result_n"], r["result_status"]) for r in rows] == [
        ("ok", "3", "6", "-3", "seven"),
        ("ok", "1", "2", "-1", "seven"),
    ]
    for row in rows:
        path = tmp_path / "out" / row["notebook"]
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert notebook.metadata.papermill.parameters.n == int(row["n"])
        assert "image/png" in notebook.cells[-1].outputs[0].data
        assert {file.name: file.read_text() for file in path.parent.glob("files/*")} == {"made.txt": row["n"]}


def test_no_state_passes_from_one_run_to_the_next(make_grid):
    body = """\
import os, random, numpy as np, matplotlib as mpl
found = ["left" in globals(), hasattr(np, "left"), "LEFT" in os.environ, bool(os.listdir()),
         mpl.rcParams["font.size"] == 33]
left = np.left = os.environ["LEFT"] = "x"
mpl.rcParams["font.size"] = 33
os.mkdir("left")
record_results(found=any(found), numpy=np.random.rand(), python=random.random())"""
    grid = make_grid("grid: {n: [1, 2]}", body)
    assert batch(grid, "--jobs", "1").exit_code == 0
    assert column(grid, "found") == ["False", "False"]
    assert len(set(column(grid, "numpy"))) == len(set(column(grid, "python"))) == 2


def test_failures_are_recorded_the_rest_go_on_and_only_failures_are_tried_again(make_grid, tmp_path):
    body = "import os\nrecord_results(double=2 * n)\nif n == 0: 1 / 0\nif n == 1: os._exit(1)"
    grid = make_grid("grid: {n: [0, 1, 2]}", body)
    assert batch(grid, "--jobs", "1").exit_code == 1
    assert column(grid, "status") == ["failed", "failed", "ok"]
    assert column(grid, "double") == ["", "", "4"]
    raised, died, _ = table(grid)
    assert raised["error"] == "ZeroDivisionError: division by zero"
    assert "ZeroDivisionError" in (tmp_path / "out" / raised["notebook"]).read_text(encoding="utf-8")
    assert "kernel died" in died["error"]
    assert "2 to run, 1 finished earlier" in batch(grid).output


def test_a_timeout_ends_the_kernel_and_what_it_started(make_grid, tmp_path):
    body = """\
import os, signal, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
open("pids", "w").write(f"{os.getpid()} {child.pid}")
signal.signal(signal.SIGINT, signal.SIG_IGN)
time.sleep(600)"""
    for timeout in (3, 15, 90):  # a busy machine may not reach the last cell in time
        grid = make_grid(f"timeout: {timeout}", body)
        assert batch(grid).exit_code == 1
        assert column(grid, "status") == ["timeout"]
        if pids := " ".join(path.read_text() for path in tmp_path.glob("out/runs/*/files/pids")).split():
            break
    assert len(pids) == 2
    wait_until(lambda: all(has_ended(int(pid)) for pid in pids))


def test_changed_data_is_run_again_and_earlier_results_are_kept(make_grid, tmp_path):
    out = tmp_path / "out"
    grid = make_grid("parameters: {data: table.csv}", "record_results(seen=open(data).read())")
    (tmp_path / "table.csv").write_text("old")
    batch(grid)
    assert "0 to run" in batch(grid).output
    assert not list(out.glob("earlier-*"))

    (tmp_path / "table.csv").write_text("new")
    assert "earlier-1-results.csv" in batch(grid).output
    assert column(grid, "seen") == ["new"]
    (old,) = table(grid, "earlier-1-results.csv")
    assert old["seen"] == "old" and (out / old["notebook"]).is_file()

    (out / column(grid, "notebook")[0]).unlink()
    (out / "results.csv").write_text("my notes")
    assert "1 to run" in batch(grid).output
    assert (out / "earlier-2-results.csv").read_text() == "my notes"
    assert "1 to run" in batch(grid, "--force").output


def test_a_change_to_data_at_an_assembled_path_or_to_a_module_is_run_again(make_grid, tmp_path):
    folder = tmp_path / "tables"
    folder.mkdir()
    (folder / "a.csv").write_text("a")
    (tmp_path / "mine.py").write_text("end = '.'")
    body = """\
import pathlib
from mine import end
record_results(seen="".join(path.read_text() for path in sorted(pathlib.Path(word).iterdir())) + end)"""
    grid = make_grid(f"parameters: {{word: '{folder}'}}", body)
    batch(grid)
    assert "0 to run" in batch(grid).output
    for path, text, seen in [
        (folder / "a.csv", "AA", "AA."),
        (folder / "b.csv", "b", "AAb."),
        (tmp_path / "mine.py", "end = '!'", "AAb!"),
    ]:
        path.write_text(text)
        batch(grid)
        assert column(grid, "seen") == [seen]
    assert len(list(tmp_path.glob("out/runs/*"))) == 4


def test_text_stays_text(make_grid, tmp_path):
    markup, formula = '<b>"x"</b> {n} \\', "=1+1"
    body = "record_results(**{word: word})\nif word[0] == '<' and n: raise ValueError(word)"
    grid = make_grid(f"grid: {{word: ['{markup}', '{formula}'], n: [0, 1]}}", body)
    batch(grid)
    assert column(grid, "word") == [markup, markup, "'=1+1", "'=1+1"]
    assert column(grid, "'=1+1") == ["", "", "'=1+1", "'=1+1"]
    page = BeautifulSoup((tmp_path / "out" / "index.html").read_text(encoding="utf-8"), "html.parser")
    assert not page.find("b")
    assert f"ValueError: {markup}" in page.text
    assert all((tmp_path / "out" / link["href"]).is_file() for link in page.find_all("a"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("results.csv", "mine", "was not made by a batch"),
        ("results.json", '{"mine": 1}', "was not made by a batch"),
        ("results.json", json.dumps({"format": "svdd-batch", "version": 99}), "newer svddlib"),
    ],
)
def test_a_folder_with_other_results_is_left_alone(make_grid, tmp_path, name, content, message):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text(content)
    result = batch(make_grid(""), "--force")
    assert result.exit_code == 1 and message in result.output
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {name: content}


def test_a_system_without_fork_starts_ordinary_kernels(make_grid, monkeypatch):
    monkeypatch.setattr(kernels, "CAN_FORK", False)
    grid = make_grid("", "import os\nrecord_results(parent=os.getppid())")
    assert batch(grid).exit_code == 0
    assert column(grid, "parent") == [str(os.getpid())]
