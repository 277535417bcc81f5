import nbformat
import pytest

from svddlib.tools.batch.kernels import LAUNCHER

IMPORTS = "from svddlib.tools.parameters import InputFile, check_parameters, record_results"
PARAMETERS = """\
data: InputFile = None  # a file to read
n: int = 1  # a count, in [0, 100]
rate: float = 0.1  # a share, in (0, 1]
word: str = "plain"  # any text
method: str = "a"  # how, in {a, b}
seeds: list[int] = [0]  # one repeat each
flag: bool = True  # a switch"""


@pytest.fixture
def make_grid(tmp_path):
    """Write a small notebook and a grid file for it, and return the grid's path."""

    def make(grid, body="record_results(double=2 * n)", parameters=PARAMETERS):
        code = nbformat.v4.new_code_cell
        cells = [
            code(IMPORTS),
            code(parameters, metadata={"tags": ["parameters"]}),
            code("check_parameters()"),
            code(body),
        ]
        kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, tmp_path / "small.ipynb")
        (tmp_path / "grid.yml").write_text(f"notebook: small.ipynb\n{grid}\n", encoding="utf-8")
        return tmp_path / "grid.yml"

    return make


@pytest.fixture(scope="module")
def shared_launcher():
    """Let the batches of a module pay for the launcher's imports once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LAUNCHER, "close", lambda: None)
        yield
    LAUNCHER.close()
