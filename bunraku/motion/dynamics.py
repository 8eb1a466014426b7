"""Measure a curve's speed, acceleration and jerk, and bring it within a limit."""

import numpy as np

from bunraku.motion.curves import blur
from bunraku.motion.limits import Limit, in_steps
from bunraku.motion.pose import ONE, Floats

_SIGMAS = (0.6, 1, 1.5, 2, 3, 4, 6, 9, 13, 20)


def excess(curve: Floats, limit: Limit) -> tuple[float, float, float]:
    """The peak speed, acceleration and jerk, each as a multiple of its limit."""
    steps = np.rint(curve * ONE)

    def ratio(most: float | None, order: int) -> float:
        if most is None:
            return 0.0
        return float(np.abs(np.diff(steps, order)).max(initial=0)) / in_steps(most, order)

    return ratio(limit.speed, 1), ratio(limit.acceleration, 2), ratio(limit.jerk, 3)


def calmed(curve: Floats, limit: Limit) -> Floats:
    """Smooth as little as will do, which keeps the timing. Shrink only if that is not enough."""
    for sigma in _SIGMAS:
        smooth = blur(curve, sigma)
        if (worst := max(excess(smooth, limit))) <= 1:
            return smooth
    return np.asarray(smooth[0] + (smooth - smooth[0]) * 0.95 / worst)
