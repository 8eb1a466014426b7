"""How open a mouth is, from the energy between 700 and 2,500 Hz.

Loudness alone leaves the lips open on "m", whose hum is loud but lies below that band.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bunraku.motion.curves import blur
from bunraku.motion.pose import Floats
from bunraku.motion.ticks import TICKS_PER_SECOND
from bunraku.speech.sound import Sound

_HOPS_A_TICK = 2
_WINDOW_S = 0.025
_BLUR_S = 0.012
# Speech 40 dB too quiet lies above this, and the dither of a silent 16-bit file below it.
_FAINTEST = 5e-5
_SHUT_BELOW = 0.15
_WIDEST = 0.92


def band_energy(sound: Sound) -> Floats:
    """A value a tick, near 1 on the sound's loud vowels however loud it was recorded."""
    hops_a_second = _HOPS_A_TICK * TICKS_PER_SECOND
    ticks = max(int(np.ceil(sound.seconds * TICKS_PER_SECOND)), 1)
    width = round(_WINDOW_S * sound.rate)
    size = 1 << (width - 1).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / sound.rate)
    in_band = (hertz >= 700) & (hertz <= 2500)
    windows = sliding_window_view(np.pad(sound.samples, (width // 2, 2 * width)), width)
    starts = np.arange(ticks * _HOPS_A_TICK) * sound.rate // hops_a_second
    taper = np.hanning(width) / np.sqrt(width * size)
    amplitude = np.concatenate(
        [
            np.linalg.norm(np.fft.rfft(windows[chunk] * taper, size)[:, in_band], axis=1)
            for chunk in np.array_split(starts, len(starts) // 2048 + 1)
        ]
    )
    # Long silences are left out of the scale, or a short word in a long file would set none.
    audible = amplitude >= 0.01 * np.percentile(amplitude, 99.9)
    loud = np.percentile(amplitude[audible], 95)
    if loud < _FAINTEST:
        return np.zeros(ticks)
    level = blur(np.minimum(amplitude / loud, 1.3) ** 0.7, _BLUR_S * hops_a_second)
    return np.asarray(level[::_HOPS_A_TICK] / np.percentile(level[audible], 97))


def mouth_opening(band: Floats) -> Floats:
    return np.asarray(_WIDEST * np.clip((band - _SHUT_BELOW) / (1 - _SHUT_BELOW), 0, 1))
