"""The slow work behind a sentence's sound. Only its measurements go back into the waves."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from attrs import frozen

from bunraku.events.decisions import SoundRequested
from bunraku.events.inputs import SoundMeasured
from bunraku.events.private import words
from bunraku.motion.clip import Clip
from bunraku.motion.pose import Channel
from bunraku.motion.ticks import TICKS_PER_SECOND
from bunraku.speech.band import band_energy
from bunraku.speech.cutting import cut_ticks
from bunraku.speech.sound import Sound
from bunraku.speech.voice import Voice

# Fetches an utterance's own sound when its turn is near, so that a long script holds little.
Recording = Callable[[], Sound]


@frozen
class Heard:
    measured: SoundMeasured
    sound: Sound


def hear(request: SoundRequested, recording: Recording | None, voice: Voice | None) -> list[Heard]:
    """One result for each of the request's sentences. It blocks, and may raise anything."""
    texts = [words(sentence.text) for sentence in request.sentences]
    if recording is not None:
        sound = recording()
    else:
        assert voice is not None
        sound = voice.speak(texts[0]).sound
    band = band_energy(sound)
    results = []
    for sentence, (start, end) in zip(
        request.sentences, pairwise(cut_ticks(band, texts)), strict=True
    ):
        clip = Clip.quantize({Channel.MOUTH_OPEN: band[start:end] if end > start else np.zeros(1)})
        piece = sound.between(start / TICKS_PER_SECOND, end / TICKS_PER_SECOND)
        results.append(Heard(SoundMeasured(sentence.motion_id, clip), piece))
    return results
