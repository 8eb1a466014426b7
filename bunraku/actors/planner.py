"""Cuts utterances into sentences, and chooses each motion's intent as it falls due."""

from collections.abc import Callable, Iterator

from attrs import define, evolve

from bunraku.actors.actor import Actor, Stimulus
from bunraku.events.decisions import (
    Candidate,
    Cause,
    IntentChosen,
    Sentence,
    SentenceStarted,
    Speech,
    UtteranceSplit,
)
from bunraku.events.entry import Event
from bunraku.events.inputs import (
    PlayRequested,
    PrimitiveCall,
    SessionStarted,
    SoundSource,
    StatusReported,
    UtteranceReceived,
)
from bunraku.events.private import Private, words
from bunraku.language import rules
from bunraku.language.focus import focus_offset
from bunraku.language.sentences import LONGEST_SENTENCE, split_sentences
from bunraku.motion.asset import NamedMotion
from bunraku.motion.composing import PRIMITIVE_FOR
from bunraku.motion.direction import UNDIRECTED, Direction
from bunraku.motion.intent import Act, Emotion, Intent, MotionIntent, Source, usual
from bunraku.motion.plan import MotionPlan
from bunraku.motion.primitives import PRIMITIVES
from bunraku.motion.status import FIRST_STATUS, Status
from bunraku.motion.ticks import to_ms, to_ticks
from bunraku.speech.word_times import WordTimes

_MEANING_OF = {name: intent for intent, name in PRIMITIVE_FOR.items()} | {
    "happy-bounce": Intent.CELEBRATE
}
_NEUTRAL = rules.Reading(usual(Intent.EXPLAIN, Source.RULE))
# From the start of a word to the middle of its first vowel, or near enough.
_TO_VOWEL_TICKS = to_ticks(110)


@define
class Planner(Actor):
    """A motion's id counts the host's messages alone, so re-simulation arrives at the same ids."""

    name = "planner"
    hears = (UtteranceReceived, SentenceStarted, StatusReported, PlayRequested)

    session: SessionStarted
    status: Status = FIRST_STATUS
    utterances: int = 0
    gestures: int = 0

    def react(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        match event:
            case UtteranceReceived():
                yield self._split(event, split_sentences)
            case SentenceStarted(speech=speech):
                text = speech.text.text if speech.text else None
                yield self._spoken(event, rules.read(text, self.status))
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
                yield self._split(event, _cut_anywhere)
            case SentenceStarted():
                yield self._spoken(event, _NEUTRAL)

    def _split(
        self, utterance: UtteranceReceived, cut: Callable[[str], list[str]]
    ) -> UtteranceSplit:
        parts: list[tuple[Private | None, Direction]] = []
        for passage in utterance.passages:
            texts, last = cut(words(passage.text)), passage.direction
            # A passage's pause comes after its last sentence.
            earlier = evolve(last, pause_after_ticks=0)
            parts += [
                (Private(t), last if n == len(texts) else earlier) for n, t in enumerate(texts, 1)
            ]
        if not parts and utterance.source is not SoundSource.VOICE:
            parts = [(None, next((p.direction for p in utterance.passages), UNDIRECTED))]
        self.utterances += 1
        sentences = tuple(
            Sentence(f"{self.session.session_id}-{self.utterances}.{number}", text, direction)
            for number, (text, direction) in enumerate(parts, 1)
        )
        return UtteranceSplit(
            utterance.utterance_id, sentences, utterance.source, utterance.host_clock
        )

    def _spoken(self, started: SentenceStarted, reading: rules.Reading) -> IntentChosen:
        speech, intent = started.speech, reading.intent
        if speech.direction.intent:
            asks = intent.communicative_act is Act.ASK
            intent = usual(speech.direction.intent, Source.MANUAL)
            intent = evolve(intent, communicative_act=Act.ASK) if asks else intent
        emotion = speech.direction.emotion or intent.emotion
        if speech.continued:
            # The sentence's own gesture was made when it began.
            reading, intent = _NEUTRAL, _NEUTRAL.intent
        return IntentChosen(
            started.motion_id,
            evolve(intent, id=started.motion_id, emotion=emotion, duration_ms=to_ms(speech.ticks)),
            Cause.MORE_SPEECH if speech.continued else Cause.SPEECH,
            self.status,
            speech,
            tuple(
                Candidate(name, round(1 / rank, 2), Private(keyword))
                for rank, (name, keyword) in enumerate(reading.matches, 1)
            ),
            _focus_tick(speech, intent.intent, dict(reading.matches).get(intent.intent)),
        )

    def _unspoken(self, intent: MotionIntent, cause: Cause) -> IntentChosen:
        self.gestures += 1
        motion_id = f"{self.session.session_id}-g{self.gestures}"
        return IntentChosen(motion_id, evolve(intent, id=motion_id), cause, self.status)


def _cut_anywhere(text: str) -> list[str]:
    text = text.strip()
    return [text[at : at + LONGEST_SENTENCE] for at in range(0, len(text), LONGEST_SENTENCE)]


def _focus_tick(speech: Speech, intent: Intent, keyword: str | None) -> int | None:
    text = words(speech.text)
    offset = focus_offset(text, intent, keyword)
    if offset is None:
        return None
    tick = WordTimes.read(text, words(speech.word_times), speech.prosody).tick_of(offset)
    return None if tick is None else tick + _TO_VOWEL_TICKS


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
