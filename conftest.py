"""Makes plain `pytest` run strict nbval on the lessons and the analysis template."""

import os

from tests.workbook.plugin import pytest_collect_file  # noqa: F401

# pytest's workers inherit this. They fill the cores, so BLAS's threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
