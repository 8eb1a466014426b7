"""Arithmetic on rows of frames that arrive in pieces."""

import numpy as np

from bunraku.motion.pose import Floats

# BLAS wakes a thread on every core for a larger product, which costs more than it saves.
_MOST_MULTIPLICATIONS = 200_000


class Context:
    """Puts the rows that came before in front of each piece, so a filter sees no seam."""

    def __init__(self, behind: int, ahead: int) -> None:
        self._behind = behind
        self._span = behind + ahead
        self._kept: Floats | None = None

    def around(self, rows: Floats) -> tuple[Floats, int]:
        """The rows with their context, and how many of them now have all of theirs."""
        if self._kept is None:
            if not len(rows):
                return rows, 0
            self._kept = np.repeat(rows[:1], self._behind, 0)
        joined = np.concatenate([self._kept, rows])
        ready = max(len(joined) - self._span, 0)
        self._kept = joined[ready:].copy()
        return joined, ready


def product(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, in slices small enough to stay on the calling thread."""
    step = max(_MOST_MULTIPLICATIONS // matrix.size, 1)
    result = np.empty((len(rows), matrix.shape[1]))
    for start in range(0, len(rows), step):
        np.matmul(rows[start : start + step], matrix, out=result[start : start + step])
    return result
