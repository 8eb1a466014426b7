"""Lip-sync for a whole recording, from the best evidence at hand."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bunraku.motion.pose import Floats
from bunraku.speech.mouth._alignment import align
from bunraku.speech.mouth._hearing import Hearing, ticks_in
from bunraku.speech.mouth._lips import Lips
from bunraku.speech.mouth._mouth import Mouth
from bunraku.speech.mouth._sounds import CLOSURES, Sound
from bunraku.speech.mouth._spectrum import FRAMES_PER_SECOND, Samples
from bunraku.speech.mouth._stream import MouthStream, require_mono
from bunraku.speech.mouth._timeline import timeline
from bunraku.speech.mouth._words import words_in
from bunraku.speech.phoneme import Phoneme

_LONGEST_ALIGNED_S = 600
_MOST_CHARACTERS = 20_000
# How much of the mouth comes from the phonemes. The rest comes from the sound.
_TRUST = 0.65
# Phonemes count only where some sound is heard within this many frames.
_NEARBY_FRAMES = 12


def read_mouth(
    samples: Samples,
    rate: int,
    *,
    text: str | None = None,
    phonemes: Sequence[Phoneme] | None = None,
) -> Mouth:
    """The mouth for mono `samples`, guided by the voice's own `phonemes` or else by `text`.

    A text that does not match the sound is ignored. One that does fills `Mouth.words`.
    """
    require_mono(samples)
    alignable = text and len(text) <= _MOST_CHARACTERS and len(samples) <= _LONGEST_ALIGNED_S * rate
    if not alignable and not phonemes:
        stream = MouthStream(rate)
        return Mouth.join([stream.feed(samples), stream.finish()])
    hearing = Hearing(rate)
    chances = np.concatenate([hearing.push(samples), hearing.finish()])
    within = len(samples) * FRAMES_PER_SECOND // rate
    alignment = align(chances[:within], words_in(text)) if text and alignable else None
    if phonemes:
        chances = _blend(chances, timeline(phonemes, len(chances)))
    elif alignment:
        chances = _blend(chances, np.pad(alignment.sounds, ((0, len(chances) - within), (0, 0))))
    lips, ticks = Lips(), ticks_in(len(samples), rate)
    seconds = range(0, len(chances), FRAMES_PER_SECOND)
    mouth = Mouth.join([lips.push(chances[at : at + FRAMES_PER_SECOND]) for at in seconds])
    words = alignment.words if alignment else ()
    return Mouth(mouth.opening[:ticks], mouth.shape[:ticks], mouth.vowels[:ticks], words)


def _blend(heard: Floats, told: Floats) -> Floats:
    """Where the phonemes say anything, they alone decide whether the lips close."""
    sounding = np.pad(1 - heard[:, Sound.SILENCE], _NEARBY_FRAMES)
    nearby = sliding_window_view(sounding, 2 * _NEARBY_FRAMES + 1).max(1)
    told = told * np.interp(nearby, (0.01, 0.1), (0, 1))[:, None]
    known = told.sum(1, keepdims=True)
    heard = heard.copy()
    doubted = heard[:, CLOSURES] * (known - told[:, CLOSURES].sum(1, keepdims=True))
    heard[:, CLOSURES] -= doubted
    heard[:, Sound.N] += doubted.sum(1)
    return np.asarray(heard * (1 - _TRUST * known) + told * _TRUST)
