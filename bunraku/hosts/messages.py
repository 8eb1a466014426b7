"""The messages that a host sends, as they are in a script."""

from collections.abc import Mapping
from typing import Annotated, Any

from attrs import Factory, frozen

from bunraku import wire
from bunraku.motion.asset import Features
from bunraku.motion.compiling import MOST_REPEATS
from bunraku.motion.intent import Emotion, Intent, MotionIntent, Share
from bunraku.motion.plan import Duration, Keyframes, MotionPlan, Name
from bunraku.motion.pose import Channel
from bunraku.motion.status import Status
from bunraku.wire import Between

LONGEST_UTTERANCE = 100_000
LATEST_MS = 48 * 3600 * 1000

Id = Annotated[str, Between(1, 256)]


@frozen(kw_only=True)
class _Timed:
    at_ms: Annotated[float, Between(0, LATEST_MS)] | None = None
    seq: Any = None


@frozen(kw_only=True)
class Say(_Timed):
    id: Id | None = None
    text: Annotated[str, Between(0, LONGEST_UTTERANCE)] | None = None
    audio: str | None = None
    audio_base64: str | None = None
    emotion: Emotion | None = None
    intent: Intent | None = None


@frozen(kw_only=True)
class Interrupt(_Timed):
    utterance_id: Id | None = None


@frozen(kw_only=True)
class ReportStatus(_Timed):
    status: Status


@frozen(kw_only=True)
class ExecutedClip:
    duration_ms: Duration
    channels: tuple[Channel, ...]
    frames: Keyframes


@frozen(kw_only=True)
class Execution:
    """The parts of an exported execution record that can be played. The clip is preferred."""

    primitive: Name = "execution"
    intent: MotionIntent | None = None
    normalized_clip: ExecutedClip | None = None
    motion_plan: MotionPlan | None = None
    features: Features = ()


@frozen(kw_only=True)
class Play(_Timed):
    """The last four fields shape a primitive."""

    name: Name | None = None
    plan: MotionPlan | None = None
    execution: Execution | None = None
    duration_ms: Duration | None = None
    intensity: Share | None = None
    repeat: Annotated[int, Between(1, MOST_REPEATS)] = 1
    phase_offset: Share = 0.0


@frozen(kw_only=True)
class Override(_Timed):
    channels: Mapping[Channel, float] = Factory(dict)


@frozen(kw_only=True)
class End(_Timed):
    pass


Message = Say | Interrupt | ReportStatus | Play | Override | End
wire.register_tagged(
    Message,
    {
        "say": Say,
        "interrupt": Interrupt,
        "status": ReportStatus,
        "play": Play,
        "override": Override,
        "end": End,
    },
)
