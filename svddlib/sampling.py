"""Artificial outliers: uniform points in a ball or a box, and the ball to draw them from."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtr

Seed = int | np.random.Generator | None


def generator(random_state: Seed) -> np.random.Generator:
    """The random numbers for artificial outliers. A seed gives another stream than `default_rng(seed)`.

    Simulated data often comes from that very stream, and outliers drawn from it too would point in exactly
    the directions of the training rows.
    """
    if isinstance(random_state, int | np.integer):
        return np.random.default_rng(np.random.SeedSequence(int(random_state), spawn_key=(2001,)))
    return np.random.default_rng(random_state)


def _check_shape(n: int, d: int) -> None:
    for name, value, least in (("n, the number of points,", n, 0), ("d, the dimension,", d, 1)):
        if not isinstance(value, int | np.integer) or value < least:
            raise ValueError(f"{name} must be a whole number, at least {least}; got {value!r}.")


def _point(name: str, value: ArrayLike, d: int) -> NDArray[np.float64]:
    point = np.asarray(value, dtype=np.float64)
    if point.shape not in ((), (d,)):
        raise ValueError(f"{name} must be one number or {d}, one a dimension; its shape is {point.shape}.")
    if not np.isfinite(point).all():
        raise ValueError(f"{name} contains NaN or infinity; give finite numbers.")
    return point


def sample_ball(
    n: int, d: int, center: ArrayLike = 0.0, radius: float = 1.0, random_state: Seed = 0
) -> NDArray[np.float64]:
    """`n` points drawn uniformly from a `d`-dimensional ball, one a row (Tax and Duin 2001).

    A Gaussian vector x has a uniform direction, and u = F(‖x‖²) is uniform on [0, 1] when F is the χ²
    distribution function with d degrees of freedom. The ball of radius r holds a share r^d of the volume,
    so x is moved to radius u^(1/d). The paper prints 2/d, which crowds the centre.

    Parameters
    ----------
    n, d : int
        The number of points and of dimensions.
    center : float or array of shape (d,)
    radius : float
    random_state : int, numpy.random.Generator or None
        None draws new points at every call.

    Examples
    --------
    >>> Z = sample_ball(100_000, 3, center=[1, 2, 3], radius=2.0)
    >>> distance = np.linalg.norm(Z - [1, 2, 3], axis=1)
    >>> print(distance.max() <= 2, round(1 / np.mean(distance < 1)))  # half the radius, 1/8 of the points
    True 8
    """
    _check_shape(n, d)
    center = _point("center", center, d)
    if np.ndim(radius) != 0 or not 0 <= radius < np.inf:
        raise ValueError(f"radius must be one finite number, 0 or more; got {radius!r}.")
    Z = generator(random_state).standard_normal((n, d))
    squared_norm = np.einsum("ij,ij->i", Z, Z)
    u = chdtr(d, squared_norm)
    Z *= (radius * u ** (1 / d) / np.sqrt(squared_norm))[:, None]
    Z += center
    return Z


def sample_box(
    n: int, d: int, low: ArrayLike = -1.0, high: ArrayLike = 1.0, random_state: Seed = 0
) -> NDArray[np.float64]:
    """`n` points drawn uniformly from the `d`-dimensional box with corners `low` and `high`.

    The default box just holds the default ball of `sample_ball`. For the box around a data set, pass
    `X.min(axis=0)` and `X.max(axis=0)`.

    >>> Z = sample_box(1000, 2, low=[0, 10], high=[1, 30])
    >>> Z.min(axis=0).round().tolist(), Z.max(axis=0).round().tolist()
    ([0.0, 10.0], [1.0, 30.0])
    """
    _check_shape(n, d)
    low, high = _point("low", low, d), _point("high", high, d)
    if (low > high).any():
        raise ValueError("low exceeds high in some dimension; give the lower corner first.")
    Z = generator(random_state).random((n, d))
    Z *= high - low
    Z += low
    return Z


def enclosing_ball(X: ArrayLike) -> tuple[NDArray[np.float64], float]:
    """The centre and radius of the smallest ball around the rows of `X`: the linear, hard-margin SVDD.

    >>> center, radius = enclosing_ball([[0.0], [1.0], [4.0]])
    >>> center.round(6).tolist(), round(radius, 6)
    ([2.0], 2.0)
    """
    from svddlib.model import SVDD  # here, so that sampling alone does not load scikit-learn and numba

    alpha = SVDD(kernel="linear", nu=0.0).fit(X).alpha_
    X = np.asarray(X, dtype=np.float64)
    # Measuring from a row keeps Σαᵢxᵢ exact far from the origin, and for identical rows.
    center = X[0] + alpha @ (X - X[0])
    # The farthest row sets the radius, so every row is inside whatever the solver's rounding.
    return center, float(np.linalg.norm(X - center, axis=1).max())
