"""The compiled loops behind the kernels that depend on ‖x − y‖ alone.

Distances come from a matrix product, block by block, and each block is finished while it is in the cache.
"""

import math

import numpy as np

from svddlib.compute import Floats, compiled, compiled_as_written

# Below this share of ‖x‖², the formula ‖x‖² − 2x·y + ‖y‖² has lost five digits.
_CANCELLATION = 1e-5
TILE = 256  # So many points at a time, against half as many, stay in the cache.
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
def products_to_squared(block: Floats, A: Floats, B: Floats, norms: Floats) -> None:
    """Turn A·Bᵀ into squared distances, in place. `norms` holds the ‖bⱼ‖²."""
    for i in range(len(A)):
        own = 0.0
        for k in range(A.shape[1]):
            own += A[i, k] * A[i, k]
        doubtful = 0
        for j in range(len(B)):
            block[i, j] = own + norms[j] - 2.0 * block[i, j]
            doubtful += block[i, j] <= _CANCELLATION * own
        for j in range(len(B)):
            if not doubtful:
                break
            if block[i, j] <= _CANCELLATION * own:
                squared = 0.0
                for k in range(A.shape[1]):
                    squared += (A[i, k] - B[j, k]) ** 2
                block[i, j] = squared
                doubtful -= 1


@compiled
def _take_roots(block: Floats) -> None:
    for i in range(len(block)):
        for j in range(block.shape[1]):
            block[i, j] = math.sqrt(block[i, j])


@compiled
def squared_to_feature(block: Floats, rate: float, root: bool) -> None:
    """Turn squared distances r into D = 2 − 2·exp(−rate·r), in place. With `root`, √r is used for r."""
    if root:
        _take_roots(block)
    for i in range(len(block)):
        for j in range(block.shape[1]):
            block[i, j] = -2.0 * decay(rate * block[i, j])


@compiled
def sums(A: Floats, origin: Floats, B: Floats, weights: Floats, rate: float, root: bool, log: bool) -> Floats:
    """Return Σⱼ wⱼ D(aᵢ − origin, bⱼ) for each row or, with `log` and weights that sum to 1, log Σⱼ wⱼ K."""
    result = np.empty(len(A))
    for start in range(0, len(A), TILE):
        m = min(TILE, len(A) - start)
        tile, norms = np.empty((m, A.shape[1])), np.empty(m)
        for i in range(m):
            norm = 0.0
            for k in range(A.shape[1]):
                tile[i, k] = A[start + i, k] - origin[k]
                norm += tile[i, k] * tile[i, k]
            norms[i] = norm

        # Taking out the nearest point's kernel value keeps the logarithm finite however far aᵢ lies.
        total, nearest, least, weight = np.zeros(m), np.zeros(m), np.empty(m), 0.0
        for first in range(0, len(B), TILE // 2):
            part = B[first : first + TILE // 2]
            block = np.empty((len(part), m))
            np.dot(part, tile.T, block)
            products_to_squared(block, part, tile, norms)
            if root:
                _take_roots(block)
            if log:
                for i in range(m):
                    least[i] = nearest[i] if first else block[0, i]
                for j in range(len(part)):
                    for i in range(m):
                        least[i] = min(least[i], block[j, i])
                for i in range(m):
                    total[i] += (weight + total[i]) * decay(rate * abs(nearest[i] - least[i]))
                    nearest[i] = least[i]
            for j in range(len(part)):
                w = weights[first + j]
                weight += w
                for i in range(m):
                    total[i] += w * decay(rate * (block[j, i] - nearest[i]))
        for i in range(m):
            if log:
                result[start + i] = math.log1p(max(total[i], 2e-16 - 1.0)) - rate * nearest[i]
            else:
                result[start + i] = -2.0 * total[i]
    return result
