"""Keeps the queue of utterances, asks for their sound, and starts each sentence in its turn."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from attrs import Factory, define

from bunraku.actors.actor import Actor, Stimulus, Woken
from bunraku.events.decisions import (
    Ending,
    Sentence,
    SentenceStarted,
    SoundRequested,
    Speech,
    UtteranceFinished,
    UtteranceSplit,
)
from bunraku.events.entry import Event
from bunraku.events.inputs import (
    EndRequested,
    InterruptReceived,
    SessionStarted,
    SoundFailed,
    SoundMeasured,
    StallNoticed,
)
from bunraku.events.private import Private, words
from bunraku.motion.clip import Clip
from bunraku.speech.syllables import heard, speaking_ticks, turn_ticks
from bunraku.speech.voice import NO_VOICE

_SENTENCES_AHEAD = 2


@define
class _Utterance:
    """`bands` has the sound of each sentence that was measured; None if that failed."""

    id: str
    recorded: bool
    waiting: deque[Sentence]
    asked: set[str] = Factory(set)
    bands: dict[str, Clip | None] = Factory(dict)
    said: list[str] = Factory(list)
    failed: bool = False


@define
class Audio(Actor):
    name = "audio"
    hears = (
        UtteranceSplit,
        SoundMeasured,
        SoundFailed,
        InterruptReceived,
        StallNoticed,
        EndRequested,
    )

    session: SessionStarted
    queue: deque[_Utterance] = Factory(deque)
    speaking: tuple[SentenceStarted, int] | None = None
    _retry_tick: int | None = None

    def react(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        self._retry_tick = None
        match event:
            case UtteranceSplit(utterance_id, sentences, recorded):
                self.queue.append(_Utterance(utterance_id, recorded, deque(sentences)))
            case SoundMeasured(motion_id, band):
                self._measured(motion_id, band)
            case SoundFailed(motion_id):
                self._measured(motion_id, None)
            case InterruptReceived(utterance_id):
                yield from self._stop(utterance_id, Ending.INTERRUPTED, at_tick)
            case StallNoticed() | EndRequested():
                yield from self._stop(None, Ending.INTERRUPTED, at_tick)
            case Woken() if self.speaking:
                self.queue[0].said.append(words(self.speaking[0].speech.text))
                self.speaking = None
        yield from self._go_on(at_tick)
        yield from self._ask_ahead()

    def restart(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        """Give up the utterance at fault, and try the next one a tick later."""
        if isinstance(event, UtteranceSplit) and all(
            u.id != event.utterance_id for u in self.queue
        ):
            yield UtteranceFinished(event.utterance_id, Ending.FAILED, Private(""))
        elif self.queue:
            cut, self.speaking = self.speaking and self.speaking[0].motion_id, None
            yield self._finished(self.queue.popleft(), Ending.FAILED, cut)
        self._retry_tick = at_tick + 1 if self.queue else None

    @property
    def wake_tick(self) -> int | None:
        if self.speaking:
            started, start_tick = self.speaking
            return start_tick + started.speech.ticks
        return self._retry_tick

    @property
    def busy(self) -> bool:
        return bool(self.queue)

    def _measured(self, motion_id: str, band: Clip | None) -> None:
        for utterance in self.queue:
            if motion_id in utterance.asked:
                utterance.bands[motion_id] = band
                return

    def _go_on(self, tick: int) -> Iterator[Event]:
        while self.queue and not self.speaking:
            utterance = self.queue[0]
            if not utterance.waiting:
                reason = Ending.FAILED if utterance.failed else Ending.DONE
                yield self._finished(self.queue.popleft(), reason, None)
                continue
            sentence = utterance.waiting[0]
            if self._has_sound(utterance) and sentence.motion_id not in utterance.bands:
                return
            utterance.waiting.popleft()
            band = utterance.bands.pop(sentence.motion_id, None)
            if band is None and sentence.text is None:
                utterance.failed = True
                continue
            voiced = band.ticks if band else speaking_ticks(words(sentence.text))
            # A recording has its own pauses, and must not be pulled apart.
            exact = band is not None and utterance.recorded
            ticks = voiced if exact else turn_ticks(voiced)
            speech = Speech(utterance.id, sentence.text, ticks, voiced)
            self.speaking = SentenceStarted(sentence.motion_id, speech, band), tick
            yield self.speaking[0]

    def _ask_ahead(self) -> Iterator[Event]:
        """Only a little way, so that an interruption wastes little and sound does not pile up."""
        coming = ((u, sentence) for u in self.queue for sentence in u.waiting)
        for utterance, sentence in islice(coming, _SENTENCES_AHEAD):
            if self._has_sound(utterance) and sentence.motion_id not in utterance.asked:
                sentences = tuple(utterance.waiting) if utterance.recorded else (sentence,)
                utterance.asked.update(s.motion_id for s in sentences)
                yield SoundRequested(utterance.id, sentences, utterance.recorded)

    def _stop(self, utterance_id: str | None, reason: Ending, tick: int) -> Iterator[Event]:
        for utterance in [u for u in self.queue if utterance_id in (None, u.id)]:
            cut = None
            if self.speaking and utterance is self.queue[0]:
                (started, start_tick), self.speaking = self.speaking, None
                share = (tick - start_tick) / max(started.speech.voiced_ticks, 1)
                utterance.said.append(heard(words(started.speech.text), share))
                cut = started.motion_id
            self.queue.remove(utterance)
            yield self._finished(utterance, reason, cut)

    def _has_sound(self, utterance: _Utterance) -> bool:
        return utterance.recorded or self.session.voice != NO_VOICE

    @staticmethod
    def _finished(utterance: _Utterance, reason: Ending, cut: str | None) -> UtteranceFinished:
        # Chinese takes no space after its marks.
        spaced = (
            text + " " * (text[-1] < "\u2e80" and text[-1] != "”")
            for text in utterance.said
            if text
        )
        return UtteranceFinished(utterance.id, reason, Private("".join(spaced).strip()), cut)
