"""The facts of an analysis in plain words, the most important first."""

from collections.abc import Iterable, Iterator
from math import sqrt
from typing import Any, NamedTuple

from svddlib.tools.analysis.reasons import figure

Facts = dict[str, Any]


class Finding(NamedTuple):
    """One statement. An urgent one calls for action; the others qualify the result."""

    headline: str
    detail: str
    urgent: bool = False


def percent(share: float) -> str:
    """A share as a percentage that never rounds to 0% or 100% unless it is so."""
    for digits in (0, 1, 2, 3):
        shown = round(100 * share, digits)
        if share in (0, 1) or (0 < shown < 100 and (digits or shown >= 10 or shown == round(100 * share, 1))):
            break
    return f"{shown:g}%"


def count(n: int, noun: str) -> str:
    """Such as `1 row` and `1,200 rows`."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listing(items: Iterable[str], most: int = 6, between: str = ", ") -> str:
    """The first few items, and how many more there are."""
    items = list(items)
    return between.join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def _shifts(facts: Facts) -> str:
    def moved(shift: Facts) -> str:
        old, new = shift["training_median"], shift["new_median"]
        return f"{shift['column']} from {figure(old, new - old)} to {figure(new, new - old)}"

    if not facts["shifted_columns"]:
        return "No single column's typical value has moved far."
    return f"Typical values have moved: {listing(map(moved, facts['shifted_columns']), 8, '; ')}."


def _verdict(facts: Facts) -> Iterator[Finding]:
    judged, alarms = facts["n_scored"] - facts["n_no_verdict"], facts["n_outliers"]
    usual, labels = facts["out_of_fold_alarm_rate"], facts["labels"]
    if not judged:
        return
    share = alarms / judged
    if facts["mode"] == "ranking":
        yield Finding(
            f"The {count(judged, 'row')} are ranked by how unusual they are. None is called an outlier.",
            "A threshold set on a table's own rows marks a fixed share of any table, however clean. To mark "
            "rows all the same, give a false-alarm rate.",
        )
    elif facts["mode"] == "screening":
        basis = "the rows labelled as normal" if labels else "any table's rows, however clean the table"
        yield Finding(
            f"{alarms:,} of {count(judged, 'row')} ({percent(share)}) are marked as outliers.",
            f"The threshold marks about {percent(usual)} of {basis}. A mark is a reason to look at a row.",
        )
    elif judged >= 10 and share > max(0.5, (1 + usual) / 2 - 0.05):
        yield Finding(
            f"The new rows as a whole differ from the training rows: {alarms:,} of {judged:,} "
            f"({percent(share)}) raise an alarm.",
            f"{_shifts(facts)} This points to another operating state, changed units or a lasting fault, so "
            "single alarms say little. If the new state is normal, train on rows that include it.",
            urgent=True,
        )
    else:
        # Both shares are estimates, so the test is that of two proportions.
        pooled = (alarms + usual * facts["n_train"]) / (judged + facts["n_train"])
        chance = 2.5 * sqrt(pooled * (1 - pooled) * (1 / judged + 1 / facts["n_train"]))
        excess = share - usual > chance
        detail = (
            f"Rows like the training rows would raise about {usual * judged:,.0f} ({percent(usual)}), so "
        )
        if share < min(usual - chance, usual / 2) and facts["blocks"]:
            detail += (
                "this is far fewer than expected. The worst stretches of the training period set the "
                "threshold, and a milder fault would pass it: read the most unusual rows, alarm or not."
            )
        else:
            detail += "this is more than expected." if excess else "the count alone is no sign of a fault."
        if facts["shifted_columns"]:
            detail += " " + _shifts(facts)
        if beyond := facts["n_beyond_training"]:
            detail += f" More unusual than every training row: {count(beyond, 'row')}."
        yield Finding(
            f"{alarms:,} of {count(judged, 'new row')} ({percent(share)}) raise an alarm.", detail, excess
        )


def _episodes(facts: Facts) -> Iterator[Finding]:
    episodes = facts["episodes"]
    if episodes:
        worst = min(episodes, key=lambda episode: episode["peak_score"])
        inside = sum(episode["alarms"] for episode in episodes)
        detail = f"It has {count(worst['rows'], 'row')}, and is led by {listing(worst['leading_features'])}."
        if facts["mode"] == "ranking":
            yield Finding(f"The most unusual stretch runs from {worst['start']} to {worst['end']}.", detail)
        else:
            which = "The strongest" if episodes[1:] else "It"
            yield Finding(
                f"{count(len(episodes), 'episode')} of alarms. {which} runs "
                f"from {worst['start']} to {worst['end']}.",
                f"{detail} Alarms outside any episode: {facts['n_outliers'] - inside or 'none'}.",
                urgent=facts["n_beyond_training"] >= 3,
            )
    elif episodes is not None and facts["n_outliers"]:
        yield Finding("No episodes of alarms.", "The alarms are scattered: no three of them come in a row.")


def _constants(facts: Facts) -> Iterator[Finding]:
    moves = facts["constants_moved"]
    for move in moves[:5]:
        periods = listing((a if a == b else f"{a} to {b}" for a, b in move["periods"]), 3, "; ")
        value = move["training_value"]
        ends = dict.fromkeys(figure(move[end], move[end] - value) for end in ("lowest", "highest"))
        once = f": {periods}" if len(move["periods"]) == 1 else ""
        when = (
            "" if once else f" When: {periods}." if periods else f" The first is row {move['first_row']:,}."
        )
        yield Finding(
            f"{move['column']} was constant in training, and moves in {count(move['rows'], 'row')}{once}.",
            f"It was always {value:.10g}, and now reads {' to '.join(ends)}.{when} The training rows "
            "cannot tell whether this matters, so it is counted apart from the alarms.",
            urgent=True,
        )
    if more := [move["column"] for move in moves[5:]]:
        yield Finding(
            f"Further constant columns that move: {len(more)}.", f"{listing(more, 30)}.", urgent=True
        )


def _labels(facts: Facts) -> Iterator[Finding]:
    labels = facts["labels"]
    if not labels:
        return
    would = facts["mode"] == "ranking"
    rates = []
    if labels["n_target"]:
        share, rows = percent(labels["false_alarm_rate"]), count(labels["n_target"], "row")
        rates.append(f"{share} of the {rows} labelled {labels['target']} (false alarms)")
    if labels["n_other"]:
        share, rows = percent(1 - labels["miss_rate"]), count(labels["n_other"], "other row")
        rates.append(f"{share} of the {rows} (so {percent(labels['miss_rate'])} are missed)")
    subject = "The default threshold would reject" if would else "The model rejects"
    detail = f"{subject} {' and '.join(rates)}. " if rates else ""
    detail += f"The column “{labels['column']}” chose the training rows, and had no part in the tuning."
    if labels["auc"] is None:
        yield Finding("There is no ROC curve, as the scored rows do not have labels of both kinds.", detail)
    else:
        headline = (
            f"Against the labels, the AUC is {labels['auc']:.3f} (1 is a perfect ranking, 0.5 is chance)."
        )
        yield Finding(headline, detail)


def _reliability(facts: Facts) -> Iterator[Finding]:
    asked, usual = facts["false_alarm_rate"] or facts["nu"], facts["out_of_fold_alarm_rate"]
    for caution in facts["cautions"]:
        yield Finding("Treat the threshold with care.", caution, urgent=True)
    if facts["mode"] != "monitoring" and not facts["labels"]:
        yield Finding(
            "A fault that fills much of the table would look normal here.",
            "Each row is compared with the rest of the same table. If some rows are known to be good, train "
            "on those alone: an early period (--train-until), or a file of their own (with --new).",
        )
    if facts["method"] != "calibrated" and usual > 1.5 * asked + 1 / facts["n_train"]:
        yield Finding(
            f"This model rejects {percent(usual)} of held-out training rows, where {percent(asked)} was set.",
            "Expect that many false alarms. The default method, calibrated, corrects its threshold for this.",
        )
    if facts["blocks"] and facts["mode"] != "ranking":
        rates = [block["alarm_rate"] for block in facts["blocks"]]
        uneven = max(rates) > usual + max(usual, 3 * sqrt(usual / facts["blocks"][0]["rows"]))
        advice = ""
        if uneven and facts["training_episodes"]:
            longest = max(facts["training_episodes"], key=lambda episode: episode["alarms"])
            advice = (
                f" Its longest upset runs from {longest['start']} to {longest['end']}, led by "
                f"{listing(longest['leading_features'])}. If that was not normal, remove it and run again."
            )
        yield Finding(
            f"The training period is not steady: one stretch alarms on {percent(max(rates))} of its rows."
            if uneven
            else "The false-alarm rate holds only while new rows stay like the training rows.",
            f"Held out in turn, {len(rates)} stretches of training rows alarm on "
            f"{', '.join(map(percent, rates))} of their rows. The rate is promised only for rows "
            f"like the training rows, and drift raises it.{advice}",
        )
    if groups := facts["identical_rows"]:
        sizes = listing((f"{group['rows']:,} like row {group['first_row']:,}" for group in groups), 4, "; ")
        yield Finding(
            "The training rows include large groups of identical rows.",
            f"There are {sizes}. Copies make each other look normal. If they come from a stuck sensor or a "
            "repeated fault, remove them and run again.",
        )


def _data(facts: Facts) -> Iterator[Finding]:
    if n := facts["n_no_verdict"]:
        detail = "Most of the values are missing, and a row made of medians would look perfectly normal."
        yield Finding(f"No verdict on {count(n, 'row')}.", detail, urgent=n > 0.1 * facts["n_scored"])
    for file in facts["files"]:
        if file["notes"]:
            yield Finding(f"Check that {file['name']} was read as you meant.", " ".join(file["notes"]))
        filled = sorted(file["filled"].items(), key=lambda item: -item[1]["cells"])
        if filled:
            gaps = count(sum(column["cells"] for _, column in filled), "gap")
            where = listing(f"{name} ({column['cells']:,})" for name, column in filled)
            lost = [name for name, column in filled if column["cells"] > file["rows"] / 2]
            blind = (
                f" Mostly missing, so that a fault there would go unseen: {listing(lost)}." if lost else ""
            )
            yield Finding(
                f"Filled with training medians: {gaps} in {file['name']}.", f"In {where}.{blind}", bool(lost)
            )
        if n := file["rows_without_time"]:
            detail = "Such rows are kept, but appear in no chart and no episode."
            yield Finding(f"No readable time for {count(n, 'row')} of {file['name']}.", detail)
    if facts["clock_only"]:
        yield Finding("The times have no dates.", "The first day of each file is shown as 1900-01-01.")
    guessed = [
        name for name, why in facts["left_out"].items() if why in ("looks like a label", "an identifier")
    ]
    if guessed:
        yield Finding(
            f"Left out, as identifiers or labels: {listing(guessed)}.",
            "If one of them is a measurement, name it with --keep. To test against a label, give --label.",
        )
    if doubts := [f"{name} ({why})" for name, why in facts["doubtful_features"].items()]:
        yield Finding(
            f"Used as features, though they could be labels or identifiers: {listing(doubts)}.",
            "These hold whole numbers. If one is not a measurement, name it with --ignore or --label.",
        )
    if names := facts["unwatched"]:
        yield Finding(f"Missing from the new rows: {listing(names)}.", "They were constant in training.")


def findings(facts: Facts) -> list[Finding]:
    """What a reader should know, the urgent things first, so that a calm count of alarms hides none."""
    parts = (_verdict, _episodes, _constants, _labels, _reliability, _data)
    return sorted((finding for part in parts for finding in part(facts)), key=lambda f: not f.urgent)
