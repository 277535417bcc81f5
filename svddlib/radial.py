"""The compiled loops behind the kernels that depend on ‖x − y‖ alone.

Each takes a block of inner products, fresh from a matrix product, and finishes it while it is in cache.
"""

import math

import numpy as np

from svddlib.compute import LEAST, Floats, compiled, compiled_as_written

# Below this share of ‖x‖², the formula ‖x‖² − 2x·y + ‖y‖² has lost five digits.
_CANCELLATION = 1e-5
_ROUNDER = 1.5 * 2.0**52 + 1023  # Adding it leaves the nearest integer, plus 1023, in the low bits.
_LN2 = math.log(2.0)
_TAYLOR = tuple(1.0 / math.factorial(k) for k in range(2, 14))


@compiled_as_written
def decay(t: float) -> float:
    """Return exp(−t) − 1 for t ≥ 0, to rounding error. Unlike `math.expm1`, it can be vectorised."""
    x = -t if t < 40.0 else -40.0
    shifted = x * (1.0 / _LN2) + _ROUNDER
    r = x - (shifted - _ROUNDER) * _LN2  # x = k·ln 2 + r, with |r| ≤ ½ ln 2
    power = np.int64(np.float64(shifted).view(np.int64) << 52).view(np.float64)  # 2^k
    c, r2 = _TAYLOR, r * r
    r4 = r2 * r2
    low = (c[0] + c[1] * r) + (c[2] + c[3] * r) * r2
    middle = (c[4] + c[5] * r) + (c[6] + c[7] * r) * r2
    high = (c[8] + c[9] * r) + (c[10] + c[11] * r) * r2
    return power * (r + r2 * (low + r4 * (middle + r4 * high))) + (power - 1.0)


@compiled
def _finish_row(row: Floats, a: Floats, B: Floats, norms: Floats) -> float:
    """Turn the products a·bⱼ into ‖a − bⱼ‖², in place, and return the least."""
    own = 0.0
    for k in range(len(a)):
        own += a[k] * a[k]
    bits = -LEAST  # Positive floats sort as their bits do, and a negative one is recomputed anyway.
    for j in range(len(row)):
        row[j] = own + norms[j] - 2.0 * row[j]
        bits = min(bits, np.float64(row[j]).view(np.int64))
    least = np.int64(bits).view(np.float64)
    if least > _CANCELLATION * own:
        return least
    least = _CANCELLATION * own
    for j in range(len(row)):
        if row[j] <= _CANCELLATION * own:
            squared = 0.0
            for k in range(len(a)):
                squared += (a[k] - B[j, k]) ** 2
            row[j] = squared
            least = min(least, squared)
    return least


@compiled
def products_to_squared(block: Floats, A: Floats, B: Floats, norms: Floats) -> None:
    """Turn A·Bᵀ into squared distances, in place. `norms` holds the ‖bⱼ‖²."""
    for i in range(len(A)):
        _finish_row(block[i], A[i], B, norms)


@compiled
def squared_to_feature(block: Floats, rate: float, root: bool) -> None:
    """Turn squared distances r into D = 2 − 2·exp(−rate·r), in place. With `root`, √r is used for r."""
    for i in range(len(block)):
        row = block[i]
        if root:
            for j in range(len(row)):
                row[j] = math.sqrt(row[j])
        for j in range(len(row)):
            row[j] = -2.0 * decay(rate * row[j])


@compiled
def products_to_sums(
    block: Floats, A: Floats, B: Floats, norms: Floats, weights: Floats, rate: float, root: bool, log: bool
) -> Floats:
    """Return Σⱼ wⱼ D(aᵢ, bⱼ) for each row or, with `log` and weights that sum to 1, log Σⱼ wⱼ K(aᵢ, bⱼ)."""
    sums = np.empty(len(A))
    for i in range(len(A)):
        row = block[i]
        least = _finish_row(row, A[i], B, norms)
        if root:
            least = math.sqrt(least)
            for j in range(len(row)):
                row[j] = math.sqrt(row[j])
        # Taking out the nearest point's kernel value keeps the logarithm finite however far aᵢ lies.
        nearest = least if log else 0.0
        total = 0.0
        for j in range(len(row)):
            total += weights[j] * decay(rate * (row[j] - nearest))
        sums[i] = math.log1p(max(total, 2e-16 - 1.0)) - rate * nearest if log else -2.0 * total
    return sums
