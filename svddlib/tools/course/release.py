"""From the solved sources to the students' bundle."""

import logging
import tempfile
import zipfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from svddlib import paths
from svddlib.tools.course.folder import Course, choose, write
from svddlib.tools.files import atomic

SOURCES = paths.NOTEBOOKS / "assignments"

CONFIG = """\
# Read by Formgrader and the nbgrader command when they are started in this folder.
c = get_config()

c.OverwriteCells.add_missing_cells = True
c.Execute.timeout = 60

# A warning on stderr costs no marks.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "(?s)."

# nbgrader's own feedback would print the hidden tests and the marking guides.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "svddlib.tools.course.redact.Redact",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
"""

README = """\
SVDD assignments

1. Put these notebooks in the folder where you keep the workbook's lessons, and open them in JupyterLab.
2. Type your student id in the first code cell. It decides which data you get.
3. Write your answers where a cell says YOUR CODE HERE or YOUR ANSWER HERE. You may add cells.
4. Choose "Restart Kernel and Run All Cells", save, and hand in the .ipynb file.
"""


def release(course: Course, wanted: list[str], sources: Path | None = None) -> Path:
    """Make or update a course folder, and return the bundle of the wanted assignments.

    A source that is already in the course folder is kept, since the instructor may have edited it.
    """
    if course.root.exists() and any(course.root.iterdir()) and not (course.root / "source").is_dir():
        raise ValueError(f"{course.root} holds other files and is not a course folder. Name a new folder.")
    solved = {path.stem: path for path in (sources or SOURCES).glob("*.ipynb")}
    if sources and not solved:
        raise ValueError(f"{sources} holds no notebook. Give the notebooks/assignments folder of a clone.")
    kept = {path.name for path in course.root.glob("source/*") if course.source(path.name).is_file()}
    if not (solved or kept):
        raise ValueError(
            "The solved assignments are not installed with svddlib, so that students do not get them. "
            "They are in notebooks/assignments in a clone of the workbook's repository: "
            "give that folder with --sources."
        )
    names = choose(wanted, sorted(kept | set(solved)))

    for name in set(names) - kept:
        write(course.source(name), solved[name].read_text(encoding="utf-8"))
    # The folder holds solutions and marks, so git is told to ignore all of it.
    for file, text in {"nbgrader_config.py": CONFIG, ".gitignore": "*\n"}.items():
        if not (course.root / file).exists():
            write(course.root / file, text)
    for name in names:
        _generate(course, name)

    bundle = course.root / (f"bundle-{'-'.join(names)}.zip" if wanted else "bundle.zip")
    with atomic(bundle) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", README)
        for name in names:
            archive.write(course.released(name), f"{name}.ipynb")
    return bundle


def _generate(course: Course, name: str) -> None:
    """Let nbgrader strip one source and record its cells in the gradebook."""
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    # nbgrader deletes a release that it fails to make, and grading still needs the earlier one.
    with tempfile.TemporaryDirectory(prefix=".release-", dir=course.root) as scratch:
        directory = CourseDirectory(
            root=str(course.root.resolve()), assignment_id=name, release_directory=Path(scratch).name
        )
        try:
            GenerateAssignment(coursedir=directory, log=log).start()
        except NbGraderException:
            raise ValueError(
                f"nbgrader could not release {course.source(name)}; its reason is above."
            ) from None
        write(course.released(name), Path(scratch, name, f"{name}.ipynb").read_text(encoding="utf-8"))
