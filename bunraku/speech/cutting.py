"""Share one recording among the sentences of its transcript."""

from collections.abc import Sequence

import numpy as np

from bunraku.motion.curves import blur
from bunraku.motion.pose import Floats
from bunraku.speech.syllables import speaking_ticks

_PAUSE_SIGMA_TICKS = 6
# How far a cut may stray from where the syllables put it, to reach a real pause.
_STRAY_TICKS = 70


def cut_ticks(band: Floats, sentences: Sequence[str]) -> list[int]:
    """The tick at which each sentence starts, and last the recording's end."""
    voiced = np.cumsum(blur((band > 0.15).astype(np.float64), 3) + 1e-3)
    quiet_cost = blur(band, _PAUSE_SIGMA_TICKS)
    lengths = [max(speaking_ticks(sentence), 1) for sentence in sentences]
    cuts = [0]
    for index, length in enumerate(lengths[:-1]):
        # Each guess starts from the cut before, so that errors do not add up.
        start = min(cuts[-1], len(band) - 1)
        share = length / sum(lengths[index:])
        guess = np.searchsorted(voiced, voiced[start] + share * (voiced[-1] - voiced[start]))
        ticks = np.arange(start, len(band))
        cost = quiet_cost[ticks] + 0.25 * ((ticks - guess) / _STRAY_TICKS) ** 2
        cost[: (guess - start) // 3] = np.inf
        cut = int(ticks[cost.argmin()])
        if band[cut] < 0.15:
            # The pause goes to the sentence before, less a moment for the gesture to wind up.
            cut = max(cut, cut + int((band[cut:] >= 0.15).argmax()) - 6)
        cuts.append(cut)
    return [*cuts, len(band)]
