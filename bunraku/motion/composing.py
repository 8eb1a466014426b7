"""From an intent to a plan: which primitives, when, for how long and how strongly."""

from collections.abc import Mapping

from attrs import evolve

from bunraku.motion.asset import NamedMotion
from bunraku.motion.dice import Dice
from bunraku.motion.intent import Emotion, Gaze, Intent, MotionIntent, Source, usual
from bunraku.motion.plan import ExpressionSegment, MotionPlan, PrimitiveSegment, Segment
from bunraku.motion.primitives import PRIMITIVES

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
_LONGEST_HOLD_MS = {"think-loop": 6000, "sad-drop": 3600, "notify": 1900, "surprised-pop": 1500}
_PHRASE_MS = 2100
# Further gestures after these would muddy what the sentence means.
_SINGLE_GESTURE = (Intent.IDLE, Intent.AGREE, Intent.DENY)


def compose(
    intent: MotionIntent,
    *,
    spoken: bool,
    scale: float,
    dice: Dice,
    ready: NamedMotion | None = None,
) -> MotionPlan:
    """The intent's gesture (or a `ready` motion), and while speaking a sway that lasts as long."""
    name = PRIMITIVE_FOR[intent.intent]
    primitive = PRIMITIVES[name]
    speech_ms = intent.duration_ms + _SETTLE_MS if spoken else 0.0
    strength = scale * dice.uniform(0.92, 1.1)
    length_ms = primitive.usual_ms * dice.uniform(0.96, 1.08)
    length_ms = max(length_ms, min(speech_ms, _LONGEST_HOLD_MS.get(name, 0)))
    mirror = {Gaze.DOWN_LEFT: False, Gaze.DOWN_RIGHT: True}.get(
        intent.gaze or Gaze.NONE, dice.chance(0.5)
    )
    if ready:
        main = _ready_segment(ready)
    else:
        main = _segment(name, 0, length_ms, intent.intensity * strength, dice, mirror=mirror)
    segments: list[Segment] = [main]
    if spoken:
        liveliness = scale * (0.6 if intent.emotion is Emotion.WORRIED else 1.0)
        segments.append(_segment("speaking", 0, speech_ms, 0.35 * liveliness, dice))
        if intent.intent not in _SINGLE_GESTURE:
            segments += _phrases(main.duration_ms, speech_ms, liveliness, dice, mirror)
    if intent.emotion is not Emotion.NEUTRAL:
        segments.append(ExpressionSegment(expression_key=intent.emotion.value))
    return _plan(intent, max(main.duration_ms, speech_ms), tuple(segments))


def alone(intent: MotionIntent, name: str, *, repeat: int, phase_offset: float) -> MotionPlan:
    """One primitive just as it was asked for."""
    params = {"intensity": intent.intensity, "repeat": float(repeat), "phaseOffset": phase_offset}
    segment = PrimitiveSegment(name=name, duration_ms=intent.duration_ms, params=params)
    return _plan(intent, intent.duration_ms, (segment,))


def ready_made(intent: MotionIntent, motion: NamedMotion) -> MotionPlan:
    segment = _ready_segment(motion)
    return _plan(intent, segment.duration_ms, (segment,))


def _ready_segment(motion: NamedMotion) -> PrimitiveSegment:
    return PrimitiveSegment(name=motion.name, duration_ms=motion.duration_ms)


def safe_idle(motion_id: str) -> MotionPlan:
    """What plays when nothing else may: one slow breath."""
    breathe = PRIMITIVES[SAFE_PRIMITIVE]
    intent = evolve(usual(Intent.IDLE, Source.RULE), id=motion_id, duration_ms=breathe.usual_ms)
    return alone(intent, SAFE_PRIMITIVE, repeat=1, phase_offset=0.0)


def _phrases(start_ms: float, end_ms: float, scale: float, dice: Dice, side: bool) -> list[Segment]:
    """Keep a long sentence moving with smaller gestures, to one side and then the other."""
    segments: list[Segment] = []
    at_ms = start_ms - 200
    # A plan holds 256 segments, so a monologue spreads its gestures further apart.
    spacing_ms = max(_PHRASE_MS, end_ms / 200)
    while at_ms + 1100 < end_ms:
        side = not side
        length_ms = min(dice.uniform(1400, 1900), end_ms - at_ms)
        intensity = scale * dice.uniform(0.22, 0.36)
        segments.append(_segment("explain-small", at_ms, length_ms, intensity, dice, mirror=side))
        at_ms += spacing_ms * dice.uniform(0.85, 1.3)
    return segments


def _segment(
    name: str, at_ms: float, length_ms: float, intensity: float, dice: Dice, *, mirror: bool = False
) -> PrimitiveSegment:
    params = {
        "intensity": round(min(intensity, 1.0), 3),
        "phaseOffset": round(dice.uniform(), 3),
        "mirror": mirror,
    }
    return PrimitiveSegment(
        name=name, at_ms=float(round(at_ms)), duration_ms=float(round(length_ms)), params=params
    )


def _plan(intent: MotionIntent, duration_ms: float, segments: tuple[Segment, ...]) -> MotionPlan:
    duration_ms = max(float(round(duration_ms)), 1)
    return MotionPlan(id=intent.id, intent=intent, duration_ms=duration_ms, segments=segments)
