import shutil

import pytest

from svddlib.tools.course.folder import Course
from tests.course.handing_in import svdd


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A course folder with all five assignments. Tests that grade take a copy."""
    course = Course(tmp_path_factory.mktemp("released") / "course")
    svdd("release", course.root)
    return course


@pytest.fixture
def course(released, tmp_path):
    return Course(shutil.copytree(released.root, tmp_path / "course"))
