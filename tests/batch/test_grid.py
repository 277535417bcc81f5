import nbformat
import pytest
from typer.testing import CliRunner

from svddlib.paths import EXAMPLES
from svddlib.tools.batch import inputs
from svddlib.tools.batch.grid import read_grid
from svddlib.tools.cli import app


def keys(path):
    return [run.key for run in read_grid(path).runs]


def test_every_distinct_combination_is_a_run(make_grid):
    text = "grid:\n  rate: [1e-3, 0.001, 1]\n  seeds: [[1, 2], 3]\nparameters:\n  word: no\n  flag: no"
    assert [run.parameters for run in read_grid(make_grid(text)).runs] == [
        {"rate": rate, "seeds": seeds, "word": "no", "flag": False}
        for rate in (0.001, 1.0)
        for seeds in ([1, 2], [3])
    ]


def test_letter_case_and_spacing_do_not_matter(make_grid):
    clean = keys(make_grid("grid: {method: [a, b], n: [0, 1, 20]}\nparameters: {word: 'x, y'}"))
    assert keys(make_grid('Grid: {Method: [A, B], N: [0,1,20]}\nPARAMETERS: {word: "x, y"}')) == clean


@pytest.mark.parametrize("name", ["2", "02", "Kernels", "02_kernels.ipynb"])
def test_a_lesson_is_found_by_its_number_or_its_name(tmp_path, name):
    (tmp_path / "grid.yml").write_text(f"notebook: {name}\ngrid:\n  nu: [0.05, 0.1]")
    assert read_grid(tmp_path / "grid.yml").name == "02_kernels"


@pytest.mark.parametrize("out", ["../reports", "~/reports", "/reports"])
def test_runs_may_not_share_a_folder_for_their_reports(make_grid, out):
    with pytest.raises(ValueError, match="every run would write to"):
        read_grid(make_grid(f"parameters: {{out: {out}}}", parameters="out: str = None"))


def test_a_notebook_without_annotations_takes_the_types_of_its_defaults(make_grid):
    path = make_grid("parameters: {a: 2, b: 007, c: 1e-3}", parameters="a = 0.5\nb = 'x'\nc = None")
    assert repr(read_grid(path).runs[0].parameters) == "{'a': 2.0, 'b': '007', 'c': 0.001}"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_grid_saved_on_windows_is_the_same_grid(make_grid, encoding):
    path = make_grid("grid:\n  word: [größe, ν]")
    clean = keys(path)
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert keys(path) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grid: {rat: [0.1]}", "Unknown parameter 'rat'. Did you mean 'rate'?"),
        ("grids: {n: [1]}", "Unknown section 'grids'. Did you mean 'grid'?"),
        ("grid: {n: [1, two]}", "n must be a whole number in [0, 100], not 'two'"),
        ("grid: {method: [a, c]}", "method must be text in {a, b}"),
        ("grid: {n: []}", "values for n is empty"),
        ("grid: [n]", "name: value"),
        ("grid:\n  n: [1]\n  n: [2]", "'n' is given again on line 4"),
        ("grid: {n: [1]}\nparameters: {n: 2}", "under both"),
        ("parameters: {n: [1, 2]}", "move it under 'grid'"),
        ("parameters: {data: absent.csv}", "no file 'absent.csv'"),
        ("timeout: 10m", "timeout, in seconds, must be a number"),
        ("grid: {n: [2,5, 3,5]}", "comma on line 2"),
        ("grid: {n: [10,000]}", "comma on line 2"),
        ("grid:\n  word: a, b", "comma on line 3"),
        ("grid:\n\tn: [1]", "indented with spaces"),
        ("grid:\nn: [1]", "indented with spaces"),
        ("grid: {n: [1], N: [2]}", "given twice"),
        ("grid: {n: [1, 2}", "not valid YAML"),
        (f"grid: {{n: {[*range(101)]}, word: {[*range(100)]}}}", "10,100 runs, and the limit is 10,000"),
    ],
    ids=range(19),
)
def test_a_bad_grid_is_refused_before_anything_runs(make_grid, tmp_path, text, message):
    result = CliRunner().invoke(app, ["batch", str(make_grid(text)), "--out", str(tmp_path / "out")])
    assert result.exit_code == 1
    assert message in result.output
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "There is no notebook 'small.ipynb'"),
        ("a,b", "not a Jupyter notebook"),
        ("[]", "not a Jupyter notebook"),
        (nbformat.writes(nbformat.v4.new_notebook()), "no cell with the tag 'parameters'"),
    ],
    ids=["missing", "text", "json", "untagged"],
)
def test_a_bad_notebook_is_refused(make_grid, tmp_path, content, message):
    path = make_grid("")
    (tmp_path / "small.ipynb").unlink()
    if content:
        (tmp_path / "small.ipynb").write_text(content)
    with pytest.raises(ValueError, match=message):
        read_grid(path)


def test_a_file_over_the_limit_is_refused(make_grid, tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_INPUT_BYTES", 3)
    (tmp_path / "big.csv").write_text("1234")
    with pytest.raises(ValueError, match="has 4 bytes"):
        read_grid(make_grid("parameters: {data: big.csv}"))


@pytest.mark.parametrize(
    "arguments",
    [
        {"grid": "parameters: {data: table.csv}"},
        {"grid": "parameters: {word: 'FOLDER/table.csv'}"},
        {"grid": "", "parameters": "data: InputFile = 'table.csv'"},
        {"grid": "", "body": "open('table.csv')"},
        {"grid": "", "body": "print('rows', open('FOLDER/table.csv'))"},
    ],
    ids=["marked", "unmarked", "default", "relative in code", "absolute in code"],
)
def test_the_key_follows_the_content_of_the_data(make_grid, tmp_path, arguments):
    path = make_grid(
        **{name: text.replace("FOLDER", tmp_path.as_posix()) for name, text in arguments.items()}
    )
    found = []
    for content in ("1", "2", "1"):
        (tmp_path / "table.csv").write_text(content)
        found.append(keys(path))
    assert found[0] == found[2] != found[1]


def test_the_key_follows_code_parameters_and_library_but_not_outputs(make_grid, tmp_path, monkeypatch):
    first = keys(make_grid("grid: {n: [1]}"))
    assert keys(make_grid("grid: {n: [2]}")) != first
    assert keys(make_grid("grid: {n: [1]}", body="pass")) != first
    path = make_grid("timeout: 5\nparameters: {n: 1}")
    notebook = nbformat.read(tmp_path / "small.ipynb", as_version=4)
    notebook.cells[-1].outputs = [nbformat.v4.new_output("stream", text="old")]
    nbformat.write(notebook, tmp_path / "small.ipynb")
    assert keys(path) == first
    (tmp_path / "iris.csv").write_text("other data")
    monkeypatch.setattr(inputs, "DATA", tmp_path)
    assert keys(path) != first


def test_a_file_that_changes_during_the_batch_is_not_used(make_grid, tmp_path):
    (tmp_path / "table.csv").write_text("1")
    (run,) = read_grid(make_grid("parameters: {data: table.csv}")).runs
    (tmp_path / "table.csv").write_text("2")
    with pytest.raises(ValueError, match="changed while the batch was running"):
        run.inputs[0].read()


@pytest.mark.parametrize("name", ["digits", "textures", "uci", "analysis"])
def test_the_example_grids_fit_their_notebooks(name):
    plan = read_grid(EXAMPLES / f"{name}.yml")
    assert name in plan.name
    assert len(plan.runs) > 1
