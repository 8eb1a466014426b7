"""How fast each channel may move, in normalized units per second, per s² and per s³."""

import math
from collections.abc import Mapping

from attrs import frozen

from bunraku.motion.pose import BODY, BROWS, EYELIDS, GAZE, HEAD, ONE, Channel
from bunraku.motion.ticks import TICKS_PER_SECOND


@frozen
class Limit:
    speed: float
    acceleration: float | None = None
    jerk: float | None = None


# Jerk is the 90th percentile of the peaks in the motions of Live2D's sample models, rounded up:
# see benchmarks/animator_jerk.py. Saccades, blinks and plosives are fast, so only their speed
# is bounded.
DEFAULT_LIMITS: Mapping[Channel, Limit] = {
    **dict.fromkeys(HEAD, Limit(6, 80, 4_000)),
    **dict.fromkeys(BODY, Limit(5, 60, 4_500)),
    **dict.fromkeys((*BROWS, Channel.MOUTH_SMILE), Limit(8, 160, 10_000)),
    **dict.fromkeys((*GAZE, *EYELIDS, Channel.MOUTH_OPEN), Limit(30)),
    **dict.fromkeys((Channel.BREATH, Channel.ENERGY), Limit(4, 40)),
}


def in_steps(limit: float, order: int) -> int:
    """A speed (order 1), acceleration (2) or jerk (3) as whole steps a tick.

    A thousandth is held back, so that the limit also holds for a host that measures it in
    floats, from times rounded to the microsecond.
    """
    return max(1, math.floor(0.999 * limit * ONE / TICKS_PER_SECOND**order))
