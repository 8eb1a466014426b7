"""Easing in fixed point. Progress and weights run from 0 to `UNIT`."""

import numpy as np

from bunraku.motion.pose import Steps

UNIT = 1 << 15


def progress(elapsed: Steps, ticks: int | Steps) -> Steps:
    return np.minimum(np.maximum(elapsed, 0), ticks) * UNIT // ticks


def weigh(values: Steps | int, weights: Steps) -> Steps:
    return (values * weights + UNIT // 2) // UNIT


def ease(s: Steps) -> Steps:
    """From 0 to 1 with no speed at either end."""
    return s * s * (3 * UNIT - 2 * s) // UNIT**2


def ease_softly(s: Steps) -> Steps:
    """From 0 to 1 with no speed and no acceleration at either end."""
    return (s**3 // UNIT) * (10 * UNIT**2 - 15 * UNIT * s + 6 * s * s >> 4) // (UNIT**3 >> 4)


def coast(s: Steps) -> Steps:
    """Leaves 0 with slope 1, turns, and comes softly to rest at 0 again."""
    return ((UNIT - s) ** 3 // UNIT) * (s * (UNIT + 3 * s) >> 4) // (UNIT**3 >> 4)
