import json
from types import SimpleNamespace

import nbformat
import numpy as np
import papermill
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from papermill.translators import PythonTranslator

from svddlib.paths import NOTEBOOKS
from svddlib.tools.parameters import (
    RESULTS_VARIABLE,
    ParameterError,
    check_parameters,
    declared,
    record_results,
)


@pytest.mark.parametrize(
    ("line", "value", "expected"),
    [
        ("x: float = 0.1", "1e-3", 0.001),
        ("x: float = 0.1", 2, 2.0),
        ("x: int = 1", "1e5", 100_000),
        ("x: int = 1", "010", 10),
        ("x: int = 1", np.int64(4), 4),
        ("x: int = 1", 2**63 + 1, 2**63 + 1),
        ("x: bool = True", "false", False),
        ("x: str = 'a'", 1, "1"),
        ("x: str = 'a'", "None", "None"),
        ("x: float = None", "None", None),
        ("x: float | None = 1.0", None, None),
        ("x: list[int] = [0]", "[1,2]", [1, 2]),
        ("x: list[int] = [0]", 3, [3]),
        ("x: list[int] = [0]", range(2), [0, 1]),
        ("x: list[str] = []", "[no, 007]", ["no", "007"]),
        ("x = [0.5]", ["1"], [1.0]),
        ("x = None", {"a": 1}, {"a": 1}),
        ("x: float = 1.0  # ν, in (0, 1]", 1, 1.0),
        ("x: int = 8  # size, in {8, 16}", "16", 16),
        ("x: str = 'ν'  # in {ν, C}", "C", "C"),
    ],
)
def test_a_value_becomes_the_declared_type(line, value, expected):
    assert repr(declared(line)["x"].convert(value)) == repr(expected)


@pytest.mark.parametrize(
    ("line", "value", "message"),
    [
        ("x: int = 1", 2.5, "a whole number, not 2.5"),
        ("x: int = 1", True, "a whole number"),
        ("x: int = 1", None, "a whole number"),
        ("x: int = 1", "inf", "a whole number"),
        ("x: float = 1.0", "0,5", "a number, not '0,5'"),
        ("x: float = 1.0", "nan", "a number"),
        ("x: bool = True", 2, "true or false"),
        ("x: str = 'a'", ["a"], "text"),
        ("x: list[int] = [0]", "[1, 2", "a list, each item a whole number"),
        ("x: list[float] = [0.5]  # in [0, 1)", [0.5, 1], r"in \[0, 1\)"),
        ("x: float = None  # in (0, inf)", 0, r"in \(0, inf\), or None"),
        ("x: str = 'a'  # in {a, b}", "c", r"in \{a, b\}"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_allowed(line, value, message):
    with pytest.raises(ParameterError, match=f"x must be .*{message}"):
        declared(line)["x"].convert(value)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(allow_nan=False)))
def test_numbers_survive_the_command_line(numbers):
    assert declared("x: list[float] = []")["x"].convert(str(numbers)) == numbers


@pytest.fixture
def run_cell(monkeypatch):
    """Execute cells as a kernel does: each joins the history, then runs."""
    shell = SimpleNamespace(user_ns={"_ih": [""], "check_parameters": check_parameters, "InputFile": str})
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)

    def run(*cells):
        for source in cells:
            shell.user_ns["_ih"].append(source)
            exec(source, shell.user_ns)
        return shell.user_ns

    return run


def test_cells_can_be_edited_and_run_again_by_hand(run_cell):
    run_cell("s: float = 1.0  # in (0, inf)", "check_parameters()", "s = [1, 2]", "check_parameters()")
    with pytest.raises(ParameterError, match="s must be"):
        run_cell("s: float = -1  # in (0, inf)", "check_parameters()")
    assert run_cell("s: float = 1 / 4\nmine = 'new'", "print(s)", "check_parameters()")["s"] == 0.25


def test_a_misspelt_injected_name_is_refused(run_cell):
    with pytest.raises(ParameterError, match="Unknown parameter 'Nu'. Did you mean 'nu'"):
        run_cell("nu: float = 0.1", PythonTranslator.codify({"Nu": 0.2}), "check_parameters()")


def test_a_missing_input_file_is_refused(run_cell):
    with pytest.raises(ParameterError, match="no file 'absent.csv'"):
        run_cell("data: InputFile = 'absent.csv'", "check_parameters()")


def test_plain_papermill_converts_text_and_fails_clearly(make_grid, tmp_path):
    make_grid("", "assert (seeds, flag, rate) == ([1, 2], False, 0.001)\nraise KeyError('reached')")
    for values, message in [
        ({"seeds": "[1,2]", "flag": "false", "rate": "1e-3"}, "KeyError: 'reached'"),
        ({"rat": 0.2}, "Did you mean 'rate'"),
    ]:
        with pytest.raises(papermill.PapermillExecutionError) as caught:
            papermill.execute_notebook(tmp_path / "small.ipynb", None, values, progress_bar=False)
        assert message in f"{caught.value.ename}: {caught.value.evalue}"


def test_results_are_written_only_for_a_batch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record_results(auc=0.5)
    assert not list(tmp_path.iterdir())
    monkeypatch.setenv(RESULTS_VARIABLE, "results")
    record_results(auc=np.float32(0.5), count=np.int64(3), gap=np.nan, good=np.True_)
    assert json.loads((tmp_path / "results").read_text()) == {
        "auc": 0.5,
        "count": 3,
        "gap": None,
        "good": True,
    }
    with pytest.raises(TypeError, match="'curve' must be one number"):
        record_results(curve=np.zeros(3))


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_notebook_declares_checks_and_records(path):
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    (position,) = [i for i, cell in enumerate(cells) if "parameters" in cell.metadata.get("tags", [])]
    parameters = declared(cells[position].source)
    seen_by_papermill = PythonTranslator.inspect(cells[position])
    assert [found.name for found in seen_by_papermill] == list(parameters)
    for found in seen_by_papermill:
        parameter = parameters[found.name]
        assert parameter.is_typed and found.inferred_type_name != "None"
        assert parameter.convert(parameter.default) == eval(found.default)
    assert "check_parameters()" in cells[position + 1].source
    assert any("record_results(" in cell.source for cell in cells)
