"""What the actors and the conductor conclude, in the order in which a sentence meets them."""

from enum import StrEnum

from attrs import frozen

from bunraku.events.private import Private
from bunraku.motion.asset import Feature
from bunraku.motion.clip import Clip
from bunraku.motion.intent import Intent, MotionIntent
from bunraku.motion.mixer import Cue, DeckState, Layer
from bunraku.motion.plan import ExpressionSegment, MotionPlan, MotionWarning
from bunraku.motion.status import Status


@frozen
class Sentence:
    """Sound without a transcript is one sentence with no text."""

    motion_id: str
    text: Private | None


@frozen
class UtteranceSplit:
    utterance_id: str
    sentences: tuple[Sentence, ...]
    recorded: bool


@frozen
class SoundRequested:
    """Asks for slow work: to read the utterance's recording, or else to have the voice speak."""

    utterance_id: str
    sentences: tuple[Sentence, ...]
    recorded: bool


@frozen
class Speech:
    """A sentence's turn. It lasts `ticks`, of which the voice fills the first `voiced_ticks`."""

    utterance_id: str
    text: Private | None
    ticks: int
    voiced_ticks: int


@frozen
class SentenceStarted:
    """`band` is None where there is no sound."""

    motion_id: str
    speech: Speech
    band: Clip | None


@frozen
class MouthShaped:
    motion_id: str
    clip: Clip


class Cause(StrEnum):
    SPEECH = "speech"
    STATUS = "status"
    PLAY = "play"


@frozen
class Candidate:
    """An intent that the planner weighed, and the words that spoke for it."""

    intent: Intent
    score: float
    evidence: Private | None = None


@frozen
class IntentChosen:
    motion_id: str
    intent: MotionIntent
    cause: Cause
    status: Status
    speech: Speech | None = None
    candidates: tuple[Candidate, ...] = ()


@frozen
class PoseAnnounced:
    """Where a motion starts from, by channel, in steps and steps a tick."""

    motion_id: str
    pose: tuple[int, ...]
    velocity: tuple[int, ...]


@frozen
class ClipProposed:
    """`ready_name` is the ready-made motion that the plan plays, if any."""

    motion_id: str
    plan: MotionPlan
    clip: Clip
    fallback: bool = False
    ready_name: str | None = None
    features: tuple[Feature, ...] = ()


@frozen(kw_only=True)
class ClipAccepted:
    """`clip` has the validator's corrections."""

    motion_id: str
    clip: Clip
    layer: Layer
    start_tick: int
    ticks: int
    interruptible: bool
    primitives: tuple[str, ...]
    warnings: tuple[MotionWarning, ...]
    fallback: bool
    expressions: tuple[ExpressionSegment, ...]
    features: tuple[Feature, ...]


@frozen
class ClipRejected:
    """The validator refused a clip; the mixer keeps what it was playing."""

    motion_id: str
    primitives: tuple[str, ...]
    warnings: tuple[MotionWarning, ...]
    fallback: bool


@frozen
class Cued:
    """Frames follow from the session's start and these events alone."""

    cue: Cue


@frozen
class FeatureCued:
    motion_id: str
    feature: Feature


class Ending(StrEnum):
    DONE = "done"
    INTERRUPTED = "interrupted"
    FAILED = "failed"


@frozen
class UtteranceFinished:
    """`cut_motion_id` is the sentence that was stopped part-way, if any."""

    utterance_id: str
    reason: Ending
    heard: Private
    cut_motion_id: str | None = None


@frozen
class TransitionQuestioned:
    """The host skipped a state. It is the authority, so we follow it all the same."""

    before: Status
    after: Status


@frozen
class ActorFailed:
    """An actor raised, and was restarted."""

    actor: str
    motion_id: str | None
    detail: Private


@frozen
class CheckpointTaken:
    """`digest` covers the frames since the checkpoint before."""

    state: DeckState
    digest: str


@frozen
class SessionEnded:
    pass


Decision = (
    UtteranceSplit
    | SoundRequested
    | SentenceStarted
    | MouthShaped
    | IntentChosen
    | PoseAnnounced
    | ClipProposed
    | ClipAccepted
    | ClipRejected
    | Cued
    | FeatureCued
    | UtteranceFinished
    | TransitionQuestioned
    | ActorFailed
    | CheckpointTaken
    | SessionEnded
)
