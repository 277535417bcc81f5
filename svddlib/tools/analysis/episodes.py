"""From alarms on single rows to episodes."""

import numpy as np
from numpy.typing import ArrayLike

MIN_RUN = 3


def find_episodes(
    alarms: ArrayLike, times: ArrayLike | None = None, min_run: int = MIN_RUN
) -> list[tuple[int, int]]:
    """The first and last index of each episode, for rows in time order.

    An episode opens with `min_run` alarms running, and closes with as many quiet rows running, so that a
    flicker neither starts nor splits one. It also closes where the record pauses for over 20 usual steps.

    >>> find_episodes([1, 0, 1, 1, 1, 0, 1, 0, 0, 0, 1, 1])
    [(2, 6)]
    """
    where = np.flatnonzero(alarms)
    spell = np.zeros(np.size(alarms), dtype=int)
    if times is not None and (steps := np.diff(np.asarray(times, dtype=float))).any():
        spell[1:] = np.cumsum(steps > 20 * np.median(steps[steps > 0]))
    cuts = np.flatnonzero((np.diff(where) > min_run) | (np.diff(spell[where]) > 0)) + 1
    episodes = []
    for first, stop in zip([0, *cuts.tolist()], [*cuts.tolist(), len(where)], strict=True):
        if stop - first >= min_run:
            group = where[first:stop]
            opens = np.flatnonzero(group[min_run - 1 :] - group[: len(group) - min_run + 1] == min_run - 1)
            if len(opens):
                episodes.append((int(group[opens[0]]), int(group[-1])))
    return episodes
