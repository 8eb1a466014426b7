"""One session under way: the conductor, the journal, telemetry and slow work, and their tasks.

A stage has no sense of time. `clocks` drives it, as fast as it can or in real time.
"""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Protocol

import trio
from attrs import frozen

from bunraku.actors.conductor import Conductor
from bunraku.actors.counsel import Counsel
from bunraku.actors.ears import Ears, Job, Recording, SoundPiece
from bunraku.actors.journal import Journal
from bunraku.actors.session import Character, cache_labels, plan_cache
from bunraku.actors.telemetry import Telemetry
from bunraku.events.decisions import (
    PlanMissed,
    PlanRequested,
    SoundPlaced,
    SoundRequested,
    SpeechCut,
    UtteranceFinished,
)
from bunraku.events.entry import Entry
from bunraku.events.inputs import (
    EndRequested,
    Input,
    ModelSwitched,
    SessionStarted,
    SoundAnnounced,
    SoundSource,
    UtteranceReceived,
)
from bunraku.motion.mixer import Frames
from bunraku.motion.ticks import TICKS_PER_SECOND
from bunraku.speech.sound import Sound
from bunraku.store.log import Log


class Audience(Protocol):
    """Called between frames, so none of these may take long."""

    def entries(self, entries: Sequence[Entry]) -> None: ...
    def frames(self, frames: Frames) -> None: ...
    def sound(self, start_tick: int, sound: Sound) -> None: ...
    def hush(self, tick: int) -> None: ...
    def recording_stopped(self, error: Exception) -> None: ...


@frozen
class Arrival:
    """An input, with the sound that came with it. The sound never enters the log."""

    event: Input
    recording: Recording | None = None


Delivered = Arrival | SoundPiece


class Stage:
    def __init__(
        self,
        session: SessionStarted,
        conductor: Conductor,
        journal: Journal,
        ears: Ears,
        counsel: Counsel,
        audience: Audience,
    ) -> None:
        self.conductor, self.journal, self.ears = conductor, journal, ears
        self.session, self.counsel = session, counsel
        self.ended = False
        self._audience = audience
        self._sounding_until = 0

    @property
    def tick(self) -> int:
        return self.conductor.deck.tick

    async def submit(self, delivered: Delivered) -> None:
        if isinstance(delivered, SoundPiece):
            self.ears.add(delivered)
            return
        if isinstance(event := delivered.event, UtteranceReceived):
            streamed = event.source is SoundSource.STREAM
            self.ears.expect(event.utterance_id, delivered.recording, streamed=streamed)
        elif isinstance(event, SoundAnnounced):
            self.ears.expect_stream(event.utterance_id)
        elif isinstance(event, ModelSwitched):
            self.session = event.applied_to(self.session)
            self.counsel.cache.relabel(*cache_labels(self.session))
        self.ended |= isinstance(event, EndRequested)
        # Waves cut short would leave cues on the deck that the log never saw.
        with trio.CancelScope(shield=True):
            self._publish(await self.conductor.submit(event))

    async def wake(self) -> None:
        with trio.CancelScope(shield=True):
            self._publish(await self.conductor.wake())

    def jobs(self) -> list[Job]:
        """The slow work that can start now."""
        return [*self.counsel.jobs(self.tick), *self.ears.jobs(self.tick)]

    def mix(self, count: int) -> None:
        self._audience.frames(self.conductor.deck.advance(count))

    def _publish(self, entries: list[Entry]) -> None:
        if not entries:
            return
        self.journal.record(entries)
        self._audience.entries(entries)
        for entry in entries:
            match entry.event:
                case SoundRequested() as request:
                    self.ears.ask(request)
                case PlanRequested() as question:
                    self.counsel.ask(question)
                case PlanMissed(motion_id):
                    self.counsel.missed(motion_id)
                case SoundPlaced() as placed:
                    self._hush()
                    if placed.mouth and (sound := self.ears.sound_of(placed)):
                        past_s = (entry.tick - placed.start_tick) / TICKS_PER_SECOND
                        self._audience.sound(entry.tick, sound.between(past_s, sound.seconds))
                        self._sounding_until = placed.start_tick + placed.mouth.ticks
                case SpeechCut():
                    self._hush()
                case UtteranceFinished(utterance_id):
                    self.ears.forget(utterance_id)

    def _hush(self) -> None:
        if self.tick < self._sounding_until:
            self._sounding_until = self.tick
            self._audience.hush(self.tick)


@asynccontextmanager
async def raise_curtain(
    session: SessionStarted,
    log: Log,
    character: Character,
    audience: Audience,
    wall_ms: Callable[[int], int],
) -> AsyncIterator[Stage]:
    """Owns every task of a session. However it is left, the session is closed and written."""
    telemetry, cache = Telemetry(log), plan_cache(session, log)
    ears, counsel = Ears(character.voice), Counsel(character.planner, cache)
    journal = Journal(log, session.session_id, telemetry.notice, audience.recording_stopped)

    async def write_then_project() -> None:
        try:
            await journal.run()
        finally:
            telemetry.close()

    async with trio.open_nursery() as scribes, trio.open_nursery() as actors:
        scribes.start_soon(write_then_project, name="journal")
        scribes.start_soon(telemetry.run, name="telemetry")
        conductor = Conductor(session, cache, wall_ms, actors)
        stage = Stage(session, conductor, journal, ears, counsel, audience)
        try:
            await stage.submit(Arrival(session))
            yield stage
        finally:
            try:
                if not stage.ended and conductor.quiet:
                    await stage.wake()
                    await stage.submit(Arrival(EndRequested()))
            finally:
                journal.record(conductor.end() if conductor.quiet else [])
                journal.close()
                conductor.dismiss()
                cache.save()
