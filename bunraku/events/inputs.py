"""What comes from outside the waves: the host's messages and the results of slow work.

Given these, the actors decide everything else, which is what re-simulation relies on.
"""

from collections.abc import Mapping

from attrs import frozen

from bunraku.events.private import Private
from bunraku.motion.asset import NamedMotion
from bunraku.motion.clip import Clip
from bunraku.motion.intent import Emotion, Intent
from bunraku.motion.mixer import DeckSetup
from bunraku.motion.plan import MotionPlan
from bunraku.motion.pose import Channel
from bunraku.motion.profile import Profile
from bunraku.motion.status import Status


@frozen
class Versions:
    bunraku: str
    planner: str
    primitives: str
    validator: str
    mixer: int


@frozen(kw_only=True)
class SessionStarted:
    """`repertoire` holds the ready-made motions that are candidates for an intent."""

    session_id: str
    seed: int
    intensity: float
    voice: str
    versions: Versions
    profile: Profile
    deck: DeckSetup
    model_path: Private | None = None
    repertoire: tuple[NamedMotion, ...] = ()

    @property
    def scale(self) -> float:
        return self.intensity * self.profile.intensity_scale


@frozen
class UtteranceReceived:
    """`recording` says where its sound came from, if the host supplied any."""

    utterance_id: str
    text: Private | None = None
    recording: Private | None = None
    intent: Intent | None = None
    emotion: Emotion | None = None


@frozen
class InterruptReceived:
    utterance_id: str | None = None


@frozen
class StatusReported:
    status: Status


@frozen(kw_only=True)
class PrimitiveCall:
    name: str
    duration_ms: float | None = None
    intensity: float | None = None
    repeat: int = 1
    phase_offset: float = 0.0


@frozen
class PlayRequested:
    what: PrimitiveCall | MotionPlan | NamedMotion


@frozen
class OverrideSet:
    channels: Mapping[Channel, float]


@frozen
class EndRequested:
    pass


@frozen
class StallNoticed:
    """The clock jumped, as after a laptop's sleep. Ticks go on from where they were."""

    lost_ms: int


@frozen
class SoundMeasured:
    """A sentence's sound, as the energy in the band where vowels lie: a `mouthOpen` track."""

    motion_id: str
    band: Clip


@frozen
class SoundFailed:
    motion_id: str
    detail: Private


Input = (
    SessionStarted
    | UtteranceReceived
    | InterruptReceived
    | StatusReported
    | PlayRequested
    | OverrideSet
    | EndRequested
    | StallNoticed
    | SoundMeasured
    | SoundFailed
)
