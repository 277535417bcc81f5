"""Tax and Duin's texture experiment: describe the patches of a cross, then segment the whole image."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import KFold

from svddlib.checks import check_number, check_rows
from svddlib.compute import Floats, Indices, Mask
from svddlib.experiments.comparison import auc
from svddlib.experiments.parallel import run_all
from svddlib.experiments.texture_images import cross, cross_image
from svddlib.experiments.texture_maps import decision_map, over_patches, patches, training_pixels
from svddlib.model import SVDD, Detector
from svddlib.selection import BoundaryShare, Uniform
from svddlib.selection.tuned import TunedSVDD

IMAGES = (("brick", "gravel"), ("brick", "grass"), ("grass", "gravel"))  # (target, background)
NUS = (0.0, 0.1, 0.2)
SHARES = (0.05, 0.1, 0.25)


def by_hand(X: ArrayLike, nu: float, share: float) -> SVDD:
    """The SVDD with this ν, and the width that puts `share` of the rows on the boundary."""
    return TunedSVDD(method=BoundaryShare(nu=nu, share=share), progress=False).fit(X).best_estimator_


def by_volume(X: ArrayLike, lam: float = 0.5, n_outliers: int = 10_000, seed: int = 0) -> TunedSVDD:
    """The SVDD with the least Λ."""
    return TunedSVDD(method=Uniform(lam=lam, n_outliers=n_outliers), random_state=seed, progress=False).fit(X)


class Mixture(Detector):
    """A mixture of Gaussians, which rejects the rows whose density is below a threshold.

    A few hundred rows cannot fix a covariance in hundreds of dimensions, so `ridge` times the features' mean
    variance is added to each diagonal. The mixture still fits its own rows far better than new ones, so the
    threshold is the `rate` quantile of out-of-fold scores.
    """

    def __init__(
        self, n_components: int = 2, *, rate: float = 0.1, ridge: float = 0.01, seed: int = 0
    ) -> None:
        self.n_components = n_components
        self.rate = rate
        self.ridge = ridge
        self.seed = seed

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit the mixture and its threshold. `y` is ignored."""
        rows = check_rows(X)
        ridge = self.ridge * rows.var(axis=0).mean()

        def fitted(part: Floats) -> GaussianMixture:
            return GaussianMixture(self.n_components, reg_covar=ridge, random_state=self.seed).fit(part)

        folds = KFold(5, shuffle=True, random_state=self.seed).split(rows)
        held_out = np.concatenate([fitted(rows[train]).score_samples(rows[test]) for train, test in folds])
        self.mixture_, self.offset_ = fitted(rows), float(np.quantile(held_out, self.rate))
        return self

    def score_samples(self, X: ArrayLike) -> Floats:
        """Return the logarithm of the density at each row."""
        return self.mixture_.score_samples(X)


class Errors(NamedTuple):
    """The shares of the region rejected and of the rest accepted, and how well the scores rank the two."""

    false_alarms: float
    misses: float
    auc: float

    def __str__(self) -> str:
        return f"false alarms {self.false_alarms:.0%}, misses {self.misses:.0%}, AUC {self.auc:.2f}"


def errors(decision: Floats, region: Mask, trained_on: Indices) -> Errors:
    """Compare a `decision_map` with the truth, on every pixel but the (row, column) pairs trained on.

    >>> decision, region = np.array([[5, 1, -1, 0, -2]]), np.array([[True, True, True, False, False]])
    >>> print(errors(decision, region, trained_on=np.array([(0, 0)])))
    false alarms 50%, misses 50%, AUC 0.75
    """
    tested = np.ones_like(region)
    tested[tuple(trained_on.T)] = False
    scores, outside = decision[tested], ~region[tested]
    if outside.all() or not outside.any():
        raise ValueError("Error rates need pixels that were not trained on, inside the region and outside.")
    false_alarms, misses = np.mean(scores[~outside] < 0), np.mean(scores[outside] >= 0)
    return Errors(float(false_alarms), float(misses), auc(outside, scores))


def principal_components(X: Floats, variance: float) -> PCA:
    """The PCA that keeps this share of the variance of the rows."""
    return PCA(check_number("variance", variance, 0, 1, ends="()"), svd_solver="covariance_eigh").fit(X)


def compare(
    images: Iterable[tuple[str, str]] = IMAGES,
    seeds: Iterable[int] = range(4),
    *,
    n_train: int = 400,
    variance: float = 0.75,
    lam: float = 0.5,
    n_outliers: int = 10_000,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Segment each (target, background) image by every method, on raw patches and after PCA.

    A seed draws the training pixels, the artificial outliers and the mixture's start.

    Returns
    -------
    DataFrame
        One line for each `image`, `seed`, `features` ("raw" or "PCA", of `d` dimensions) and `method`
        ("manual" at each `nu` and `share`, "Λ" or "mixture"), with the `Errors`. An SVDD also has its `s`
        and the shares of its rows that are `support` vectors, on the `boundary` and `rejected`; Λ has
        `outliers_accepted`.
    """
    settings = (n_train, variance, lam, n_outliers)
    jobs = [(*names, seed, *settings) for seed in seeds for names in images]
    name = "Segmenting" if progress else None
    trials = run_all(_trial, jobs, n_jobs=n_jobs, progress=name, threads=True)
    return pd.DataFrame([line for trial in trials for line in trial])


def _trial(
    target: str, background: str, seed: int, n_train: int, variance: float, lam: float, n_outliers: int
) -> list[dict[str, Any]]:
    image, region = cross_image(target, background), cross()
    pixels = training_pixels(region, n_train, seed)
    raw = patches(image, pixels)
    pca = principal_components(raw, variance)
    projected = over_patches(pca.transform, image).reshape(image.size, -1)  # once, for all the detectors

    lines = []
    for features, X in (("raw", raw), ("PCA", pca.transform(raw))):
        trial = {"image": f"{target} on {background}", "seed": seed, "features": features, "d": X.shape[1]}
        for detector, facts in _detectors(X, lam, n_outliers, seed):
            if features == "raw":
                decision = decision_map(detector, image)
            else:
                decision = detector.decision_function(projected).reshape(image.shape)
            lines.append(trial | facts | errors(decision, region, pixels)._asdict())
    return lines


def _detectors(X: Floats, lam: float, n_outliers: int, seed: int) -> list[tuple[Detector, dict[str, Any]]]:
    def described(model: SVDD, **facts: Any) -> tuple[Detector, dict[str, Any]]:
        return model, facts | {
            "s": model.s_,
            "support": len(model.support_) / len(X),
            "boundary": len(model.boundary_) / len(X),
            "rejected": np.mean(model.predict(X) == -1),
        }

    tuned = by_volume(X, lam, n_outliers, seed)
    choice = tuned.search_results_.query("chosen").iloc[0]
    return [
        *(described(by_hand(X, nu, p), method="manual", nu=nu, share=p) for nu in NUS for p in SHARES),
        described(tuned.best_estimator_, method="Λ", **choice[["nu", "outliers_accepted"]]),
        (Mixture(seed=seed).fit(X), {"method": "mixture"}),
    ]
