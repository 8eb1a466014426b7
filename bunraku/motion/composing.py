"""From an intent to a plan: which primitives, when, for how long and how strongly."""

from collections.abc import Mapping

from attrs import Factory, evolve, frozen

from bunraku.motion.accompaniment import accompany
from bunraku.motion.asset import NamedMotion
from bunraku.motion.dice import Dice
from bunraku.motion.intent import Emotion, Gaze, Intent, MotionIntent, Source, usual
from bunraku.motion.plan import ExpressionSegment, MotionPlan, PrimitiveSegment, Segment
from bunraku.motion.primitives import PRIMITIVES
from bunraku.motion.prosody import Prosody
from bunraku.motion.ticks import to_ms

SAFE_PRIMITIVE = "idle-breathe"

PRIMITIVE_FOR: Mapping[Intent, str] = {
    Intent.IDLE: SAFE_PRIMITIVE,
    Intent.GREET: "wave",
    Intent.THINKING: "think-loop",
    Intent.EXPLAIN: "explain-small",
    Intent.AGREE: "nod",
    Intent.DENY: "shake",
    Intent.SURPRISED: "surprised-pop",
    Intent.CONCERNED: "sad-drop",
    Intent.CELEBRATE: "celebrate",
    Intent.APOLOGY: "sad-drop",
    Intent.ERROR: "notify",
    Intent.RETREAT: "retreat",
    Intent.EMERGE: "emerge",
}

# The head comes to rest a moment after the voice does.
_SETTLE_MS = 250
# A gesture on a sentence's last word starts early enough to be seen before the next sentence.
_SHORTEST_SHOWING_MS = 800
_LONGEST_HOLD_MS = {"think-loop": 6000, "sad-drop": 3600, "notify": 1900, "surprised-pop": 1500}
_SIDE_OF = {Gaze.DOWN_LEFT: False, Gaze.DOWN_RIGHT: True}


@frozen
class Phrase:
    """The speech that a motion goes with. `focus_tick` is when the words that carry it are said."""

    ticks: int
    prosody: Prosody
    focus_tick: int | None = None


@frozen(kw_only=True)
class Brief:
    """What shapes a take besides its intent.

    `gesture` stands in for the intent's own primitive. `last_variants` are not to be repeated.
    """

    scale: float
    mood: float = 0.0
    phrase: Phrase | None = None
    gesture: str | NamedMotion | None = None
    expression: str | None = None
    last_variants: Mapping[str, int] = Factory(dict)


def compose(intent: MotionIntent, brief: Brief, dice: Dice) -> MotionPlan:
    phrase = brief.phrase
    speech_ms = to_ms(phrase.ticks) + _SETTLE_MS if phrase else 0.0
    if isinstance(brief.gesture, NamedMotion):
        main = _ready_segment(brief.gesture)
        busy_ms = (0.0, main.duration_ms)
    else:
        main = _gesture(brief.gesture or PRIMITIVE_FOR[intent.intent], intent, brief, dice)
        busy_ms = (main.at_ms - 100, main.at_ms + PRIMITIVES[main.name].busy_ms)
    segments: list[Segment] = [main]
    if phrase:
        # Good spirits make livelier talk, and low ones subdue it.
        vigour = brief.scale * (1 + 0.2 * brief.mood)
        vigour *= 0.65 if intent.emotion is Emotion.WORRIED else 1.0
        segments += accompany(intent, phrase.prosody, busy_ms, vigour, dice)
    ends_ms = [s.at_ms + s.duration_ms for s in segments if isinstance(s, PrimitiveSegment)]
    if brief.expression or intent.emotion is not Emotion.NEUTRAL:
        segments.append(ExpressionSegment(expression_key=brief.expression or intent.emotion.value))
    return _plan(intent, max(speech_ms, *ends_ms), tuple(segments))


def alone(intent: MotionIntent, name: str, *, repeat: int, phase_offset: float) -> MotionPlan:
    """One primitive just as it was asked for."""
    params = {"intensity": intent.intensity, "repeat": float(repeat), "phaseOffset": phase_offset}
    segment = PrimitiveSegment(name=name, duration_ms=intent.duration_ms, params=params)
    return _plan(intent, intent.duration_ms, (segment,))


def ready_made(intent: MotionIntent, motion: NamedMotion) -> MotionPlan:
    return _plan(intent, motion.duration_ms, (_ready_segment(motion),))


def safe_idle(motion_id: str) -> MotionPlan:
    """What plays when nothing else may: one slow breath."""
    breathe = PRIMITIVES[SAFE_PRIMITIVE]
    intent = evolve(usual(Intent.IDLE, Source.RULE), id=motion_id, duration_ms=breathe.usual_ms)
    return alone(intent, SAFE_PRIMITIVE, repeat=1, phase_offset=0.0)


def _gesture(name: str, intent: MotionIntent, brief: Brief, dice: Dice) -> PrimitiveSegment:
    primitive, phrase = PRIMITIVES[name], brief.phrase
    variants = [v for v in range(primitive.variants) if v != brief.last_variants.get(name)]
    pace = dice.uniform(0.96, 1.22)
    at_ms, length_ms = 0.0, primitive.usual_ms * pace
    if phrase:
        turn_ms = to_ms(phrase.ticks)
        if name in _LONGEST_HOLD_MS:
            pace = 1.0
        # With no word to land on, it lands on the first accent.
        first = [accent.tick for accent in phrase.prosody.accents[:1]] or [
            phrase.prosody.first_tick
        ]
        focus_ms = to_ms(first[0] if phrase.focus_tick is None else phrase.focus_tick)
        if primitive.stroke_ms:
            at_ms = focus_ms - pace * primitive.stroke_ms + dice.uniform(-40, 60)
            at_ms = max(min(at_ms, turn_ms - _SHORTEST_SHOWING_MS), 0)
        held_ms = min(turn_ms + _SETTLE_MS - at_ms, _LONGEST_HOLD_MS.get(name, 0))
        length_ms = max(length_ms, held_ms * dice.uniform(0.85, 1))
    params = {
        "intensity": round(min(intent.intensity * brief.scale * dice.uniform(0.85, 1.1), 1.0), 3),
        "phaseOffset": round(dice.uniform(), 3),
        "mirror": _SIDE_OF.get(intent.gaze or Gaze.NONE, dice.chance(0.5)),
        "variant": float(dice.pick(variants or [0])),
    }
    return PrimitiveSegment(
        name=name, at_ms=float(round(at_ms)), duration_ms=float(round(length_ms)), params=params
    )


def _ready_segment(motion: NamedMotion) -> PrimitiveSegment:
    return PrimitiveSegment(name=motion.name, duration_ms=motion.duration_ms)


def _plan(intent: MotionIntent, duration_ms: float, segments: tuple[Segment, ...]) -> MotionPlan:
    duration_ms = max(float(round(duration_ms)), 1.0)
    return MotionPlan(id=intent.id, intent=intent, duration_ms=duration_ms, segments=segments)
