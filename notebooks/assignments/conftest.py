"""Makes plain `pytest` run strict nbval on the solved assignments."""

import pytest

from tests.workbook.plugin import Lesson


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    others = yield
    return [Lesson.from_parent(parent, path=file_path)] if file_path.suffix == ".ipynb" else others
