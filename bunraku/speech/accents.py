"""Find the accents and the pauses in speech, from its loudness and its pitch."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bunraku.motion.curves import blur
from bunraku.motion.pose import Floats
from bunraku.motion.prosody import Accent, Pause, Prosody
from bunraku.motion.ticks import TICKS_PER_SECOND, to_ticks
from bunraku.speech.sound import Sound

_WINDOW_S = 0.04
_PITCH_RANGE_HZ = (70, 500)
_QUIET_DB = -24
_SHORTEST_PAUSE_TICKS = to_ticks(180)
# People's heads keep to about two strokes a second at most, whatever their tongues do.
CLOSEST_ACCENTS_TICKS = to_ticks(480)
_CONTEXT_TICKS = to_ticks(1200)
_DB_A_SEMITONE = 0.5
# A syllable this far below the most prominent one near it is not an accent.
_WEAKEST_DB = 6.0


def prosody_of_sound(sound: Sound) -> Prosody:
    loudness, semitones = _contours(sound)
    return _prosody(loudness, _DB_A_SEMITONE * semitones)


def prosody_of_mouth(opening: Floats) -> Prosody:
    """For streamed sound, of which the actors have only the mouth: it opens widest on accents."""
    return _prosody(opening**1.5, np.zeros(len(opening)))


def spaced(candidates: list[Accent]) -> tuple[Accent, ...]:
    """The strongest of those that crowd each other, in order of time."""
    taken: set[int] = set()
    accents = []
    for accent in sorted(candidates, key=lambda accent: -accent.strength):
        if accent.tick not in taken:
            taken.update(
                range(accent.tick - CLOSEST_ACCENTS_TICKS + 1, accent.tick + CLOSEST_ACCENTS_TICKS)
            )
            accents.append(accent)
    return tuple(sorted(accents))


def _prosody(loudness: Floats, pitch_db: Floats) -> Prosody:
    if loudness.max(initial=0) < 1e-5:
        return Prosody()
    loud = np.percentile(loudness[loudness > loudness.max() / 30], 95)
    floor = min(3 * np.percentile(loudness, 5), loud / 4)
    heard = np.flatnonzero(loudness > max(loud * 10 ** (_QUIET_DB / 20), floor))
    gaps = np.flatnonzero(np.diff(heard) > _SHORTEST_PAUSE_TICKS)
    pauses = tuple(Pause(int(heard[gap]) + 1, int(heard[gap + 1])) for gap in gaps)

    # A syllable's nucleus is a peak of loudness. A high pitch makes it stand out more.
    level = 20 * np.log10(blur(loudness, 2) / loud + 1e-4)
    edged = np.pad(level, 1, constant_values=-99)
    is_peak = (level > edged[:-2]) & (level >= edged[2:]) & (level > -14)
    prominence = np.where(is_peak, level + pitch_db, -99)
    rivals = sliding_window_view(np.pad(prominence, _CONTEXT_TICKS, "edge"), 2 * _CONTEXT_TICKS + 1)
    candidates = [
        Accent(tick, round(100 * (1 - behind / _WEAKEST_DB)))
        for tick in np.flatnonzero(is_peak).tolist()
        if (behind := rivals[tick].max() - prominence[tick]) < _WEAKEST_DB
    ]
    return Prosody(int(heard[0]), int(heard[-1]) + 1, spaced(candidates), pauses)


def _contours(sound: Sound) -> tuple[Floats, Floats]:
    """For each tick: the loudness, and the pitch in semitones from the speaker's median."""
    # The fundamental is low, so a plain average of neighbouring samples is filter enough.
    factor = max(sound.rate // 8000, 1)
    rate = sound.rate / factor
    samples = (
        sound.samples[: len(sound.samples) // factor * factor].reshape(-1, factor).mean(axis=1)
    )
    width = round(_WINDOW_S * rate)
    windows = sliding_window_view(np.pad(samples, (width // 2, 2 * width)), width)
    ticks = max(int(np.ceil(sound.seconds * TICKS_PER_SECOND)), 1)
    starts = (np.arange(ticks) * rate / TICKS_PER_SECOND).astype(int)
    shortest, longest = (round(rate / hertz) for hertz in _PITCH_RANGE_HZ[::-1])
    taper, size = np.hanning(width), 1 << (2 * width).bit_length() - 1
    energies, lags, clarities = [], [], []
    for chunk in np.array_split(starts, ticks // 2048 + 1):
        frames = windows[chunk] - windows[chunk].mean(axis=1, keepdims=True)
        echoes = np.fft.irfft(np.abs(np.fft.rfft(frames * taper, size)) ** 2)
        energies.append(echoes[:, 0])
        lags.append(shortest + echoes[:, shortest:longest].argmax(axis=1))
        clarities.append(echoes[:, shortest:longest].max(axis=1) / (echoes[:, 0] + 1e-20))
    energy, lag, clarity = map(np.concatenate, (energies, lags, clarities))
    loudness = np.sqrt(np.maximum(energy, 0) / (taper**2).sum())
    voiced = np.flatnonzero((clarity > 0.4) & (loudness > loudness.max() / 15))
    if len(voiced) < 5:
        return loudness, np.zeros(ticks)
    semitones = 12 * np.log2(np.median(lag[voiced]) / lag[voiced])
    # A median of five drops the frames in which the wrong octave won.
    steady = np.median(sliding_window_view(np.pad(semitones, 2, "edge"), 5), axis=1)
    return loudness, np.interp(np.arange(ticks), voiced, np.clip(steady, -6, 6))
