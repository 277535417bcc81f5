"""A random walk that keeps points uniform on {score ≥ level} within the unit ball.

In many dimensions almost all of a region lies in a thin skin, and a straight step of any useful length
leaves it. So a step here is a turn about a centre, at a fixed distance from it, and a small change of that
distance. Points are held as (runs, walkers, d) arrays; runs never exchange points.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Score = Callable[[Array], Array]

# Above this dimension a few hundred walkers cannot estimate a covariance matrix, only its diagonal.
_MAX_CORRELATED = 100


def _squared_norm(x: Array) -> Array:
    return np.einsum("...i,...i->...", x, x)[..., None]


def _agreed(estimates: Array) -> Array:
    """The mean of the runs' estimates, shrunk towards zero by the share of it that is noise."""
    mean = estimates.mean(axis=0)
    noise, total = estimates.var(axis=0, ddof=1).sum() / len(estimates), np.sum(mean**2)
    return mean * (1 - noise / total) if noise < total else np.zeros_like(mean)


@dataclass(frozen=True)
class Shape:
    """An ellipsoid to turn on. A poor one slows the walk down, but leaves its points uniform."""

    center: Array | float = 0.0
    scale: Array | float = 1.0
    # A square root of the correlation matrix, and its inverse.
    root: tuple[Array, Array] | None = None

    @classmethod
    def around(cls, x: Array) -> "Shape":
        means = x.mean(axis=1)
        x = x - means[:, None]
        spread = np.sqrt(np.einsum("rwi,rwi->ri", x, x)) + 1e-100
        log_spread = np.log(spread)
        scale = np.exp(_agreed(log_spread - log_spread.mean(axis=1, keepdims=True)))
        d = x.shape[-1]
        if d > _MAX_CORRELATED:
            return cls(_agreed(means), scale)
        x /= spread[:, None]
        values, vectors = np.linalg.eigh(np.eye(d) + _agreed(x.mT @ x - np.eye(d)))
        lengths = np.sqrt(np.maximum(values, 1e-14))
        return cls(_agreed(means), scale, ((vectors * lengths).T, vectors / lengths))

    def turn(self, offsets: Array, angle: Array | float, noise: Array) -> Array:
        """Offsets from the centre, turned by about `angle` with Gaussian noise. The reverse is as likely."""
        y = offsets / self.scale
        if self.root:
            y = y @ self.root[1]
        squared_radius = _squared_norm(y)
        y += angle * np.sqrt(squared_radius / y.shape[-1]) * noise
        y *= np.sqrt(squared_radius / np.maximum(_squared_norm(y), 1e-300))  # A walker may sit on the centre.
        if self.root:
            y = y @ self.root[0]
        y *= self.scale
        return y


class Walk:
    """Four kinds of Metropolis step, each with a length that adapts to how often it is accepted."""

    # In and out along a ray; round the region; round the ball, whose rim may cut the region; and round the
    # region in a few coordinates only, which suits flat sides. Each has the acceptance rate that it aims at.
    _KINDS = {"ray": 0.6, "region": 0.35, "ball": 0.35, "few": 0.35}

    def __init__(self, score: Score, rng: np.random.Generator) -> None:
        self.score, self.rng = score, rng
        self.lengths = dict.fromkeys(self._KINDS, 0.5)
        self._stock = np.empty(0)

    def _noise(self, like: Array) -> Array:
        """Gaussian numbers, as a random window on a stock of them: drawing new ones would double the time."""
        if len(self._stock) < 8 * like.size:
            half = self.rng.standard_normal(4 * like.size)
            self._stock = np.concatenate([half, -half])
        start = self.rng.integers(len(self._stock) - like.size)
        return self._stock[start : start + like.size].reshape(like.shape)

    def _propose(self, kind: str, x: Array, shape: Shape) -> Array:
        d, rng = x.shape[-1], self.rng
        length = self.lengths[kind] * np.exp(0.5 * rng.standard_normal((*x.shape[:-1], 1)))
        shape = Shape() if kind == "ball" else shape
        z = x - shape.center
        if kind == "few":
            few = rng.permutation(d)[: 2 + int(d * min(0.125, self.lengths[kind] ** 2))]
            part, scale = z[..., few], np.broadcast_to(shape.scale, d)[few]
            z[..., few] = Shape(scale=scale).turn(part, 1.0, self._noise(part))
        elif kind != "ray":
            z = shape.turn(z, length, self._noise(z))
        if kind != "ray":
            length = np.minimum(1, length * np.sqrt(d))
        # Volume grows as radius^d, so Metropolis keeps a change g of d·ln(radius) with chance min(1, e^g).
        growth = length * rng.standard_normal(length.shape)
        growth *= growth > -rng.exponential(size=length.shape)
        z *= np.exp(growth / d)
        z += shape.center
        return z

    def step(self, x: Array, scores: Array, levels: Array, shape: Shape) -> None:
        """Try one step of each kind, moving the points `x` and updating their `scores` in place."""
        for kind, wanted in self._KINDS.items():
            z = self._propose(kind, x, shape)
            accepted = _squared_norm(z)[..., 0] <= 1
            new_scores = np.full(scores.shape, -np.inf)
            if accepted.any():
                new_scores[accepted] = self.score(z[accepted])
            accepted &= new_scores >= levels[:, None]
            np.copyto(x, z, where=accepted[..., None])
            np.copyto(scores, new_scores, where=accepted)
            self.lengths[kind] = min(1.5, self.lengths[kind] * np.exp(accepted.mean() - wanted))
