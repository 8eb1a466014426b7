"""Gives the mouth for the sound under the playhead: as it was heard, or else by syllable."""

from collections.abc import Iterator

from bunraku.actors.actor import Actor, Stimulus
from bunraku.events.decisions import MouthShaped, SoundPlaced
from bunraku.events.entry import Event
from bunraku.events.private import words
from bunraku.speech.syllables import pulses


class LipSync(Actor):
    name = "lip-sync"
    hears = (SoundPlaced,)

    def react(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        if isinstance(event, SoundPlaced):
            mouth = event.mouth or pulses(words(event.text), event.speed)
            yield MouthShaped(event.motion_id, mouth, event.start_tick, event.ticks)

    def restart(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        if isinstance(event, SoundPlaced):
            mouth = event.mouth or pulses("la" * (len(words(event.text)) // 4 + 1))
            yield MouthShaped(event.motion_id, mouth, event.start_tick, event.ticks)
