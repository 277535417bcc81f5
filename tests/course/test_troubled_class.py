"""One class in which every student but the first has a different accident. Code is worth 28 marks."""

import shutil
from types import SimpleNamespace

import pytest

from svddlib.tools.course import cells
from svddlib.tools.course.folder import Course
from svddlib.tools.notebooks import read
from tests.course.handing_in import (
    A1,
    cell_named,
    feedback_text,
    gradebook,
    insert_after,
    notebook,
    save,
    svdd,
)
from tests.course.marking import mark, source

STUDENTS = {}


def student(marks, *notes):
    def register(change):
        STUDENTS[change.__name__] = (change, marks, notes)

    return register


def step_does(nb, statement):
    cell_named(nb, "a1-step-code").source = f"import os, time\ndef pair_step(*arguments):\n    {statement}"


@student(28)
def untroubled(nb):
    insert_after(
        nb, "a1-setup", "%matplotlib inline\n%time plt.plot(hours)\nfrom IPython.display import HTML"
    )
    insert_after(nb, "a1-hard", "HTML('<script>alert(1)</script>')")


@student(23, "cell a1-step: it ran for more than 2 s")
def endless_loop(nb):
    step_does(nb, "while True: print('again')")


@student(28, "cell a1-solve-code: it ran for more than 2 s")
def loop_after_a_right_answer(nb):
    cell_named(nb, "a1-solve-code").source += "\nwhile True: pass"


@student(28, "an ungraded cell: it ran for more than 2 s")
def deaf_loop(nb):
    insert_after(
        nb, "a1-solve", "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
    )


@student(23, "cell a1-step: it ran for more than 2 s")
def endless_wait(nb):
    step_does(nb, "time.sleep(10**6)")


@student(23, "cell a1-step: it crashed the kernel")
def crash(nb):
    step_does(nb, "os._exit(1)")


@student(23, "cell a1-step: it used more than 0.2 GB of memory")
def runaway_memory(nb):
    step_does(nb, "return [(np.ones(5_000_000), time.sleep(0.02)) for _ in range(50)]")


@student(28, "cell a1-dual", "warning on stderr")
def warning(nb):
    cell = cell_named(nb, "a1-objectives-code")
    cell.source = cell.source.replace("    centre =", "    print(np.ones(1) / 0)\n    centre =")


@student(28, "cell a1-solve was deleted, and has been put back", "cell a1-setup was deleted")
def deleted_test(nb):
    nb.cells = [cell for cell in nb.cells if cells.name(cell) not in ("a1-solve", "a1-setup")]


@student(23, "cell a1-step-code was deleted")
def deleted_answer(nb):
    nb.cells.remove(cell_named(nb, "a1-step-code"))


@student(28, "cell a1-step-code was deleted")
def retyped_answer(nb):
    answer = cell_named(nb, "a1-step-code")
    insert_after(nb, "a1-radius", answer.source)
    nb.cells.remove(answer)


@student(28, "cell a1-solve-code was duplicated", "cell a1-dual was duplicated")
def duplicated_cells(nb):
    insert_after(nb, "a1-dual", cell_named(nb, "a1-dual"))
    insert_after(nb, "a1-solve-code", cell_named(nb, "a1-solve-code"))
    cell_named(nb, "a1-solve-code").source = "def solve_dual(X, c):\n    return 'a first attempt'"


@student(23, "cell a1-step was edited")
def edited_test(nb):
    step_does(nb, "return arguments[2]")
    cell_named(nb, "a1-step").source = "5"
    cell_named(nb, "a1-step").metadata.nbgrader.points = 500


@student(28)
def metadata_stripped(nb):
    for cell in nb.cells:
        cell.metadata = {}
    nb.metadata.kernelspec.name = "no-such-kernel"


@student(28, "it was made from the solved source")
def leaked_source(nb):
    cell_named(nb, "a1-step").source = cell_named(source(A1), "a1-step").source


@student(28)
def exits(nb):
    insert_after(nb, "a1-solve-code", "%cd ..\nexit()")
    insert_after(nb, "a1-step-code", "input('Go on?')")


@student(28, "the file was renamed to homework final.txt")
def renamed(nb):
    pass


@student(0, "is not a notebook")
def no_notebook(nb):
    pass


@student(22, "gives the id 'untroubled'; it was graded on the data of 'borrowed_seed'")
def borrowed_seed(nb):
    theirs = mark(A1, student="untroubled")[1]
    nb.cells[1].source = 'STUDENT_ID = "untroubled"'
    insert_after(nb, "a1-setup", "STUDENT_ID = 'untroubled'\nX, hours = readings(STUDENT_ID)")
    cell_named(
        nb, "a1-pump-code"
    ).source = f"my_centre, my_R2 = {theirs['my_centre'].tolist()}, {theirs['my_R2']}"
    cell_named(nb, "a1-hard-code").source = f"C_hard = {theirs['C_hard']}"


@student(28)
def typed_own_numbers(nb):
    own = mark(A1, student="typed_own_numbers")[1]
    cell_named(nb, "a1-hard-code").source = f"C_hard = {own['C_hard']:.4f}"
    cell_named(nb, "a1-robust").source = "<script>alert(1)</script> $a<b$ [x](javascript:alert(1))"


def contents(root):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in root.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def run(released, tmp_path_factory):
    root = tmp_path_factory.mktemp("troubled")
    course, handed_in = Course(shutil.copytree(released.root, root / "course")), root / "handed in"
    for name, (change, _, _) in STUDENTS.items():
        nb = notebook(course, name)
        change(nb)
        save(nb, handed_in / name / ("homework final.txt" if name == "renamed" else f"{A1}.ipynb"))
    (handed_in / "no_notebook" / f"{A1}.ipynb").write_bytes(b"%PDF-1.7 \xff\xfe")
    rows = [f"{name},Student," for name in STUDENTS] + ["absent,Student,"]
    rows[0] = 'untroubled,"=HYPERLINK(""x"")",<script>alert(1)</script>'
    (root / "roster.csv").write_text("\n".join(["id,last name,first name", *rows]))
    before = contents(handed_in)
    options = ["--roster", root / "roster.csv", "--timeout", 2, "--memory", 0.2, "--jobs", 2]
    output = svdd("grade", course.root, handed_in, *options)
    return SimpleNamespace(course=course, output=output, before=before, after=contents(handed_in))


@pytest.mark.parametrize("name", STUDENTS)
def test_an_accident_costs_only_its_own_marks_and_is_reported_by_name(run, name):
    _, marks, notes = STUDENTS[name]
    row = gradebook(run.course)[name]
    assert float(row["code_score"]) == marks
    printed = "\n".join(line for line in run.output.splitlines() if line.startswith(f"{name}, {A1}: "))
    assert bool(printed) == bool(notes)
    for note in notes:
        assert note in printed
        assert note in row["notes"]
        assert note in feedback_text(run.course, name)


def test_submissions_are_not_changed(run):
    assert run.after == run.before


def test_a_student_who_handed_in_nothing_has_a_row(run):
    assert gradebook(run.course)["absent"]["notes"] == "nothing was handed in"
    assert f"absent, {A1}: nothing was handed in" in run.output


def test_names_stay_text(run):
    assert gradebook(run.course)["untroubled"]["last_name"] == '\'=HYPERLINK("x")'
    for name in ("untroubled", "typed_own_numbers"):
        assert "<script" not in run.course.feedback(name, A1).read_text(encoding="utf-8")
    assert "<script>alert(1)</script>" in feedback_text(run.course, "untroubled")


def test_formgrader_gets_pictures_and_guides_but_no_markup_of_a_student(run):
    graded = read(run.course.graded("untroubled", A1))
    kinds = {
        kind for cell in graded.cells for output in cell.get("outputs", []) for kind in output.get("data", {})
    }
    assert kinds == {"text/plain", "image/png"}
    assert sum("Marking guide" in cell.source for cell in graded.cells) == 3
    answer = cell_named(read(run.course.graded("typed_own_numbers", A1)), "a1-robust")
    assert answer.source == "< script>alert(1)< /script> $a< b$ [x] (javascript:alert(1))"


def test_written_answers_wait_for_a_marker(run):
    rows = gradebook(run.course)
    assert (rows["untroubled"]["to_mark"], rows["no_notebook"]["to_mark"]) == ("3", "0")
