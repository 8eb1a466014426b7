"""Small tools for shaping a curve of one value a tick."""

from collections.abc import Sequence

import numpy as np

from bunraku.motion.pose import Floats
from bunraku.motion.ticks import TICKS_PER_SECOND

Key = tuple[float, float]


def pose_to_pose(ms: Floats, keys: Sequence[Key]) -> Floats:
    """Ease from each (time in ms, value) to the next, as an animator keys extremes."""
    times, values = np.array(keys, np.float64).T
    place = np.interp(ms, times, np.arange(len(keys)))
    index = np.minimum(place.astype(int), len(keys) - 2)
    eased = (1 - np.cos(np.pi * (place - index))) / 2
    return np.asarray(values[index] + (values[index + 1] - values[index]) * eased)


def fade(ms: Floats, length_ms: float) -> Floats:
    """From 0 at time 0 to 1 at `length_ms`, with no speed or acceleration at either end."""
    s = np.clip(ms / length_ms, 0, 1)
    return np.asarray(s**3 * (10 - 15 * s + 6 * s * s))


def blur(curve: Floats, sigma: float) -> Floats:
    """A Gaussian blur, `sigma` in samples, holding the first and last values past the ends."""
    reach = int(np.ceil(3 * sigma))
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.convolve(np.pad(curve, reach, "edge"), kernel / kernel.sum(), "valid")


def follow(leader: Floats, hertz: float, half_life_ms: float) -> Floats:
    """What a mass on a damped spring does when `leader` pulls it: it lags, then overshoots."""
    seconds = np.arange(TICKS_PER_SECOND) / TICKS_PER_SECOND
    kernel = np.sin(2 * np.pi * hertz * seconds) * 0.5 ** (seconds * 1000 / half_life_ms)
    return np.convolve(leader, kernel / kernel.sum())[: len(leader)]


def soft_clip(curve: Floats, knee: float, ceiling: float) -> Floats:
    """Unchanged up to ±`knee`, then bending toward ±`ceiling` without a corner."""
    over = np.maximum(np.abs(curve) - knee, 0)
    room = ceiling - knee
    return np.asarray(curve + np.sign(curve) * (room * np.tanh(over / room) - over))
