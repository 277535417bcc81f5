"""Makes plain `pytest` run strict nbval on the lessons and the analysis template."""

from tests.workbook.plugin import pytest_collect_file  # noqa: F401
