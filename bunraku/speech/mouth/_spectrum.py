"""Turns samples into the network's input, frame by frame and whatever the rate or volume."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bunraku.motion.pose import Floats
from bunraku.motion.ticks import TICKS_PER_SECOND
from bunraku.speech.mouth._frames import product

Samples = NDArray[np.floating]

FRAMES_PER_TICK = 2
FRAMES_PER_SECOND = FRAMES_PER_TICK * TICKS_PER_SECOND
BANDS = 32
FEATURES = BANDS + 3

_WINDOW_S = 0.025
_LOWEST_HZ, _HIGHEST_HZ = 80, 7600
# Every rate from 8 kHz up has the bands that loudness is taken from.
_LOUDNESS_BELOW_HZ = 3600
_LOUDEST_SAMPLE = 4.0
_QUIETEST_DB = -100.0
_RANGE_DB = 55.0
_DRIFT_DB_A_FRAME = 5 / FRAMES_PER_SECOND
# Whatever is louder than this is not background, however long it lasts.
_LOUDEST_FLOOR_DB = -35.0
# Codecs put silence before a recording, after which its room noise would pass for a burst.
_LEAD_IN_FRAMES = 10

_MELS = np.linspace(np.log1p(_LOWEST_HZ / 700), np.log1p(_HIGHEST_HZ / 700), BANDS + 2)
BAND_EDGES_HZ: Floats = 700 * np.expm1(_MELS)
_LOUDNESS_BANDS = int(np.sum(BAND_EDGES_HZ[2:] < _LOUDNESS_BELOW_HZ))


class Filterbank:
    """Power in mel bands, with frame i centred at i / 120 s. Nothing is resampled."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._half = max(round(_WINDOW_S * rate / 2), 1)
        self._window = np.hanning(2 * self._half + 1)
        # The smallest length that holds the window and has only small factors, for a quick FFT.
        sizes = (factor << power for factor in (8, 9, 10, 12, 15) for power in range(24))
        self._size = min(size for size in sizes if size >= len(self._window))
        hertz = np.fft.rfftfreq(self._size, 1 / rate)
        hertz = hertz[hertz < _HIGHEST_HZ]
        triangles = [np.interp(hertz, BAND_EDGES_HZ[b : b + 3], [0, 1, 0]) for b in range(BANDS)]
        self._bands = np.stack(triangles, 1) * 2 / (self._size * np.sum(self._window**2))
        self._pending: Floats = np.zeros(self._half)
        self._dropped = 0
        self._frames = 0

    def push(self, samples: Samples) -> Floats:
        clean = np.where(np.isfinite(samples), samples, 0).clip(-_LOUDEST_SAMPLE, _LOUDEST_SAMPLE)
        pending = np.concatenate([self._pending, clean])
        last_start = self._dropped + len(pending) - len(self._window)
        count = max(last_start * FRAMES_PER_SECOND // self._rate + 1, self._frames)
        if count == self._frames:
            self._pending = pending
            return np.zeros((0, BANDS))
        starts = np.arange(self._frames, count + 1) * self._rate // FRAMES_PER_SECOND
        starts -= self._dropped
        frames = sliding_window_view(pending, len(self._window))[starts[:-1]]
        self._pending = pending[starts[-1] :].copy()
        self._dropped += int(starts[-1])
        self._frames = count
        frames -= frames.mean(1, keepdims=True)
        frames *= self._window
        spectrum = np.fft.rfft(frames, self._size)[:, : len(self._bands)]
        return product(spectrum.real**2 + spectrum.imag**2, self._bands)


class Leveller:
    """Measures bands against the recent peak, and that peak against the recent background."""

    def __init__(self) -> None:
        self._peak_db = _QUIETEST_DB
        self._floor_db = _LOUDEST_FLOOR_DB
        self._frames = 0

    def push(self, power: Floats) -> tuple[Floats, Floats]:
        """The features, and each frame's loudness in dB of full scale."""
        loudness = _decibels(power[:, :_LOUDNESS_BANDS].sum(1)).clip(_QUIETEST_DB)
        drift = np.arange(len(power) + 1) * _DRIFT_DB_A_FRAME
        peaks = np.maximum.accumulate(np.append(self._peak_db, loudness) + drift) - drift
        settled = np.arange(len(power)) + self._frames >= _LEAD_IN_FRAMES
        background = np.where(settled, loudness, _LOUDEST_FLOOR_DB)
        floors = np.minimum.accumulate(np.append(self._floor_db, background) - drift) + drift
        floors = floors.clip(max=_LOUDEST_FLOOR_DB)
        self._peak_db, self._floor_db = peaks[-1], floors[-1]
        self._frames += len(power)
        levels = np.column_stack([_decibels(power), loudness]) - peaks[1:, None]
        features = np.column_stack(
            [
                1 + 2 * levels.clip(-_RANGE_DB, 10) / _RANGE_DB,
                np.diff(peaks).clip(0, 10) / 10,
                (peaks - floors)[1:].clip(0, 25) / 25,
            ]
        )
        return features, loudness


def below_peak_db(features: Floats) -> Floats:
    return np.asarray((1 - features[:, BANDS]) * _RANGE_DB / 2)


def _decibels(power: Floats) -> Floats:
    return np.asarray(10 * np.log10(power + 1e-20))
