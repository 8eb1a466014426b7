"""Shapes the mouth for each sentence: from its sound, or by syllable where there is none."""

from collections.abc import Iterator

import numpy as np

from bunraku.actors.actor import Actor, Stimulus
from bunraku.events.decisions import MouthShaped, SentenceStarted
from bunraku.events.entry import Event
from bunraku.events.private import words
from bunraku.motion.clip import Clip
from bunraku.motion.pose import Channel, Floats
from bunraku.speech.band import mouth_opening
from bunraku.speech.syllables import pulses


class LipSync(Actor):
    name = "lip-sync"
    hears = (SentenceStarted,)

    def react(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        match event:
            case SentenceStarted(band=Clip() as band):
                yield _shaped(event, mouth_opening(band.tracks()[Channel.MOUTH_OPEN]))
            case SentenceStarted(speech=speech):
                yield _shaped(event, pulses(words(speech.text)))

    def restart(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        if isinstance(event, SentenceStarted):
            yield _shaped(event, pulses("la" * (event.speech.voiced_ticks // 11)))


def _shaped(started: SentenceStarted, opening: Floats) -> MouthShaped:
    """The clip lasts the sentence's whole turn, so that it holds the mouth shut in the pause."""
    ticks = started.speech.ticks
    track = np.pad(opening, (0, max(ticks - len(opening), 0)))[:ticks]
    return MouthShaped(started.motion_id, Clip.quantize({Channel.MOUTH_OPEN: track}))
