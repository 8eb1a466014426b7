"""Turns each intent into a plan and a clip, and plans the life that goes on between them."""

from collections.abc import Iterator

from attrs import define, evolve

from bunraku.actors.actor import Actor, Stimulus, Woken
from bunraku.events.decisions import (
    Cause,
    ClipAccepted,
    ClipProposed,
    ClipRejected,
    Cued,
    IntentChosen,
    PoseAnnounced,
    UtteranceFinished,
)
from bunraku.events.entry import Event
from bunraku.events.inputs import PlayRequested, PrimitiveCall, SessionStarted
from bunraku.motion import composing, resting
from bunraku.motion.asset import NamedMotion
from bunraku.motion.clip import Clip
from bunraku.motion.compiling import compile_plan, scaled
from bunraku.motion.dice import Dice
from bunraku.motion.mixer import Layer, Life
from bunraku.motion.plan import KeyframesSegment, MotionPlan
from bunraku.motion.pose import NEUTRAL, ONE, Channel, Pose
from bunraku.motion.ticks import TICKS_PER_SECOND
from bunraku.motion.validation import LAYER_FOR

_FIRST_BLINK_TICK = 100


@define
class Synthesizer(Actor):
    name = "synthesizer"
    hears = (
        PlayRequested,
        IntentChosen,
        PoseAnnounced,
        ClipAccepted,
        ClipRejected,
        UtteranceFinished,
    )

    session: SessionStarted
    request: PlayRequested | None = None
    chosen: IntentChosen | None = None
    start: Pose = NEUTRAL
    stretch: resting.Stretch = resting.Stretch(Life((), ()), 0, _FIRST_BLINK_TICK)  # noqa: RUF009
    performing_until: int = 0

    def react(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        match event:
            case PlayRequested():
                self.request = event
            case IntentChosen():
                self.chosen = event
            case PoseAnnounced(pose=pose):
                assert self.chosen is not None
                self.start = Pose.from_steps(pose)
                yield self._propose(self.chosen, self._dice(at_tick, "gesture"))
            case ClipRejected(motion_id, fallback=False):
                yield self._safe_idle(motion_id)
            case ClipAccepted() if event.layer > Layer.IDLE:
                self.performing_until = max(self.performing_until, event.start_tick + event.ticks)
                blink, dice = self.stretch.blink_from(at_tick), self._dice(at_tick, "attending")
                self.stretch = resting.attending(at_tick, self.performing_until, blink, dice)
                yield Cued(self.stretch.life)
            case UtteranceFinished(cut_motion_id=str()):
                self.performing_until = at_tick
                yield self._idle(at_tick)
            case Woken():
                yield self._idle(at_tick)

    def restart(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        self.request, self.start = None, NEUTRAL
        retry_tick = max(self.stretch.end_tick, at_tick + 5 * TICKS_PER_SECOND)
        self.stretch = evolve(self.stretch, end_tick=retry_tick)
        if isinstance(event, PoseAnnounced):
            yield self._safe_idle(event.motion_id)

    @property
    def wake_tick(self) -> int:
        return self.stretch.end_tick

    def _propose(self, chosen: IntentChosen, dice: Dice) -> ClipProposed:
        intent, scale = chosen.intent, self.session.scale
        ready: NamedMotion | None = None
        match self.request.what if self.request and chosen.cause is Cause.PLAY else None:
            case MotionPlan() as given:
                plan = scaled(evolve(given, id=intent.id, intent=intent), scale)
            case PrimitiveCall(name=name, repeat=repeat, phase_offset=phase_offset):
                plan = composing.alone(intent, name, repeat=repeat, phase_offset=phase_offset)
                plan = scaled(plan, scale)
            case NamedMotion() as named:
                plan, ready = composing.ready_made(intent, named), named
            case None:
                ready = dice.pick([None, *self._candidates(chosen)])
                spoken = chosen.speech is not None
                plan = composing.compose(intent, spoken=spoken, scale=scale, dice=dice, ready=ready)
        tracks = compile_plan(plan, self.start, scale=scale, ready=ready)
        keyframed = any(isinstance(segment, KeyframesSegment) for segment in plan.segments)
        if (chosen.speech or LAYER_FOR[intent.priority] > Layer.LIP_SYNC) and not keyframed:
            tracks.pop(Channel.MOUTH_OPEN, None)
        proposed = ClipProposed(chosen.motion_id, plan, Clip.quantize(tracks))
        return (
            evolve(proposed, ready_name=ready.name, features=ready.features) if ready else proposed
        )

    def _candidates(self, chosen: IntentChosen) -> list[NamedMotion]:
        return [m for m in self.session.repertoire if m.intent is chosen.intent.intent]

    def _safe_idle(self, motion_id: str) -> ClipProposed:
        plan = composing.safe_idle(motion_id)
        tracks = compile_plan(plan, self.start, scale=1.0, ready=None)
        return ClipProposed(motion_id, plan, Clip.quantize(tracks), fallback=True)

    def _idle(self, tick: int) -> Cued:
        liveliness = self.session.deck.liveliness / ONE
        blink = self.stretch.blink_from(tick)
        self.stretch = resting.idling(tick, blink, liveliness, self._dice(tick, "idling"))
        return Cued(self.stretch.life)

    def _dice(self, tick: int, purpose: str) -> Dice:
        return Dice(self.session.seed, tick, purpose)
