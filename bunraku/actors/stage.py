"""One session under way: the conductor, the journal, telemetry and slow work, and their tasks.

A stage has no sense of time. `clocks` drives it, as fast as it can or in real time.
"""

from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Protocol

import trio
from attrs import frozen

from bunraku.actors.actor import describe
from bunraku.actors.conductor import Conductor
from bunraku.actors.hearing import Recording, hear
from bunraku.actors.journal import Journal
from bunraku.actors.telemetry import Telemetry
from bunraku.events.decisions import SentenceStarted, SoundRequested, UtteranceFinished
from bunraku.events.entry import Entry
from bunraku.events.inputs import (
    EndRequested,
    Input,
    SessionStarted,
    SoundFailed,
    UtteranceReceived,
)
from bunraku.motion.mixer import Frames
from bunraku.speech.sound import Sound
from bunraku.speech.voice import Voice
from bunraku.store.log import Log


class Audience(Protocol):
    """Called between frames, so none of these may take long."""

    def entries(self, entries: Sequence[Entry]) -> None: ...
    def frames(self, frames: Frames) -> None: ...
    def sound(self, start_tick: int, sound: Sound) -> None: ...
    def recording_stopped(self, error: Exception) -> None: ...


@frozen
class Arrival:
    """An input, with the sound that came with it. The sound never enters the log."""

    event: Input
    recording: Recording | None = None


class Stage:
    def __init__(
        self, conductor: Conductor, journal: Journal, voice: Voice | None, audience: Audience
    ) -> None:
        self.conductor = conductor
        self.journal = journal
        self.requests: deque[SoundRequested] = deque()
        self.ended = False
        self._voice, self._audience = voice, audience
        # By utterance, and only until it finishes.
        self._recordings: dict[str, Recording | None] = {}
        self._sounds: dict[str, dict[str, Sound]] = {}

    @property
    def tick(self) -> int:
        return self.conductor.deck.tick

    async def submit(self, arrival: Arrival) -> None:
        if isinstance(arrival.event, UtteranceReceived):
            self._recordings[arrival.event.utterance_id] = arrival.recording
        self.ended |= isinstance(arrival.event, EndRequested)
        # Waves cut short would leave cues on the deck that the log never saw.
        with trio.CancelScope(shield=True):
            self._publish(await self.conductor.submit(arrival.event))

    async def wake(self) -> None:
        with trio.CancelScope(shield=True):
            self._publish(await self.conductor.wake())

    def mix(self, count: int) -> None:
        self._audience.frames(self.conductor.deck.advance(count))

    async def listen(self, request: SoundRequested, deadline_s: float) -> list[Arrival]:
        """Do a request's slow work in a thread, and return the inputs that come of it."""
        utterance_id = request.utterance_id
        if utterance_id not in self._recordings:
            return []
        try:
            with trio.fail_after(deadline_s):
                work = (request, self._recordings[utterance_id], self._voice)
                heard = await trio.to_thread.run_sync(hear, *work, abandon_on_cancel=True)
        except Exception as error:
            late = TimeoutError(f"no sound within {deadline_s:g} s")
            detail = describe(late if isinstance(error, trio.TooSlowError) else error)
            return [Arrival(SoundFailed(s.motion_id, detail)) for s in request.sentences]
        if utterance_id in self._recordings:
            sounds = self._sounds.setdefault(utterance_id, {})
            sounds.update({piece.measured.motion_id: piece.sound for piece in heard})
        return [Arrival(piece.measured) for piece in heard]

    def _publish(self, entries: list[Entry]) -> None:
        if not entries:
            return
        self.journal.record(entries)
        self._audience.entries(entries)
        for entry in entries:
            match entry.event:
                case SoundRequested() as request:
                    self.requests.append(request)
                case SentenceStarted(motion_id, speech):
                    if sound := self._sounds.get(speech.utterance_id, {}).pop(motion_id, None):
                        self._audience.sound(entry.tick, sound)
                case UtteranceFinished(utterance_id):
                    self._recordings.pop(utterance_id, None)
                    self._sounds.pop(utterance_id, None)


@asynccontextmanager
async def raise_curtain(
    session: SessionStarted,
    log: Log,
    voice: Voice | None,
    audience: Audience,
    wall_ms: Callable[[int], int],
) -> AsyncIterator[Stage]:
    """Owns every task of a session. However it is left, the session is closed and written."""
    telemetry = Telemetry(log)
    journal = Journal(log, session.session_id, telemetry.notice, audience.recording_stopped)

    async def write_then_project() -> None:
        try:
            await journal.run()
        finally:
            telemetry.close()

    async with trio.open_nursery() as scribes, trio.open_nursery() as actors:
        scribes.start_soon(write_then_project, name="journal")
        scribes.start_soon(telemetry.run, name="telemetry")
        conductor = Conductor(session, wall_ms, actors)
        stage = Stage(conductor, journal, voice, audience)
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
