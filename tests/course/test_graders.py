"""The assignments' own tests: right answers get every mark, and each mistake loses its own."""

import copy
import re

import pytest
from nbgrader.preprocessors import ClearSolutions

from svddlib import SVDD, TunedSVDD
from svddlib.selection import DSVDD, Uniform
from svddlib.tools.course import cells
from tests.course.marking import NAMES, mark, source, variants, with_mistake

MISTAKES = [
    pytest.param(name, mistake, id=f"{name}: {mistake['name']}")
    for name in NAMES
    for mistake in variants(name)["mistakes"]
]
every_assignment = pytest.mark.parametrize("name", NAMES)


def code_answers(name):
    return [cell for cell in source(name).cells if cells.is_answer(cell) and cell.cell_type == "code"]


def test_there_are_five_assignments():
    assert [name[:2] for name in NAMES] == ["a1", "a2", "a3", "a4", "a5"]


@every_assignment
@pytest.mark.parametrize("student", ["student01", "student02", "007"])
def test_the_solution_gets_full_marks(name, student):
    assert mark(name, student=student)[0] == {}


@every_assignment
def test_a_different_solution_gets_full_marks(name):
    alternative = variants(name)["alternative"]
    assert set(alternative) == {cells.name(cell) for cell in code_answers(name)}
    assert mark(name, alternative)[0] == {}


@every_assignment
def test_the_blank_copy_gets_no_marks(name):
    blank, _ = ClearSolutions()(copy.deepcopy(source(name)), {})
    hints, _ = mark(name, {cells.name(cell): cell.source for cell in blank.cells if cells.is_answer(cell)})
    assert set(hints) == {cells.name(cell) for cell in blank.cells if cells.is_test(cell)}


@pytest.mark.parametrize(("name", "mistake"), MISTAKES)
def test_a_mistake_loses_its_marks_with_its_hint(name, mistake):
    hints, _ = mark(name, with_mistake(name, mistake))
    found = {test: words for test, words in mistake["loses"].items() if words in hints.get(test, "")}
    assert hints | found == mistake["loses"]


@every_assignment
def test_numbers_count_only_for_the_student_whose_data_gave_them(name):
    _, variables = mark(name, student="student02")
    own_data = variants(name)["own_data"]
    typed = {
        f"{test}-code": "from numpy import array\n" + "\n".join(f"{key} = {variables[key]!r}" for key in keys)
        for test, keys in own_data.items()
    }
    assert mark(name, typed, student=" Student02")[0] == {}
    assert set(mark(name, typed, student="student01")[0]) == set(own_data)


@pytest.mark.parametrize("student", ["student01", "student02", "student03"])
def test_assignment_4_chooses_as_the_library_does(student):
    own = mark("a4_tuning", student=student)[1]
    X, grid = own["X"], {"s": own["widths"], "nu": own["nus"]}
    by_density = TunedSVDD(method=DSVDD(**grid, refine=0), false_alarm_rate=0.1).fit(X).best_estimator_
    s, nu = own["by_density"]
    assert by_density.s_ == pytest.approx(s)
    assert list(by_density.outside_) == list(SVDD(s=s, nu=nu).fit(X).outside_)

    criterion = Uniform(**grid, n_outliers=2000, refine=0)
    least = TunedSVDD(method=criterion, random_state=0).fit(X).search_results_["loss"].min()
    found = own["minimise_lambda"](X, criterion.outliers(X, seed=0), *grid.values(), 0.5)
    assert found[2] == pytest.approx(least)


@every_assignment
def test_the_stated_marks_are_the_marks_of_the_cells(name):
    stated, counted, written = [], [], 0
    for cell in source(name).cells:
        if heading := re.search(r"^## Part .*\((.*)\)$", cell.source, re.MULTILINE):
            stated.append(sum(map(int, re.findall(r"\d+", heading[1]))))
            counted.append(0)
        if cells.has_marks(cell):
            counted[-1] += cell.metadata.nbgrader.points
        if cells.has_marks(cell) and cells.is_answer(cell):
            written += cell.metadata.nbgrader.points
            assert "**Marking guide.**" in cell.source
    assert counted == stated
    assert f"**Marks:** {sum(counted)}, of which {written} are" in source(name).cells[0].source


@every_assignment
def test_the_source_is_stored_executed(name):
    # Strict nbval passes a notebook that has no outputs.
    for cell in source(name).cells:
        if cell.cell_type == "code":
            assert cell.execution_count
            assert not any(output.get("name") == "stderr" or "ename" in output for output in cell.outputs)
        if cells.is_test(cell):
            assert cell.outputs[0].text.count("Passed") == 2
