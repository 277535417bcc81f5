"""The data that the library's benchmarks run on, and the common measure of a solution's quality."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.feature_extraction.image import extract_patches_2d
from sklearn.preprocessing import StandardScaler

from svddlib import datasets
from svddlib.compute import Floats
from svddlib.kernels import Radial


def rows(kind: str, n: int, d: int, seed: int = 0) -> Floats:
    """Synthetic ("banana", "normal", "clusters") or real ("digits", "gravel", "breast_cancer") rows."""
    rng = np.random.default_rng(seed)
    if kind == "banana":
        return datasets.banana(n, random_state=seed)
    if kind == "normal":
        return rng.normal(size=(n, d))
    if kind == "clusters":
        centres = np.random.default_rng(0).normal(scale=3, size=(8, d))
        return centres[rng.integers(8, size=n)] + rng.standard_t(5, size=(n, d))
    if kind == "gravel":
        side = round(d**0.5)
        patches = extract_patches_2d(datasets.texture(kind), (side, side), max_patches=n, random_state=seed)
        return patches.reshape(n, d)
    if kind == "digits":
        X = PCA(d, random_state=0).fit_transform(datasets.digits()[0])
    else:
        X = StandardScaler().fit_transform(datasets.load(kind)[0])
    return X[rng.choice(len(X), n, replace=False)]


def objective(support: Floats, alpha: Floats, s: float) -> float:
    """The Gaussian dual objective of any α, scaled to sum to 1."""
    alpha = alpha / alpha.sum()
    return float(alpha @ Radial(s).weighted_distance(support, support, alpha) / 2)
