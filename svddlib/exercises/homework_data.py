"""Each student's own data for the assignments, drawn from a seed that their id fixes."""

import hashlib
import os
import unicodedata
from collections.abc import Callable
from pathlib import Path

import numpy as np

# A notebook that is being graded gets the data of the student who handed it in, whatever id is typed in it.
# `svdd course` names that student, and nbgrader runs the notebook in <student>/<assignment>/.
_GRADED = os.environ.get("SVDD_STUDENT") or (
    Path.cwd().parent.name if os.environ.get("NBGRADER_EXECUTION") == "autograde" else None
)


def plain_id(student: object) -> str:
    """Return an id in the form in which ids are compared.

    >>> plain_id(" Student01 ")
    'student01'
    """
    return unicodedata.normalize("NFKC", str(student)).strip().casefold()


def _generator(student: object, purpose: str) -> np.random.Generator:
    digest = hashlib.sha256(f"{purpose}/{plain_id(_GRADED or student)}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def _rotation(rng: np.random.Generator) -> np.ndarray:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def readings(student: object) -> tuple[np.ndarray, np.ndarray]:
    """Return 60 readings of two sensors, the last three of them strays, and the hours each lasted."""
    rng = _generator(student, "readings")
    angles = rng.uniform(0, 2 * np.pi, 3)
    strays = rng.uniform(4, 6, (3, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    cloud = rng.normal(size=(57, 2)) * [1.3, 0.8] @ _rotation(rng)
    hours = np.concatenate([rng.uniform(1, 3, 57), rng.uniform(0.2, 0.6, 3)]).round(1)
    return np.vstack([cloud, strays]) * rng.uniform(1, 3) + rng.uniform(10, 40, 2), hours


def two_modes(student: object) -> tuple[np.ndarray, np.ndarray]:
    """Return 80 points from a machine with two operating modes, and the two modes' centres."""
    rng = _generator(student, "two modes")
    centres = np.array([[-1.0, 0.0], [1.0, 0.0]]) * rng.uniform(5, 6.5) @ _rotation(rng)
    X = np.repeat(centres, 40, axis=0) + rng.normal(size=(80, 2))
    unit, origin = 10 ** rng.uniform(-2, 3), rng.uniform(10, 30, 2)
    return (X + origin) * unit, (centres + origin) * unit


def hidden_region(student: object) -> tuple[Callable[[np.ndarray], np.ndarray], np.ndarray, float]:
    """Return the membership test of a region in three dimensions, and a ball around it: centre, radius."""
    rng = _generator(student, "region")
    centre, ring = rng.uniform(-50, 50, 3), 10 ** rng.uniform(0, 2)
    tube = ring * rng.uniform(0.3, 0.6)

    def inside(Z: np.ndarray) -> np.ndarray:
        x, y, z = (np.atleast_2d(Z) - centre).T
        return (np.hypot(x, y) - ring) ** 2 + z**2 <= tube**2

    return inside, centre, 1.05 * (ring + tube)


def banana(student: object, *, fresh: bool = False) -> np.ndarray:
    """Return 100 points of a turned and scaled banana or, if `fresh`, 2,000 more from the same source."""
    from svddlib import datasets

    rng = _generator(student, "banana")
    shape = _rotation(rng) * 10 ** rng.uniform(-1, 2)
    points = datasets.banana(2100, random_state=rng) @ shape
    return points[100:] if fresh else points[:100]


def banana_and_outliers(student: object) -> tuple[np.ndarray, np.ndarray]:
    """Return the 100 points of `banana`, and 2,000 points uniform in the smallest ball around them."""
    from svddlib.sampling import enclosing_ball, sample_ball

    X = banana(student)
    centre, radius = enclosing_ball(X)
    return X, sample_ball(2000, 2, center=centre, radius=radius, random_state=_generator(student, "outliers"))


def biopsies(student: object) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Split the diagnostic Breast Cancer table.

    Returns 150 benign rows to train on, 99 to calibrate on, 208 rows to test on, and which of those
    are benign (108 are).
    """
    from svddlib.datasets import load

    rng = _generator(student, "biopsies")
    X, classes = load("breast_cancer")
    benign, malignant = rng.permutation(X[classes == "benign"]), rng.permutation(X[classes != "benign"])
    order = rng.permutation(208)
    test = np.vstack([benign[249:], malignant[:100]])[order]
    return benign[:150], benign[150:249], test, order < 108
