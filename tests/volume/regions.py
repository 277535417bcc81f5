"""Regions whose share of the unit ball is known exactly. Each gives its score and log10 of that share."""

from types import SimpleNamespace

import numpy as np
from scipy.special import betainc, gammaln, logsumexp
from scipy.stats import ortho_group

from svddlib import SVDD, log_volume_fraction
from svddlib.datasets import banana


def squared_norm(Z):
    return np.einsum("ij,ij->i", Z, Z)


def diagonal(d):
    return np.full(d, d**-0.5)


def off_centre_ball(d, log10):
    r = 10 ** (log10 / d)
    return lambda Z: r**2 - squared_norm(Z - (1 - r) * diagonal(d)), log10


def tilted_ellipsoid(d, log10):
    stretch = ortho_group.rvs(d, random_state=0) / 10 ** (log10 / d * np.linspace(0, 2, d))
    return lambda Z: 1 - squared_norm(Z @ stretch), log10


def cap(d, height):
    return lambda Z: Z @ diagonal(d) - height, np.log10(betainc((d + 1) / 2, 0.5, 1 - height**2) / 2)


def cube(d, half_side):
    log = d * np.log(2 * half_side) - d / 2 * np.log(np.pi) + gammaln(d / 2 + 1)
    return lambda Z: half_side - np.abs(Z).max(axis=1), log / np.log(10)


def two_balls(d, r):
    def score(Z):
        return r**2 - np.minimum(squared_norm(Z - diagonal(d) / 2), squared_norm(Z + diagonal(d) / 2))

    return score, np.log10(2 * r**d)


def thin_shell(d, thickness):
    def score(Z):
        return thickness / 2 - np.abs(np.sqrt(squared_norm(Z)) - 0.5)

    return score, np.log10((0.5 + thickness / 2) ** d - (0.5 - thickness / 2) ** d)


def fitted_banana(d, s):
    """A Gaussian SVDD of rows that lie in a plane. Above each point of the plane it accepts a ball."""
    X = banana(100) / 10
    flat, step = SVDD(s=s, nu=0.1).fit(X), 0.004
    plane = np.stack(np.meshgrid(*[np.arange(-1, 1, step)] * 2), axis=-1).reshape(-1, 2)
    # A height h above the plane multiplies every kernel value by exp(-h²/s²).
    height = np.minimum(s**2 * flat.decision_function(plane), 1 - squared_norm(plane))
    log = logsumexp((d - 2) / 2 * np.log(height[height > 0])) + np.log(step**2 * d / (2 * np.pi))
    tilt = ortho_group.rvs(d, random_state=0)[:2]
    return SVDD(s=s, nu=0.1).fit(X @ tilt).decision_function, log / np.log(10)


def estimate(score, d, **options):
    return log_volume_fraction(SimpleNamespace(decision_function=score), np.zeros(d), 1.0, **options)
