"""What goes wrong on real tables is handled under default settings."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from svddlib import datasets
from svddlib.tools.analysis.page import Report
from svddlib.tools.analysis.scaling import FillAndScale
from svddlib.tools.analysis.study import analyse


def headlines(analysis):
    return Report(analysis).findings().text


def test_screening_ranks_and_marks_nothing_until_a_rate_is_given(readings, as_file):
    table = readings(300)
    table.loc[123, "pressure"] += 0.1
    ranked = analyse(as_file(table))
    assert not ranked.scores["outlier"].any()
    assert ranked.scores["score"].idxmin() == 123
    assert ranked.scores["reason"][123].startswith("pressure high")
    marked = analyse(as_file(table), false_alarm_rate=0.05).scores
    assert marked["outlier"][123] and marked["outlier"].mean() == pytest.approx(0.05, abs=0.01)
    np.testing.assert_array_equal(marked["score"].rank(), ranked.scores["score"].rank())


def test_a_fault_that_fills_the_table_is_warned_of_and_found_from_an_early_period(readings, as_file):
    table = readings(600, start="2024-01-01")
    table.loc[200:, "flow"] += 16
    assert "fills much of the table" in headlines(analyse(as_file(table)))
    scores = analyse(as_file(table), train_until="2024-01-01 02:30").scores
    assert scores["row"].tolist() == list(range(151, 601))
    assert roc_auc_score(scores["row"] <= 200, scores["score"]) > 0.99


@pytest.mark.parametrize("with_times", [True, False])
def test_rows_in_order_get_contiguous_folds_with_scaling_refitted(readings, as_file, monkeypatch, with_times):
    table = readings(400, start="2024-01-01")
    table[["flow", "tilt"]] += np.linspace(0, 1, 400)[:, None] ** 2 * [40, 20]
    fitted_on, fit = [], FillAndScale.fit
    monkeypatch.setattr(FillAndScale, "fit", lambda self, X, y=None: fitted_on.append(len(X)) or fit(self, X))
    shuffled = table.sample(frac=1, random_state=0) if with_times else table.drop(columns="when")
    report = Report(analyse(as_file(shuffled), false_alarm_rate=0.1))
    assert fitted_on.count(320) >= 5
    in_time = report.analysis.folds[np.argsort(shuffled.index)]
    np.testing.assert_array_equal(in_time, np.repeat(range(5), 80))
    rates = [block["alarm_rate"] for block in report.summary["blocks"]]
    assert rates[-1] > 0.3 and np.mean(rates) == pytest.approx(0.1, abs=0.01)
    assert "not steady" in report.findings().text
    assert "only for rows like the training rows" in report.findings().html


@pytest.mark.parametrize("name", datasets.TABLES)
def test_a_table_that_is_only_grouped_by_class_is_not_taken_for_a_log(name):
    assert not analyse(datasets.path(name), method="fixed").detector.ordered


def test_another_operating_state_is_the_first_finding_and_names_the_columns(readings, as_file):
    new = readings(100, 1)
    new[["flow", "speed"]] /= [2, 3]
    summary = Report(analyse(as_file(readings(200)), new=as_file(new))).summary
    first = summary["findings"][0]
    assert "as a whole differ" in first["headline"]
    assert "speed from" in first["detail"] and "flow from" in first["detail"]
    assert [shift["column"] for shift in summary["shifted_columns"]] == ["speed", "flow"]


@pytest.mark.parametrize("stray", [9999, -1e30])
def test_one_stray_value_in_training_does_not_blind_the_detector(readings, as_file, stray):
    table, new = readings(500), readings(400, 1)
    table.loc[7, "flow"] = stray
    new.loc[200:, "flow"] += 12
    outlier = analyse(as_file(table), new=as_file(new)).scores["outlier"]
    assert outlier[200:].mean() > 0.98
    assert outlier[:200].mean() == pytest.approx(0.1, abs=0.06)


def test_a_constant_column_that_moves_is_named_and_counted_apart(readings, as_file):
    table, new = readings(200).assign(valve=0.1), readings(50, 1).assign(valve=0.1)
    still = analyse(as_file(table), new=as_file(new))
    new.loc[10:14, "valve"], new.loc[20, "valve"] = 0.7, np.nan
    moved = analyse(as_file(table), new=as_file(new))
    pd.testing.assert_frame_equal(still.scores[["score", "outlier"]], moved.scores[["score", "outlier"]])
    assert moved.scores.query("constant_moved == 'valve'")["row"].tolist() == [11, 12, 13, 14, 15]
    assert "valve was constant in training, and moves in 5 rows" in headlines(moved)


def test_the_plants_fault_shows_in_a_constant_column():
    analysis = analyse(datasets.path("plant"), train_until="2018-01-01")
    summary = Report(analysis).summary
    moves = {move["column"]: move for move in summary["constants_moved"]}
    assert list(moves) == ["tag82", "tag94"]
    assert moves["tag82"]["periods"] == [["2018-01-02 06:30:00", "2018-01-02 09:10:00"]]
    assert summary["findings"][0]["headline"].endswith("2018-01-02 06:30:00 to 2018-01-02 09:10:00.")
    assert summary["n_outliers"] < moves["tag94"]["rows"] == 380
    assert len(analysis.scores) == 865 and np.isfinite(analysis.scores["score"]).all()


def test_in_screening_a_column_that_moves_in_one_row_ranks_that_row_first(readings, as_file):
    table = readings(200).assign(leak=0.0)
    table.loc[77, "leak"] = 0.002
    scores = analyse(as_file(table)).scores
    assert scores["score"].idxmin() == 77 and scores["reason"][77].startswith("leak high")


def test_gaps_are_counted_and_a_row_of_gaps_gets_no_verdict(readings, as_file):
    table = readings(100).astype(object).assign(part=[f"p{i}" for i in range(100)])
    table.loc[3, "flow"] = "Bad"
    table.loc[5, ["flow", "pressure", "speed", "tilt"]] = None
    table.loc[6, ["flow", "pressure", "speed"]] = "Bad"
    for options in ({"false_alarm_rate": 0.1}, {"new": as_file(table)}, {}):
        analysis = analyse(as_file(table), **options)
        scores = analysis.scores
        assert scores["part"].tolist() == table["part"].tolist()
        assert scores["n_filled"][2:7].tolist() == [0, 1, 0, 4, 3]
        assert np.flatnonzero(scores["score"].isna()).tolist() == [5, 6]
        assert np.flatnonzero(scores["outlier"].isna()).tolist() == [5, 6]
        assert scores["reason"][5].startswith("no verdict")
        assert Report(analysis).summary["n_train"] == 98


def test_scattered_alarms_make_few_episodes_and_a_fault_makes_one(readings, as_file):
    table = readings(1400, start="2024-01-01")
    table.loc[1000:1029, "speed"] -= 240
    table.loc[1010, "speed"] -= 200
    summary = Report(analyse(as_file(table), train_until="2024-01-01 06:40")).summary
    assert summary["n_outliers"] > 80 and len(summary["episodes"]) <= 5
    worst = min(summary["episodes"], key=lambda episode: episode["peak_score"])
    assert "2024-01-01 16:35" <= worst["start"] <= "2024-01-01 16:40:00"
    assert "2024-01-01 17:09" <= worst["end"] <= "2024-01-01 17:15"
    assert (worst["peak"], worst["leading_features"]) == ("2024-01-01 16:50:00", ["speed low"])


def test_copies_stay_in_separate_folds_and_are_reported(readings, as_file):
    table = readings(500)
    copies = np.random.default_rng(0).choice(500, 40, replace=False)
    table.loc[copies] = [70, 1.05, 700, 4]
    analysis = analyse(as_file(table))
    assert len(set(analysis.folds[copies])) == 5
    assert Report(analysis).summary["identical_rows"] == [{"rows": 40, "first_row": copies.min() + 1}]
    assert "identical rows" in headlines(analysis)


def test_a_broken_relation_is_explained_though_each_value_is_ordinary(readings, as_file):
    table = readings(400)
    table["speed"] = 18 * table["flow"] + table["speed"] / 30
    new = table[:1].assign(flow=53.0, speed=18 * 47 + 30.0, pressure=1.0, tilt=0.0)
    line = analyse(as_file(table), new=as_file(new)).scores.iloc[0]
    assert line["outlier"] and "flow high" in line["reason"] and "speed low" in line["reason"]
