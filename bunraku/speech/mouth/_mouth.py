"""What lip-sync takes and gives."""

from collections.abc import Sequence

import numpy as np
from attrs import cmp_using, field, frozen

from bunraku.motion.pose import Floats

_SAME_VALUES = cmp_using(eq=np.array_equal)


@frozen
class WordSpan:
    """When `text[start:end]` is said. Each Chinese character counts as a word."""

    start: int
    end: int
    start_s: float
    end_s: float


@frozen
class Mouth:
    """One value a tick, with tick i centred at i / 60 s.

    `opening` runs from 0 to 1, and `shape` from -1 (rounded) to 1 (spread). `vowels` divides the
    opening among a, i, u, e and o. `words` is empty unless a text was aligned with the sound.
    """

    opening: Floats = field(eq=_SAME_VALUES)
    shape: Floats = field(eq=_SAME_VALUES)
    vowels: Floats = field(eq=_SAME_VALUES)
    words: tuple[WordSpan, ...] = ()

    @staticmethod
    def join(pieces: Sequence["Mouth"]) -> "Mouth":
        """The ticks of a stream's pieces, end to end."""
        return Mouth(
            np.concatenate([np.zeros(0), *(piece.opening for piece in pieces)]),
            np.concatenate([np.zeros(0), *(piece.shape for piece in pieces)]),
            np.concatenate([np.zeros((0, 5)), *(piece.vowels for piece in pieces)]),
        )
