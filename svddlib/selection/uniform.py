"""Λ: weigh the rejected targets against the accepted volume."""

import pandas as pd
from numpy.typing import ArrayLike

from svddlib.checks import check_number
from svddlib.compute import Floats
from svddlib.sampling import enclosing_ball, sample_ball
from svddlib.selection.criterion import Criterion, refined
from svddlib.selection.grids import widths_for
from svddlib.selection.sweep import Sweep

NUS = (0.0, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5)
MAX_NUMBERS = 100_000_000  # Outliers × dimensions; they take 800 MB.


class Uniform(Criterion):
    """Tax and Duin's (2001) method: minimise Λ = λ·#SV/N + (1 − λ)·f_O+ over both s and ν.

    f_O+, the column `outliers_accepted`, is the accepted share of points drawn uniformly from the smallest
    ball around the rows. Every candidate meets the same draws. A share of 0 means only that the volume is
    too small to count; `log_volume_fraction` measures it. The wanted false-alarm rate plays no part.

    Parameters
    ----------
    lam : float in [0, 1]
        λ. The larger, the fewer targets are rejected.
    n_outliers : int
    ball_scale : float
        Widens the ball. The paper uses 1, and its authors' toolbox 1.1.
    s, C, nu : numbers, optional
        The grid, as for `Criterion`.
    refine : int
        How many finer grids follow, each around the best so far. Λ is a step function, with no gradient.
    """

    def __init__(
        self,
        *,
        lam: float = 0.5,
        n_outliers: int = 10_000,
        ball_scale: float = 1.0,
        s: ArrayLike | None = None,
        C: ArrayLike | None = None,
        nu: ArrayLike | None = None,
        refine: int = 1,
    ) -> None:
        super().__init__(s=s, C=C, nu=nu)
        self.lam = lam
        self.n_outliers = n_outliers
        self.ball_scale = ball_scale
        self.refine = refine

    def outliers(self, X: Floats, seed: int = 0) -> Floats:
        """Return the artificial outliers that a search with this seed uses."""
        center, radius = enclosing_ball(X)
        n = int(check_number("n_outliers", self.n_outliers, 1, MAX_NUMBERS // len(center), whole=True))
        scale = check_number("ball_scale", self.ball_scale, 0, ends="()")
        return sample_ball(n, len(center), center, scale * radius, seed)

    def default_widths(self, X: Floats, rate: float) -> Floats:
        # Where this many rows are support vectors, Λ's first term alone is most of a rigid sphere's Λ.
        return widths_for(X, step=0.25, most_support=min(0.9, 0.6 * (1 - self.lam) / max(self.lam, 0.01)))

    def default_axis(self, X: Floats, rate: float) -> dict[str, ArrayLike | None]:
        return {"nu": NUS}

    def search(self, X: Floats, rate: float, seed: int = 0, progress: bool = True) -> pd.DataFrame:
        lam = check_number("lam (λ)", self.lam, 0, 1)
        outliers = self.outliers(X, seed)

        def judge(grid: Sweep) -> pd.DataFrame:
            accepted = grid.accepted_fraction(outliers)
            loss = lam * grid.n_support / len(grid.X) + (1 - lam) * accepted
            return grid.to_frame(outliers_accepted=accepted, loss=loss)

        return refined(self.sweep(X, rate, progress), judge, self.refine)
