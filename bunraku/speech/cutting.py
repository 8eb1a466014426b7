"""Share one recording among the sentences of its transcript."""

from collections.abc import Sequence

import numpy as np

from bunraku.motion.curves import blur
from bunraku.motion.pose import Floats
from bunraku.speech.syllables import speaking_ticks

_SHUT = 0.05
_WIND_UP_TICKS = 12
_PAUSE_SIGMA_TICKS = 6
# How far a cut may stray from where the syllables put it, to reach a real pause.
_STRAY_TICKS = 70


def cut_ticks(
    opening: Floats, sentences: Sequence[str], aligned: Sequence[int | None]
) -> list[int]:
    """The tick at which each sentence starts, and last the recording's end.

    `aligned` has the tick of each sentence's first word, where that is known. Otherwise the cut
    goes to a pause near where the syllables put it.
    """
    if len(sentences) == 1:
        return [0, len(opening)]
    is_open = opening > _SHUT
    voiced = np.cumsum(blur(is_open.astype(np.float64), 3) + 1e-3)
    quiet_cost = blur(opening, _PAUSE_SIGMA_TICKS)
    lengths = [max(speaking_ticks(sentence), 1) for sentence in sentences]
    cuts = [0]
    for index, first_word in enumerate(aligned[1:]):
        # Each guess starts from the cut before, so that errors do not add up.
        start = min(cuts[-1], len(opening) - 1)
        if first_word is None:
            share = lengths[index] / sum(lengths[index:])
            guess = np.searchsorted(voiced, voiced[start] + share * (voiced[-1] - voiced[start]))
            ticks = np.arange(start, len(opening))
            cost = quiet_cost[ticks] + 0.25 * ((ticks - guess) / _STRAY_TICKS) ** 2
            cost[: (guess - start) // 3] = np.inf
            pause = int(ticks[cost.argmin()])
            first_word = pause + int(is_open[pause:].argmax())
        # The pause goes to the sentence before, less a moment for the gesture to wind up.
        cut = min(max(first_word, start), len(opening))
        while cut > max(first_word - _WIND_UP_TICKS, start) and not is_open[cut - 1]:
            cut -= 1
        cuts.append(cut)
    return [*cuts, len(opening)]
