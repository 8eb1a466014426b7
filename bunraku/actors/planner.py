"""Cuts utterances into sentences, and chooses each motion's intent as it falls due."""

from collections.abc import Iterator

from attrs import Factory, define, evolve

from bunraku.actors.actor import Actor, Stimulus
from bunraku.events.decisions import (
    Candidate,
    Cause,
    IntentChosen,
    Sentence,
    SentenceStarted,
    UtteranceFinished,
    UtteranceSplit,
)
from bunraku.events.entry import Event
from bunraku.events.inputs import (
    PlayRequested,
    PrimitiveCall,
    SessionStarted,
    StatusReported,
    UtteranceReceived,
)
from bunraku.events.private import Private, words
from bunraku.language import rules
from bunraku.language.sentences import LONGEST_SENTENCE, split_sentences
from bunraku.motion.asset import NamedMotion
from bunraku.motion.composing import PRIMITIVE_FOR
from bunraku.motion.intent import Emotion, Intent, MotionIntent, Source, usual
from bunraku.motion.plan import MotionPlan
from bunraku.motion.primitives import PRIMITIVES
from bunraku.motion.status import FIRST_STATUS, Status
from bunraku.motion.ticks import to_ms

_MEANING_OF = {name: intent for intent, name in PRIMITIVE_FOR.items()} | {
    "happy-bounce": Intent.CELEBRATE
}


@define
class Planner(Actor):
    """A motion's id counts the host's messages alone, so re-simulation arrives at the same ids."""

    name = "planner"
    hears = (UtteranceReceived, SentenceStarted, UtteranceFinished, StatusReported, PlayRequested)

    session: SessionStarted
    status: Status = FIRST_STATUS
    utterances: int = 0
    gestures: int = 0
    open: dict[str, UtteranceReceived] = Factory(dict)

    def react(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        match event:
            case UtteranceReceived():
                self.utterances += 1
                self.open[event.utterance_id] = event
                yield self._split(event, split_sentences(words(event.text)))
            case SentenceStarted(speech=speech):
                yield self._spoken(
                    event, rules.read(speech.text.text if speech.text else None, self.status)
                )
            case UtteranceFinished(utterance_id):
                self.open.pop(utterance_id, None)
            case StatusReported(status) if status is not self.status:
                self.status = status
                if (name := rules.STATUS_INTENTS.get(status, Intent.IDLE)) is not Intent.IDLE:
                    length_ms = PRIMITIVES[PRIMITIVE_FOR[name]].usual_ms
                    intent = evolve(usual(name, Source.RULE), duration_ms=length_ms)
                    yield self._unspoken(intent, Cause.STATUS)
            case PlayRequested(what):
                yield self._unspoken(_intent_to_play(what), Cause.PLAY)

    def restart(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        match event:
            case UtteranceReceived():
                text, size = words(event.text).strip(), LONGEST_SENTENCE
                yield self._split(event, [text[i : i + size] for i in range(0, len(text), size)])
            case SentenceStarted():
                yield self._spoken(event, rules.Reading(usual(Intent.EXPLAIN, Source.RULE)))

    def _split(self, utterance: UtteranceReceived, texts: list[str]) -> UtteranceSplit:
        recorded = utterance.recording is not None
        privates: list[Private | None] = [Private(text) for text in texts]
        if recorded and not texts:
            privates.append(None)
        sentences = tuple(
            Sentence(f"{self.session.session_id}-{self.utterances}.{number}", text)
            for number, text in enumerate(privates, 1)
        )
        return UtteranceSplit(utterance.utterance_id, sentences, recorded)

    def _spoken(self, started: SentenceStarted, reading: rules.Reading) -> IntentChosen:
        intent = reading.intent
        asked = self.open.get(started.speech.utterance_id)
        if asked and asked.intent:
            intent = usual(asked.intent, Source.MANUAL)
        if asked and asked.emotion:
            intent = evolve(intent, emotion=asked.emotion)
        intent = evolve(intent, id=started.motion_id, duration_ms=to_ms(started.speech.ticks))
        candidates = tuple(
            Candidate(name, round(1 / rank, 2), Private(keyword))
            for rank, (name, keyword) in enumerate(reading.matches, 1)
        )
        return IntentChosen(
            started.motion_id, intent, Cause.SPEECH, self.status, started.speech, candidates
        )

    def _unspoken(self, intent: MotionIntent, cause: Cause) -> IntentChosen:
        self.gestures += 1
        motion_id = f"{self.session.session_id}-g{self.gestures}"
        return IntentChosen(motion_id, evolve(intent, id=motion_id), cause, self.status)


def _intent_to_play(what: PrimitiveCall | MotionPlan | NamedMotion) -> MotionIntent:
    if isinstance(what, MotionPlan):
        return what.intent
    if isinstance(what, NamedMotion):
        name, length_ms = what.intent or Intent.EXPLAIN, what.duration_ms
        intensity = usual(name, Source.MANUAL).intensity
    else:
        primitive = PRIMITIVES[what.name]
        name = _MEANING_OF.get(what.name, Intent.EXPLAIN)
        length_ms = what.duration_ms or primitive.usual_ms * what.repeat
        intensity = primitive.usual_intensity if what.intensity is None else what.intensity
    # What is asked for by name plays at once and alone: no emotion's face, and no special rank.
    return MotionIntent(
        intent=name, emotion=Emotion.NEUTRAL, duration_ms=length_ms, intensity=intensity
    )
