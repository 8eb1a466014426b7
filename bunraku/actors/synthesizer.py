"""Turns each intent into a plan and a clip, and plans the life that goes on under and between."""

from collections.abc import Iterator

from attrs import Factory, define, evolve, field

from bunraku.actors.actor import Actor, Stimulus, Woken
from bunraku.events.decisions import (
    Cause,
    ClipAccepted,
    ClipProposed,
    ClipRejected,
    Cued,
    IntentChosen,
    MusingChanged,
    PoseAnnounced,
    SpeechCut,
)
from bunraku.events.entry import Event
from bunraku.events.inputs import (
    AttentionSet,
    LookSet,
    ModelSwitched,
    PlayRequested,
    PrimitiveCall,
    SessionStarted,
)
from bunraku.motion import composing, resting
from bunraku.motion.asset import NamedMotion
from bunraku.motion.clip import Clip
from bunraku.motion.compiling import compile_plan, scaled
from bunraku.motion.dice import Dice
from bunraku.motion.mixer import Layer
from bunraku.motion.plan import KeyframesSegment, MotionPlan, PrimitiveSegment
from bunraku.motion.pose import NEUTRAL, ONE, Channel, Pose
from bunraku.motion.ticks import TICKS_PER_SECOND
from bunraku.motion.validation import LAYER_FOR


@define
class Synthesizer(Actor):
    name = "synthesizer"
    hears = (
        PlayRequested,
        IntentChosen,
        PoseAnnounced,
        ClipProposed,
        ClipAccepted,
        ClipRejected,
        SpeechCut,
        AttentionSet,
        MusingChanged,
        LookSet,
        ModelSwitched,
    )

    session: SessionStarted
    bearing: resting.Bearing = field()
    request: PlayRequested | None = None
    chosen: dict[str, IntentChosen] = Factory(dict)
    attention: resting.Attention = resting.Attention.IDLE
    musing: bool = False
    speaking: tuple[IntentChosen, int] | None = None
    start: Pose = NEUTRAL
    stretch: resting.Stretch = Factory(resting.Stretch)
    performing_until: int = 0
    last_variants: dict[str, int] = Factory(dict)

    @bearing.default
    def _first_bearing(self) -> resting.Bearing:
        return resting.Bearing(
            scale=self.session.scale, liveliness=self.session.deck.liveliness / ONE
        )

    def react(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        match event:
            case PlayRequested():
                self.request = event
            case IntentChosen(motion_id):
                # Two can be on their way at once: a sentence's, and a gesture of the same tick.
                self.chosen = {**dict(list(self.chosen.items())[-1:]), motion_id: event}
            case PoseAnnounced(motion_id, pose):
                self.start = Pose.from_steps(pose)
                yield self._propose(self.chosen[motion_id], at_tick)
            case ClipProposed(plan=MotionPlan(segments=[PrimitiveSegment() as main, *_])):
                self.last_variants[main.name] = round(float(main.params.get("variant", 0)))
            case ClipRejected(motion_id, fallback=False):
                yield self._safe_idle(motion_id)
            case ClipAccepted(motion_id=name) if (
                self.chosen[name].speech or event.layer > Layer.IDLE
            ):
                self._begin(self.chosen[name], event, at_tick)
                yield self._live(at_tick)
            case SpeechCut():
                self.performing_until, self.speaking = at_tick, None
                yield self._live(at_tick)
            case AttentionSet(attention):
                self.attention = attention
                yield from self._attend(at_tick)
            case MusingChanged(musing):
                self.musing = musing
                yield from self._attend(at_tick)
            case LookSet(target) if target != self.bearing.target:
                self.bearing = evolve(self.bearing, target=target)
                yield self._live(at_tick)
            case ModelSwitched():
                self.session = event.applied_to(self.session)
                new = self._first_bearing()
                self.bearing = evolve(self.bearing, scale=new.scale, liveliness=new.liveliness)
            case Woken():
                yield self._live(at_tick)

    def restart(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        self.request, self.speaking, self.start = None, None, NEUTRAL
        retry_tick = max(self.stretch.end_tick, at_tick + 5 * TICKS_PER_SECOND)
        self.stretch = evolve(self.stretch, end_tick=retry_tick)
        if isinstance(event, PoseAnnounced):
            yield self._safe_idle(event.motion_id)

    @property
    def wake_tick(self) -> int:
        return self.stretch.end_tick

    def _attend(self, tick: int) -> Iterator[Event]:
        attention = resting.Attention.THINKING if self.musing else self.attention
        if attention is not self.bearing.attention:
            self.bearing = evolve(self.bearing, attention=attention)
            yield self._live(tick)

    def _propose(self, chosen: IntentChosen, tick: int) -> ClipProposed:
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
                dice = Dice(self.session.seed, tick, "gesture")
                brief = self._brief(chosen, tick, dice)
                ready = brief.gesture if isinstance(brief.gesture, NamedMotion) else None
                plan = composing.compose(intent, brief, dice)
        tracks = compile_plan(plan, self.start, scale=scale, ready=ready)
        keyframed = any(isinstance(segment, KeyframesSegment) for segment in plan.segments)
        if (chosen.speech or LAYER_FOR[intent.priority] > Layer.LIP_SYNC) and not keyframed:
            tracks.pop(Channel.MOUTH_OPEN, None)
        proposed = ClipProposed(chosen.motion_id, plan, Clip.quantize(tracks))
        return (
            evolve(proposed, ready_name=ready.name, features=ready.features) if ready else proposed
        )

    def _brief(self, chosen: IntentChosen, tick: int, dice: Dice) -> composing.Brief:
        tagged = [m for m in self.session.repertoire if m.intent is chosen.intent.intent]
        brief = composing.Brief(
            scale=self.session.scale,
            mood=self.bearing.mood.at(tick),
            gesture=dice.pick([None, *tagged]),
            last_variants=self.last_variants,
        )
        if not (speech := chosen.speech):
            return brief
        return evolve(
            brief,
            phrase=composing.Phrase(speech.phrase_ticks, speech.prosody, chosen.focus_tick),
            gesture=None if speech.continued else speech.direction.primitive or brief.gesture,
            expression=speech.direction.expression,
        )

    def _safe_idle(self, motion_id: str) -> ClipProposed:
        plan = composing.safe_idle(motion_id)
        tracks = compile_plan(plan, self.start, scale=1.0, ready=None)
        return ClipProposed(motion_id, plan, Clip.quantize(tracks), fallback=True)

    def _begin(self, chosen: IntentChosen, accepted: ClipAccepted, tick: int) -> None:
        end_tick = accepted.start_tick + accepted.ticks
        if chosen.speech:
            self.speaking, end_tick = (
                (chosen, tick),
                max(end_tick, tick + chosen.speech.phrase_ticks + 1),
            )
            mood = self.bearing.mood.after(chosen.intent.emotion, tick, end_tick)
            self.bearing = evolve(self.bearing, mood=mood)
        self.performing_until = max(self.performing_until, end_tick)

    def _live(self, tick: int) -> Cued:
        """Plan afresh from this tick, for whatever she is now doing."""
        dice = Dice(self.session.seed, tick, "life")
        if tick >= self.performing_until:
            self.stretch = resting.at_rest(self.stretch, tick, self.bearing, dice)
            return Cued(self.stretch.life)
        talk = None
        if self.speaking and (speech := self.speaking[0].speech):
            elapsed = tick - self.speaking[1]
            if elapsed < speech.phrase_ticks:
                talk = (
                    self.speaking[0].intent.intent,
                    speech.prosody.between(elapsed, speech.phrase_ticks),
                )
        self.stretch = resting.in_motion(
            self.stretch, tick, self.performing_until, self.bearing, talk, dice
        )
        return Cued(self.stretch.life)
