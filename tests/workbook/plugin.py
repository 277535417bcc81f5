"""Strict nbval, with what it lacks: unexecuted cells fail, explorers draw their extremes, solutions run."""

from collections import defaultdict

import nbformat
import pytest
from nbval.kernel import CURRENT_ENV_KERNEL_NAME
from nbval.plugin import IPyNbCell, IPyNbFile

from svddlib.tools.lessons import CHECKING, exercises, workbook_paths


class Executed(pytest.Item):
    """nbval compares nothing in a cell that was never run, and passes it."""

    def runtest(self):
        code = [cell for cell in self.parent.nb.cells if cell.cell_type == "code"]
        if [cell.execution_count for cell in code] != list(range(1, len(code) + 1)):
            pytest.fail(f"Not executed from top to bottom. Run: svdd book refresh {self.path}", pytrace=False)


class Lesson(IPyNbFile):
    def collect(self):
        yield Executed.from_parent(self, name="executed")
        cells = list(super().collect())
        yield from cells
        for n, exercise in enumerate(exercises(self.nb), 1):
            proof = nbformat.v4.new_code_cell(exercise.proof())
            yield IPyNbCell.from_parent(
                self, name=f"Solution {n}", cell_num=len(cells) + n - 1, cell=proof, options=defaultdict(bool)
            )

    def setup(self):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in CHECKING.items():
                patch.setenv(name, value)
            patch.setattr(self.config.option, "nbval_kernel_name", CURRENT_ENV_KERNEL_NAME)
            patch.setattr(self.config.option, "nbval_kernel_startup_timeout", 180)
            super().setup()


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    """Take the workbook's notebooks, in place of nbval's own collector if `--nbval` is given."""
    others = yield
    if file_path.parent.name == "notebooks" and file_path in workbook_paths(file_path.parent):
        return [Lesson.from_parent(parent, path=file_path)]
    return others
