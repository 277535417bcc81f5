"""A Cholesky factor M = UᵀU that gains or loses a variable in O(k²). It fills the top-left k × k of U."""

import math

import numpy as np

from svddlib.compute import Floats, compiled

# Unsigned indices spare each access a test for negative ones, which would stop the loops from vectorising.
_u = np.uintp


@compiled
def solve_lower(U: Floats, k: int, b: Floats) -> None:
    """Overwrite b with U⁻ᵀb."""
    for i in range(k):
        value = b[i] / U[i, i]
        b[i] = value
        for j in range(_u(i + 1), _u(k)):
            b[j] -= value * U[i, j]


@compiled
def solve_upper(U: Floats, k: int, b: Floats) -> None:
    """Overwrite b with U⁻¹b."""
    for i in range(k - 1, -1, -1):
        known = 0.0
        for j in range(_u(i + 1), _u(k)):
            known += U[i, j] * b[j]
        b[i] = (b[i] - known) / U[i, i]


@compiled
def append(U: Floats, k: int, column: Floats, least_pivot: float) -> bool:
    """Add a variable, given M's new column of length k + 1. Refuse it if M would be singular."""
    solve_lower(U, k, column)
    pivot = column[k]
    for i in range(k):
        pivot -= column[i] * column[i]
        U[i, k] = column[i]
    U[k, k] = math.sqrt(max(pivot, 0.0))
    return pivot > least_pivot


@compiled
def remove(U: Floats, k: int, position: int, spill: Floats) -> None:
    """Drop a variable: close up its column, and rotate its row into those below. `spill` is scratch."""
    for i in range(position + 1):
        for j in range(_u(position), _u(k - 1)):
            spill[j] = U[i, j + _u(1)]
        for j in range(_u(position), _u(k - 1)):
            U[i, j] = spill[j]
    for i in range(position, k - 1):
        below = U[i + 1, i + 1]
        length = math.sqrt(below * below + spill[i] * spill[i])
        cos, sin = below / length, spill[i] / length
        for j in range(_u(i), _u(k - 1)):
            below, spilt = U[i + 1, j + _u(1)], spill[j]
            U[i, j] = cos * below + sin * spilt
            spill[j] = cos * spilt - sin * below
