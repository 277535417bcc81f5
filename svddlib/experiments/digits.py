"""Tax and Duin's (2001) digits experiment, with MNIST in place of the Concordia digits."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from svddlib import datasets
from svddlib.checks import check_number
from svddlib.compute import Floats, Indices, claim_cores
from svddlib.experiments.parallel import run_all
from svddlib.sampling import enclosing_ball, sample_ball, sample_box
from svddlib.selection import Uniform
from svddlib.selection.tuned import TunedSVDD

N_TRAIN = 400
PCA_SOURCES = ("all", "target")

_digits = cache(datasets.digits)


def _deal(seed: int) -> tuple[Indices, Indices]:
    """The numbers of the training images and of the test images, with a row for each digit."""
    rng = np.random.default_rng(int(check_number("seed", seed, 0, whole=True)))
    shuffled = np.array([rng.permutation(np.flatnonzero(_digits()[1] == digit)) for digit in range(10)])
    return shuffled[:, :N_TRAIN], shuffled[:, N_TRAIN:]


def split(seed: int = 0) -> tuple[Floats, Indices, Floats, Indices]:
    """Return 400 random images of each digit and their labels, then the other 100 of each and theirs."""
    images, labels = _digits()
    train, test = map(np.ravel, _deal(seed))
    return images[train], labels[train], images[test], labels[test]


@lru_cache(maxsize=32)
def _pca(seed: int, variance: float, only: int | None) -> PCA:
    train = _deal(seed)[0]
    with claim_cores():  # On one thread, so that what is cached does not depend on who asked first.
        pca = PCA(variance, svd_solver="covariance_eigh")
        return pca.fit(_digits()[0][train.ravel() if only is None else train[only]])


@dataclass(frozen=True)
class Description:
    """A description of one digit, and how it does on the test images. Make one with `describe`.

    Attributes
    ----------
    digit, seed : int
    pca : PCA
    train : array of shape (400, dimensions)
        The target's training images, after PCA.
    tuned : TunedSVDD
    scores : array of shape (10, 100)
        The `score` of each test image, a row for each digit, in the order of `split`.
    """

    digit: int
    seed: int
    pca: PCA
    train: Floats
    tuned: TunedSVDD
    scores: Floats

    def score(self, images: Floats) -> Floats:
        """Return the decision function for rows of 784 pixels: 0 or more if the image is accepted."""
        return self.tuned.decision_function(self.pca.transform(images))

    def as_seen(self, images: Floats) -> Floats:
        """Return what PCA leaves of each image."""
        return self.pca.inverse_transform(self.pca.transform(images))

    @property
    def accepted(self) -> Floats:
        """The accepted share of the test images of each digit."""
        return np.mean(self.scores >= 0, axis=1)

    def rejected(self) -> Floats:
        """Return the target's test images that are rejected, from the lowest score up."""
        numbers, scores = _deal(self.seed)[1][self.digit], self.scores[self.digit]
        return _digits()[0][numbers[np.argsort(scores)[: np.sum(scores < 0)]]]

    def outliers(self, region: str, n: int) -> Floats:
        """Return `n` uniform points of the "box" or the "ball" around the training rows, as images."""
        X = self.train
        if region == "box":
            Z = sample_box(n, X.shape[1], X.min(axis=0), X.max(axis=0), self.seed)
        elif region == "ball":
            Z = sample_ball(n, X.shape[1], *enclosing_ball(X), self.seed)
        else:
            raise ValueError(f"Unknown region {region!r}. Choose 'box' or 'ball'.")
        return self.pca.inverse_transform(Z)

    def measures(self) -> dict[str, float]:
        """Return this description's line of `experiment`."""
        candidates = self.tuned.search_results_
        choice = candidates[candidates["chosen"]].iloc[0]
        line = {
            "digit": self.digit,
            "seed": self.seed,
            "dimensions": self.train.shape[1],
            "s": choice["s"],
            "nu": choice["nu"],
            "support": choice["n_support"] / N_TRAIN,
            "outliers_accepted": choice["outliers_accepted"],
            "rejected": np.mean(self.scores[self.digit] < 0),
            "others_accepted": np.delete(self.accepted, self.digit).mean(),
        }
        background = _digits()[0][_deal(self.seed)[0][self.digit]].mean(axis=0) < 0.05
        for region in ("box", "ball"):
            made = self.outliers(region, 200)
            line[f"{region}_distance"] = cdist(self.pca.transform(made), self.train).min(axis=1).mean()
            line[f"{region}_background"] = np.sqrt(np.mean(made[:, background] ** 2))
        return line | {f"accepted_{digit}": share for digit, share in enumerate(self.accepted)}


def describe(
    digit: int = 3,
    *,
    variance: float = 0.75,
    lam: float = 0.5,
    pca_on: str = "all",
    n_outliers: int = 100_000,
    seed: int = 0,
) -> Description:
    """Describe 400 images of one digit, with s and ν chosen by Λ, and score the test images.

    The latest descriptions are remembered, so asking again costs nothing.

    Parameters
    ----------
    digit : int from 0 to 9
    variance : float in (0, 1)
        The share of the variance that PCA keeps.
    lam, n_outliers
        As for `Uniform`.
    pca_on : {"all", "target"}
        Whose training images PCA is fitted on.
    seed : int
        Sets the split and the outliers.
    """
    check_number("digit", digit, 0, 9, whole=True)
    check_number("variance", variance, 0, 1, ends="()")
    if pca_on not in PCA_SOURCES:
        raise ValueError(f"pca_on must be 'all' or 'target', not {pca_on!r}.")
    return _describe(digit, variance, lam, pca_on, n_outliers, seed)


@lru_cache(maxsize=128, typed=True)
def _describe(
    digit: int, variance: float, lam: float, pca_on: str, n_outliers: int, seed: int
) -> Description:
    images, (trained, tested) = _digits()[0], _deal(seed)
    pca = _pca(seed, variance, None if pca_on == "all" else digit)
    train = pca.transform(images[trained[digit]])
    criterion = Uniform(lam=lam, n_outliers=n_outliers)
    tuned = TunedSVDD(criterion, random_state=seed, progress=False).fit(train)
    scores = tuned.decision_function(pca.transform(images[tested.ravel()])).reshape(10, -1)
    return Description(digit, seed, pca, train, tuned, scores)


def experiment(
    digits: Iterable[int] = (3,),
    seeds: Iterable[int] = range(10),
    *,
    variance: float = 0.75,
    lam: float = 0.5,
    pca_on: str = "all",
    n_outliers: int = 100_000,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run `describe` for each digit and seed, and return a line for each.

    Returns
    -------
    DataFrame
        `support` is #SV/N, and `outliers_accepted` is f_O+. `rejected` is the rejected share of the target's
        test images, `others_accepted` the accepted share of the other digits', and `accepted_0` to
        `accepted_9` that of each digit's. For 200 outliers from each region, `box_distance` and
        `ball_distance` are the mean distance to the nearest training row; `box_background` and
        `ball_background` are the root mean square of the pixels that hold under 5% of ink in the target's
        mean image.
    """

    def run(digit: int, seed: int) -> dict[str, float]:
        return describe(
            digit, variance=variance, lam=lam, pca_on=pca_on, n_outliers=n_outliers, seed=seed
        ).measures()

    jobs = list(product(digits, seeds))
    if not jobs:
        raise ValueError("There is nothing to run. Give at least one digit and one seed.")
    return pd.DataFrame(
        run_all(run, jobs, n_jobs=n_jobs, progress="Digits" if progress else None, threads=True)
    )
