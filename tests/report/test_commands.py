"""`svdd report`, `svdd score`, and the analysis notebook under plain papermill."""

import io
import json

import nbformat
import numpy as np
import pandas as pd
import papermill
import pytest
from typer.testing import CliRunner

from svddlib import SVDD, datasets, save_model
from svddlib.tools.analysis.detector import TableDetector
from svddlib.tools.analysis.template import TEMPLATE
from svddlib.tools.analysis.upload import TableUpload
from svddlib.tools.cli import app


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def svdd(*arguments):
    return CliRunner().invoke(app, list(arguments))


def test_report_then_score(readings, tmp_path):
    readings(150, start="2024-01-01").assign(fault="None").to_csv(
        "good {1}.csv", sep=";", decimal=",", index=False
    )
    new = readings(30, 1, start="2024-02-01").assign(fault=["None"] * 25 + ["leak"] * 5)
    new.loc[25:, "pressure"] -= 0.1
    new.to_excel("new.xlsx", index=False)
    options = [
        "--new",
        "new.xlsx",
        "--label",
        "fault",
        "--target",
        "None",
        "--ignore",
        "tilt",
        "--out",
        "a/b",
    ]
    result = svdd("report", "good {1}.csv", *options)
    assert result.exit_code == 0, result.output
    out = tmp_path / "a/b"
    names = ["model.npz", "report.html", "report.ipynb", "scores.csv", "summary.json"]
    assert sorted(path.name for path in out.iterdir()) == names
    summary = json.loads((out / "summary.json").read_text())
    assert (summary["features"], summary["labels"]["auc"]) == (["flow", "pressure", "speed"], 1)
    assert "episode" in result.stdout
    notebook = nbformat.read(out / "report.ipynb", 4)
    assert "widgets" not in notebook.metadata and "widget-view" not in json.dumps(notebook)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")

    scored = svdd("score", "a/b/model.npz", "new.xlsx")
    expected = pd.read_csv(out / "scores.csv").drop(columns="fault")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(scored.stdout)), expected, check_exact=True)
    again = svdd("report", "good {1}.csv", *options)
    assert again.exit_code == 1 and "--overwrite" in again.stderr


def test_a_fault_in_the_input_is_one_message_and_no_files(readings, tmp_path):
    readings(30).to_csv("t.csv", index=False)
    result = svdd("report", "t.csv", "--ignore", "flw", "--out", "out")
    assert result.exit_code == 1 and result.stderr.startswith("Error: There is no column 'flw'")
    assert "Traceback" not in result.output and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "scores.csv/x"], "is a file"),
        (["--out", ".", "--overwrite"], "is an input"),
        (["--out", "o", "--method", "best"], "method must be"),
        (["--out", "o", "--false-alarm-rate", "10"], "false_alarm_rate must be"),
    ],
)
def test_bad_options_are_refused_before_a_kernel_starts(readings, monkeypatch, options, cause):
    readings(30).to_csv("scores.csv", index=False)
    monkeypatch.delattr(papermill, "execute_notebook")
    result = svdd("report", "scores.csv", *options)
    assert result.exit_code == 1 and cause in result.stderr


def test_plain_papermill_describes_benign_tumours_with_a_fixed_model(tmp_path):
    parameters = {"data": str(datasets.path("breast_cancer")), "label": "class", "target": "benign"}
    papermill.execute_notebook(TEMPLATE, "run.ipynb", parameters | {"s": 12, "nu": "1e-1", "out": "out"})
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert (summary["s"], summary["nu"], summary["n_train"]) == (12, pytest.approx(0.1), 357)
    assert summary["labels"]["false_alarm_rate"] == pytest.approx(0.1, abs=0.03)
    assert summary["labels"]["miss_rate"] < 0.2


@pytest.mark.parametrize("named", [True, False])
def test_score_takes_a_plain_estimator(readings, named):
    table, new = readings(50), readings(25, 1)
    model = SVDD().fit(table if named else table.to_numpy())
    save_model(model, "m.npz")
    expected = model.decision_function(new if named else new.to_numpy())
    new.loc[2, "flow"], expected[2] = np.nan, np.nan
    (new.iloc[:, ::-1] if named else new).to_csv("new.csv")
    np.testing.assert_allclose(
        pd.read_csv(io.StringIO(svdd("score", "m.npz", "new.csv").stdout))["score"], expected
    )
    new[["flow", "tilt"]].to_csv("new.csv")
    assert "columns" in svdd("score", "m.npz", "new.csv").stderr


def test_score_replaces_nothing_unasked(readings, tmp_path):
    save_model(TableDetector().fit(readings(30)), "m.npz")
    readings(1).to_csv("one.csv", index=False)
    (tmp_path / "s.csv").write_text("earlier")
    assert "--overwrite" in svdd("score", "m.npz", "one.csv", "--out", "s.csv").stderr
    assert "is an input" in svdd("score", "m.npz", "one.csv", "--out", "one.csv", "--overwrite").stderr
    assert "damaged" in svdd("score", "one.csv", "one.csv", "--out", "s.csv", "--overwrite").stderr
    assert (tmp_path / "s.csv").read_text() == "earlier"
    assert svdd("score", "m.npz", "one.csv", "--out", "s.csv", "--overwrite").exit_code == 0
    assert len(pd.read_csv("s.csv")) == 1


@pytest.mark.parametrize(("content", "status"), [(b"a;b\n1,5;2\n", "1 row and 2 columns"), (b"", "empty")])
def test_an_upload_is_described_at_once(content, status):
    uploads = TableUpload()
    assert uploads.file("data") is None
    file = {"name": "<b>.csv", "type": "", "size": 0, "content": memoryview(content), "last_modified": 0}
    uploads.buttons["data"].set_state({"value": [file]})  # as the browser sends it
    assert status in uploads.status.value and "&lt;b&gt;.csv" in uploads.status.value
    assert uploads.file("data").read() == content
