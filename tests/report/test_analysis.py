"""The options of an analysis, and the files of its report."""

import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import roc_auc_score

from svddlib import SVDD, datasets, load_model, read_table
from svddlib.tools.analysis import page
from svddlib.tools.analysis.detector import METHODS
from svddlib.tools.analysis.findings import percent
from svddlib.tools.analysis.page import Report
from svddlib.tools.analysis.scores import score_file
from svddlib.tools.analysis.study import analyse


def test_new_rows_match_by_name_whatever_their_order_case_and_dialect(readings, as_file):
    table, new = readings(100), readings(20, 1)
    plain = analyse(as_file(table), new=as_file(new)).scores
    other = new.iloc[:, ::-1].rename(columns=str.upper).assign(extra=5)
    scores = analyse(as_file(table), new=as_file(other, sep=";", decimal=",")).scores
    pd.testing.assert_frame_equal(scores, plain)
    with pytest.raises(ValueError, match="lacks columns that the model uses: speed"):
        analyse(as_file(table), new=as_file(new.drop(columns="speed")))


def test_a_sensor_that_is_lost_in_the_new_rows_is_an_urgent_finding(readings, as_file):
    summary = Report(analyse(as_file(readings(100)), new=as_file(readings(20, 1).assign(flow="Off")))).summary
    assert any(f["urgent"] and "unseen: flow" in f["detail"] for f in summary["findings"])


def test_labels_choose_the_training_rows_and_steer_nothing(as_file):
    table = read_table(datasets.path("breast_cancer"))
    analysis = analyse(as_file(table), label="CLASS", target="Benign", false_alarm_rate=0.1)
    scores, benign = analysis.scores, table["class"] == "benign"
    alone = analyse(as_file(table[benign].drop(columns="class")), new=as_file(table[~benign]))
    np.testing.assert_allclose(scores["score"][~benign], alone.scores["score"])
    np.testing.assert_allclose(scores["score"][benign], alone.detector.oof_scores_)
    labels = Report(analysis).summary["labels"]
    assert labels["auc"] == pytest.approx(roc_auc_score(benign, scores["score"])) and labels["auc"] > 0.9
    assert labels["false_alarm_rate"] == pytest.approx(scores["outlier"][benign].mean())
    assert labels["miss_rate"] == pytest.approx(1 - scores["outlier"][~benign].mean())


def test_numeric_and_missing_labels(readings, as_file):
    table = readings(60).assign(state=[0.0] * 40 + [1.0] * 15 + [np.nan] * 5)
    summary = Report(analyse(as_file(table), label="state", target="0")).summary
    assert (summary["n_train"], summary["n_scored"], summary["labels"]["n_other"]) == (40, 60, 15)
    assert "state" not in summary["features"]


def test_a_fixed_model_is_the_plain_svdd_of_the_scaled_rows(readings, as_file):
    table, new = readings(100), readings(50, 1)
    analysis = analyse(as_file(table), new=as_file(new), s=1.5, nu=0.2)
    scale = analysis.detector.scaler_.scale_
    expected = SVDD(s=1.5, nu=0.2).fit(table / scale).decision_function(new / scale)
    np.testing.assert_allclose(analysis.scores["score"], expected, atol=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_a_gross_fault(readings, as_file, method):
    new = readings(10, 1)
    new.loc[4, "tilt"] = 25
    report = Report(analyse(as_file(readings(50)), new=as_file(new), method=method))
    scores = report.analysis.scores
    assert scores["outlier"][4] and scores["score"].idxmin() == 4
    assert ("ν = " in report.method().html) == (method != "calibrated")


@pytest.mark.parametrize(
    ("times", "until"),
    [
        (pd.date_range("2024-01-13", periods=40, freq="h", tz="+02:00"), "2024-01-14 06:00"),
        (pd.date_range("2024-01-13", periods=40, freq="h", tz="+02:00"), "2024-01-14T04:00Z"),
        (pd.date_range("2024-01-31", periods=40, freq="h").strftime("%d/%m/%Y %H:%M"), "01/02/2024 06:00"),
        (np.arange(40) / 2, "15"),
        (1700000000 + 60 * np.arange(40), "2023-11-14 22:43:20"),
        (1700000000000 + 60000 * np.arange(40), "1700001800000"),
        (45292 + np.arange(40) / 24, "2024-01-02 06:00"),
        (pd.date_range("2024-01-13", periods=40).strftime("%Y%m%d"), "2024-02-12"),
        (pd.date_range("2020-01-01", periods=40, freq="MS").strftime("%Y-%m"), "2022-07"),
        (pd.date_range("2024-01-13 23:40", periods=40, freq="min"), "00:10"),
    ],
)
def test_train_until_is_read_as_the_table_writes_its_times(readings, as_file, times, until):
    newest_first = readings(40).assign(timestamp=times)[::-1]
    assert analyse(as_file(newest_first), train_until=until).scores["row"].tolist() == list(range(1, 11))


def test_a_clock_without_dates_runs_on_through_midnight(readings, as_file):
    table = readings(60).assign(at=pd.date_range("23:40", periods=60, freq="min").strftime("%I:%M %p"))
    table.loc[40:44, "flow"] += 40
    report = Report(analyse(as_file(table), train_until="0:10"))
    assert report.analysis.scores["at"].tolist() == table["at"][30:].tolist()
    assert "no dates" in report.findings().text
    assert any("00:20" <= episode["peak"][11:16] <= "00:24" for episode in report.summary["episodes"])


def test_too_few_rows_for_the_rate_is_a_finding(readings, as_file):
    summary = Report(analyse(as_file(readings(30)), false_alarm_rate=0.001)).summary
    assert any(f["urgent"] and "rows" in f["detail"] and "care" in f["headline"] for f in summary["findings"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "best"}, "Unknown method 'best'"),
        ({"false_alarm_rate": 5}, "between 0 and 1"),
        ({"method": "dsvdd", "s": 1}, "chooses s and nu itself"),
        ({"nu": 0.1, "false_alarm_rate": 0.1}, "one of them"),
        ({"new": "x.csv", "train_until": "2024-01-01"}, "not both"),
        ({"ignore": ["presure"]}, "no column 'presure'.*pressure"),
        ({"ignore": ["flow"], "keep": ["Flow"]}, "kept.*left out"),
        ({"ignore": ["flow", "pressure", "speed", "tilt"]}, "no column of measurements"),
        ({"target": "ok"}, "needs --label"),
        ({"label": "state"}, r"needs --target.*ok \(45 rows\)"),
        ({"label": "state", "target": "good"}, "No row has the label 'good'"),
        ({"label": "state", "target": "worn"}, "at least 10 rows.*there are 5"),
        ({"train_until": "soon"}, "must be a time"),
        ({"train_until": "2023-01-01"}, "no rows to train on.*2024-01-01 00:49"),
        ({"train_until": "2025-01-01"}, "no rows to score"),
        ({"train_until": "2024-01-01 00:30", "ignore": ["when"]}, "needs a time column"),
    ],
)
def test_bad_options_name_the_cause(readings, as_file, options, cause):
    table = readings(50, start="2024-01-01").assign(state=["ok"] * 45 + ["worn"] * 5)
    with pytest.raises(ValueError, match=cause):
        analyse(as_file(table), **options)


def test_a_table_in_which_nothing_varies(as_file):
    with pytest.raises(ValueError, match="No number column varies"):
        analyse(as_file(pd.DataFrame({"a": [1.5] * 20, "b": 2})))


def test_the_saved_report_is_whole_offline_and_keeps_text_as_text(readings, as_file, tmp_path):
    attack, formula = "<script>alert(1)</script>$\\bad{$", "=HYPERLINK(1)"
    table = readings(120, start="2024-01-01").rename(columns={"flow": attack, "speed": formula})
    table["id"] = [f"{i:04}" if i % 2 else f"=<img src=x>{i}" for i in range(120)]
    table["<b>kind"] = ["<i>ok"] * 110 + ["@bad"] * 10
    table.loc[110:, formula] += 400
    table.loc[100, attack] = 1e300
    analysis = analyse(as_file(table), train_until="2024-01-01 01:20", label="<b>kind", target="<i>ok")
    Report(analysis).save(tmp_path / "out")

    html = BeautifulSoup((tmp_path / "out/report.html").read_text("utf-8"), "html.parser")
    assert [h.text for h in html("h2")] == ["Findings", "Where to look", "Plots", "Data and method"]
    assert not html(["script", "b", "link"]) and attack in html.text and "<i>ok" in html.text
    assert [image["src"][:15] for image in html("img")] == ["data:image/png;"] * 4
    scores = pd.read_csv(tmp_path / "out/scores.csv", dtype={"id": str})
    assert scores["id"][:2].tolist() == ["'=<img src=x>80", "0081"]
    assert scores["reason"].iloc[-1].startswith("'=HYPERLINK(1) high") and scores["outlier"][20]
    model = load_model(tmp_path / "out/model.npz")
    np.testing.assert_allclose(model.score_samples(read_table(as_file(table[80:]))), scores["score"])
    assert json.loads((tmp_path / "out/summary.json").read_text())["n_outliers"] == scores["outlier"].sum()


def test_saving_neither_overwrites_nor_leaves_a_part(readings, as_file, tmp_path, monkeypatch):
    report = Report(analyse(as_file(readings(30)[["flow"]])))
    (tmp_path / "scores.csv").write_text("earlier")
    with pytest.raises(ValueError, match="already holds scores.csv"):
        report.save(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(page, "save_model", lambda *_: 1 / 0)
        report.save(tmp_path, overwrite=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"scores.csv": "earlier"}
    report.save(tmp_path, overwrite=True)
    assert len(pd.read_csv(tmp_path / "scores.csv")) == 30


def test_new_rows_that_are_all_gaps_still_give_a_report(readings, as_file):
    new = readings(3, start="2024-02-01").assign(flow="Bad", pressure="Bad", speed="Bad")
    assert (
        "No verdict on 3 rows"
        in Report(analyse(as_file(readings(30, start="2024-01-01")), new=as_file(new))).html()
    )


def test_percentages_never_round_to_none_or_all():
    assert list(map(percent, [0, 0.0002, 0.046, 0.1, 0.356, 0.9996, 1])) == [
        "0%", "0.02%", "4.6%", "10%", "36%", "99.96%", "100%",
    ]  # fmt: skip


def test_features_that_could_be_labels_or_ids_are_named(readings, as_file):
    rng = np.random.default_rng(0)
    table = readings(60).assign(k=rng.choice([2, 4], 60), q=7919 * rng.permutation(60), n=rng.poisson(3, 60))
    text = Report(analyse(as_file(table))).findings().text
    assert "could be labels or identifiers: k (two values), q (never repeats)." in text


@pytest.mark.parametrize("spelling", ["{:06}", "12345678901234{:04}"])
def test_ids_reach_the_scores_as_they_were_written(readings, spelling, tmp_path):
    serials = [spelling.format(37 * i) for i in range(60)]
    readings(60).assign(serial=[*serials[:-1], None]).to_csv(path := tmp_path / "parts.csv", index=False)
    analysis = analyse(path)
    for scores in (analysis.scores, analyse(path, new=path).scores, score_file(analysis.detector, path)):
        assert scores["serial"].dropna().tolist() == serials[:-1]


def test_a_sensor_stuck_at_the_largest_float_gives_a_report(readings, as_file):
    report = Report(analyse(as_file(readings(60)), new=as_file(readings(20, 1).assign(flow=1.79e308))))
    assert report.summary["n_outliers"] == 20 and "to 1.79e+308" in report.html()


def test_a_last_row_with_an_id_and_a_status_word_is_kept(readings, as_file):
    table = readings(60).astype(object).assign(part=[f"p{i}" for i in range(60)])
    table.iloc[-1, :4] = ["Off", None, None, None]
    assert analyse(as_file(table)).scores["part"].iloc[-1] == "p59"
