"""The workbook's data sets. `data/README.md` gives the source and licence of each."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svddlib.paths import DATA

TABLES = ("iris", "wine", "sonar", "breast_cancer", "breast_cancer_original")
TEXTURES = ("brick", "grass", "gravel")

_FILES = {
    **{name: f"{name}.csv" for name in (*TABLES, "plant")},
    **{name: f"{name}.png" for name in TEXTURES},
    "digits": "digits.npz",
}


def _known(name: str, names: Collection[str], kind: str) -> str:
    """The stored spelling of `name`: "Breast Cancer" and "breast-cancer" are both "breast_cancer"."""
    key = "_".join(str(name).lower().replace("-", " ").split())
    if key not in names:
        raise ValueError(f"Unknown {kind} {name!r}. Choose one of: {', '.join(names)}.")
    return key


def path(name: str) -> Path:
    """The file that holds a table, a texture, "digits" or "plant".

    >>> path("plant").name
    'plant.csv'
    """
    return DATA / _FILES[_known(name, _FILES, "data set")]


def _spine(along: NDArray[np.float64]) -> NDArray[np.float64]:
    """The points of the banana's arc at shares `along` of its length."""
    first, last = np.pi / 8, 11 * np.pi / 8
    theta = first + (last - first) * along
    return 5 * np.column_stack([np.sin(theta), np.cos(theta)])


def banana(
    n: int = 100, *, remote: bool = False, random_state: int | np.random.Generator | None = 0
) -> NDArray[np.float64]:
    """`n` points 5 (sin θ, cos θ) + N(0, I), with θ uniform on [π/8, 11π/8].

    With `remote`, Tax and Duin's stray point (10, 0) follows as one more row.

    >>> banana(50).shape, banana(50, remote=True)[-1].tolist()
    ((50, 2), [10.0, 0.0])
    """
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(f"The number of points must be a whole number, at least 1; got {n!r}.")
    rng = np.random.default_rng(random_state)
    along = rng.random(n)
    X = _spine(along) + rng.standard_normal((n, 2))
    return np.vstack([X, [10.0, 0.0]]) if remote else X


def banana_density(Z: ArrayLike) -> NDArray[np.float64]:
    """The probability density of `banana` at each row of Z: the mean of Gaussians along its arc.

    >>> banana_density([[0, -5], [0, 0]]).round(3)
    array([0.02, 0.  ])
    """
    x, y = np.asarray(Z, dtype=np.float64).T
    spine = _spine((np.arange(100) + 0.5) / 100)
    bumps = (np.exp(-((x - a) ** 2 + (y - b) ** 2) / 2) for a, b in spine)
    return sum(bumps, np.zeros_like(x)) / (2 * np.pi * len(spine))


def load(name: str) -> tuple[NDArray[np.float64], NDArray[np.str_]]:
    """The unscaled features and the class names of one of `TABLES`.

    Only complete rows are returned, which leaves out 16 of the 699 in "breast_cancer_original".
    The file at `path(name)` has every row, and the column names.

    >>> X, y = load("sonar")
    >>> X.shape, int((y == "M").sum())
    ((208, 60), 111)
    """
    import pandas as pd

    table = pd.read_csv(path(_known(name, TABLES, "data set"))).dropna()
    labels = np.array(table.pop("class").tolist())
    return np.array(table, dtype=np.float64, order="C"), labels


def digits() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """5,000 MNIST digits, 500 a class, and their labels.

    A row is a 28 × 28 image laid out line by line, from 0 (paper) to 1 (ink).

    >>> X, y = digits()
    >>> X.shape, int((y == 3).sum())
    ((5000, 784), 500)
    """
    with np.load(path("digits")) as stored:
        return stored["images"].reshape(-1, 28 * 28) / 255, stored["labels"].astype(np.int64)


def texture(name: str) -> NDArray[np.float64]:
    """One of `TEXTURES`, as grey levels from 0 (black) to 1 (white).

    >>> texture("brick").shape
    (512, 512)
    """
    from PIL import Image

    with Image.open(path(_known(name, TEXTURES, "texture"))) as image:
        return np.asarray(image) / 255
