"""Releasing, marking by hand, regrading, and what the commands say to bad input."""

import zipfile

import pytest
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import PyFileConfigLoader

from svddlib.tools.course import release
from svddlib.tools.notebooks import read
from tests.course.handing_in import A1, cell_named, feedback_text, gradebook, notebook, save, svdd
from tests.course.marking import NAMES, mark, variants, with_mistake


def mark_by_hand(course, student, cell, score, comment):
    """What Formgrader's handlers do when a marker types a mark and a comment."""
    with course.gradebook() as book:
        grade = book.find_grade(cell, A1, A1, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment(cell, A1, A1, student).manual_comment = comment
        book.db.commit()


def test_marks_given_by_hand_survive_and_are_published(course, tmp_path):
    path = tmp_path / "in" / "student01.ipynb"
    mistake = next(m for m in variants(A1)["mistakes"] if m["name"] == "a step twice too long")
    code = with_mistake(A1, mistake)
    save(notebook(course, "student01", code), path)
    svdd("grade", course.root, path.parent)
    assert "Your step is twice too long" in feedback_text(course, "student01")

    mark_by_hand(course, "student01", "a1-derivation", 4.5, "The sign of <gamma> is missing.")
    assert "Answers to mark in Formgrader: 2." in svdd("publish", course.root)

    def scores():
        row = gradebook(course)["student01"]
        return [float(row[key]) for key in ("code_score", "written_score", "score", "max_score", "to_mark")]

    assert scores() == [23, 4.5, 27.5, 40, 2]
    assert "The sign of <gamma> is missing." in feedback_text(course, "student01")

    save(notebook(course, "student01"), path)
    svdd("release", course.root, "1")
    assert "give --force" in svdd("grade", course.root, path.parent)
    assert scores() == [23, 4.5, 27.5, 40, 2]
    svdd("grade", course.root, path.parent, "--force")
    assert scores() == [28, 4.5, 32.5, 40, 2]
    assert "a1-derivation: 4.5 of 6" in feedback_text(course, "student01")

    save(notebook(course, "student01", {"a1-derivation": "Quite other words."}), path)
    assert "a1-derivation changed after it was marked" in svdd("grade", course.root, path.parent, "--force")
    assert scores() == [28, 4.5, 32.5, 40, 3]

    # Students hand in the whole bundle again with each later assignment.
    save(read(course.released(A1)), path)
    assert "the earlier marks stand" in svdd("grade", course.root, path.parent, "--force")
    assert scores() == [28, 4.5, 32.5, 40, 3]
    assert len(list((course.root / "earlier").iterdir())) == 3


def test_the_bundle_as_released_gets_no_marks(course, tmp_path):
    (tmp_path / "in").mkdir()
    (course.root / "bundle.zip").rename(tmp_path / "in" / "student01.zip")
    output = svdd("grade", course.root, tmp_path / "in", "--assignment", "3")
    row = gradebook(course)["student01"]
    assert (row["assignment"], float(row["score"]), row["to_mark"]) == ("a3_sampling", 0, "0")
    assert "the notebook gives no id" in output
    assert "Not answered" in feedback_text(course, "student01", "a3_sampling")


@pytest.mark.filterwarnings("ignore:Object of type .* not in session")
def test_plain_nbgrader_grades_on_the_data_of_the_folders_owner(course):
    hard = mark(A1, student="student01")[1]["C_hard"]
    nb = notebook(course, "student02", {"a1-hard-code": f"C_hard = {hard}"})
    cell = cell_named(nb, "a1-objectives-code")
    cell.source = cell.source.replace("    centre =", "    np.ones(1) / 0\n    centre =")
    save(nb, course.root / "submitted" / "student01" / A1 / f"{A1}.ipynb")
    config = PyFileConfigLoader(str(course.root / "nbgrader_config.py")).load_config()
    config.Execute.update(timeout=600, startup_timeout=600)
    Autograde(coursedir=CourseDirectory(root=str(course.root), assignment_id=A1), config=config).start()
    svdd("publish", course.root)
    assert float(gradebook(course)["student01"]["code_score"]) == 28


def test_the_bundle_holds_the_assignments_that_were_named(course):
    assert zipfile.ZipFile(course.root / "bundle.zip").namelist() == [
        "README.txt",
        *(f"{n}.ipynb" for n in NAMES),
    ]
    svdd("release", course.root, "a2")
    assert zipfile.ZipFile(course.root / "bundle-a2_kernels.zip").namelist() == [
        "README.txt",
        "a2_kernels.ipynb",
    ]


def test_an_edited_source_is_checked_released_again_and_regraded(course, tmp_path):
    save(notebook(course, "student01"), tmp_path / "in" / "student01.ipynb")
    svdd("grade", course.root, tmp_path / "in")
    source = read(course.source(A1))
    test = cell_named(source, "a1-step")
    test.source = test.source.replace("[0.5, 0.5]", "[0.4, 0.6]")
    save(source, course.source(A1))
    assert "fails its own test a1-step" in svdd("grade", course.root, tmp_path / "in", exit_code=1)
    assert float(gradebook(course)["student01"]["code_score"]) == 28

    test.source, test.metadata.nbgrader.points = test.source.replace("[0.4, 0.6]", "[0.5, 0.5]"), 9
    save(source, course.source(A1))
    assert "have changed since it was released" in svdd("grade", course.root, tmp_path / "in", exit_code=1)
    svdd("release", course.root, A1)
    svdd("grade", course.root, tmp_path / "in")
    assert float(gradebook(course)["student01"]["code_score"]) == 32


def test_a_release_that_fails_keeps_the_earlier_one(course):
    earlier, source = course.released(A1).read_bytes(), read(course.source(A1))
    cell_named(source, "a1-step-code").source = "### BEGIN SOLUTION\nand no end"
    save(source, course.source(A1))
    assert "could not release" in svdd("release", course.root, A1, exit_code=1)
    assert course.released(A1).read_bytes() == earlier


def test_an_installed_wheel_says_where_the_sources_are(course, tmp_path, monkeypatch):
    sources = release.SOURCES
    monkeypatch.setattr(release, "SOURCES", tmp_path / "not installed")
    assert "notebooks/assignments in a clone" in svdd("release", tmp_path / "new", exit_code=1)
    assert not (tmp_path / "new").exists()
    course.source("a5_study").unlink()
    svdd("release", course.root, "5", "--sources", sources)
    assert read(course.source("a5_study")) == read(sources / "a5_study.ipynb")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["release", "course", "a9"], "Choose from: a1_dual"),
        (["release", "other"], "is not a course folder"),
        (["release", "new", "--sources", "other"], "holds no notebook"),
        (["grade", "other", "course"], "svdd course release other"),
        (["grade", "course", "missing"], "does not exist"),
        (["grade", "course", "other/notes.txt"], "neither a folder nor a zip"),
        (["grade", "course", "other"], "holds no submission"),
        (["grade", "course", "."], "the course folder itself"),
        (["grade", "course", "course/source"], "the course's own"),
        (["grade", "course", "other", "--id-column", "id"], "Give --roster"),
        (["publish", "course"], "Nothing has been graded yet"),
    ],
)
def test_bad_input_is_named(course, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "notes.txt").write_text("no notebook")
    assert message in svdd(*arguments, exit_code=1)
