"""Check a host's message against the session so far, and make an input of it."""

import base64
import binascii
from functools import partial
from pathlib import Path

from attrs import Factory, define, evolve

from bunraku import wire
from bunraku.actors.hearing import Recording
from bunraku.actors.stage import Arrival
from bunraku.errors import BadInput, at
from bunraku.events.inputs import (
    EndRequested,
    InterruptReceived,
    OverrideSet,
    PlayRequested,
    PrimitiveCall,
    StatusReported,
    UtteranceReceived,
)
from bunraku.events.private import Private
from bunraku.hosts import messages
from bunraku.live2d.motions.catalogue import Catalogue
from bunraku.motion.asset import NamedMotion, sample_keyframes
from bunraku.motion.clip import Clip
from bunraku.motion.compiling import PRIMITIVE_PARAMS
from bunraku.motion.plan import MotionPlan, PrimitiveSegment, Segment
from bunraku.motion.primitives import PRIMITIVES, canonical
from bunraku.speech.sound import decode_sound, read_sound


@define
class Reception:
    """`folder` is where relative audio paths start. `reserved_ids` are never made up for others."""

    catalogue: Catalogue
    folder: Path
    reserved_ids: frozenset[str] = frozenset()
    _used_ids: set[str] = Factory(set)
    _unnamed: int = 0
    _readable: set[Path] = Factory(set)

    def admit(self, message: messages.Message) -> Arrival:
        match message:
            case messages.Say():
                return self._say(message)
            case messages.Interrupt(utterance_id=utterance_id):
                return Arrival(InterruptReceived(utterance_id))
            case messages.ReportStatus(status=status):
                return Arrival(StatusReported(status))
            case messages.Play():
                return Arrival(PlayRequested(self._playable(message)))
            case messages.Override(channels=channels):
                for channel, value in channels.items():
                    if not channel.lowest <= value <= 1:
                        raise BadInput(
                            f'"channels.{channel}" is {value:g}; '
                            f"expected a number from {channel.lowest} to 1"
                        )
                return Arrival(OverrideSet(channels))
            case messages.End():
                return Arrival(EndRequested())

    def _say(self, say: messages.Say) -> Arrival:
        source, recording = self._recording(say)
        if say.text is None and recording is None:
            raise BadInput('"text" is missing; a say needs "text", "audio" or "audioBase64"')
        if say.id in self._used_ids:
            raise BadInput(f'"id" is {wire.shown(say.id)}, which an earlier utterance has')
        utterance_id = say.id or self._fresh_id()
        self._used_ids.add(utterance_id)
        text = None if say.text is None else Private(say.text)
        received = UtteranceReceived(utterance_id, text, source, say.intent, say.emotion)
        return Arrival(received, recording)

    def _fresh_id(self) -> str:
        while True:
            self._unnamed += 1
            name = f"u{self._unnamed}"
            if name not in self._used_ids and name not in self.reserved_ids:
                return name

    def _recording(self, say: messages.Say) -> tuple[Private | None, Recording | None]:
        """It is read now, to find any fault before a frame is sent, and again in its turn."""
        if say.audio is not None and say.audio_base64 is not None:
            raise BadInput('"audio" and "audioBase64" are both given; expected one of them')
        if say.audio is not None:
            path = self.folder / say.audio
            if "\\" in say.audio and not path.exists():
                path = self.folder / say.audio.replace("\\", "/")
            if path not in self._readable:
                with at('"audio"'):
                    read_sound(path)
                self._readable.add(path)
            return Private(ascii(str(path))), partial(read_sound, path)
        if say.audio_base64 is None:
            return None, None
        with at('"audioBase64"'):
            try:
                data = base64.b64decode("".join(say.audio_base64.split()), validate=True)
            except (binascii.Error, ValueError):
                raise BadInput("this is not Base64") from None
            decode_sound(data)
        return Private("inline"), partial(decode_sound, data)

    def _playable(self, play: messages.Play) -> PrimitiveCall | MotionPlan | NamedMotion:
        if sum(given is not None for given in (play.name, play.plan, play.execution)) != 1:
            raise BadInput('a play needs exactly one of "name", "plan" and "execution"')
        if play.name is not None and canonical(play.name) in PRIMITIVES:
            return PrimitiveCall(
                name=canonical(play.name),
                duration_ms=play.duration_ms,
                intensity=play.intensity,
                repeat=play.repeat,
                phase_offset=play.phase_offset,
            )
        if play.name is not None:
            return self.catalogue.motion(play.name)
        if play.execution and (clip := play.execution.normalized_clip):
            tracks = sample_keyframes(clip.frames, clip.channels, clip.duration_ms)
            intent = play.execution.intent.intent if play.execution.intent else None
            name, features = play.execution.primitive, play.execution.features
            return NamedMotion(name, Clip.quantize(tracks), clip.duration_ms, features, intent)
        if plan := play.plan or (play.execution and play.execution.motion_plan):
            return _without_words(plan)
        raise BadInput('"execution" needs a "normalizedClip" or a "motionPlan"')


def _without_words(plan: MotionPlan) -> MotionPlan:
    """A host's ids, tags and warnings may quote what was said, and the log cannot erase those."""
    return MotionPlan(
        intent=evolve(plan.intent, id="", tags=None, duration_ms=plan.duration_ms),
        duration_ms=plan.duration_ms,
        segments=tuple(_bare(segment, index) for index, segment in enumerate(plan.segments)),
    )


def _bare(segment: Segment, index: int) -> Segment:
    if not isinstance(segment, PrimitiveSegment):
        return segment
    params = {key: segment.params[key] for key in PRIMITIVE_PARAMS if key in segment.params}
    for key, value in params.items():
        if isinstance(value, str):
            field = f"plan.segments[{index}].params.{key}"
            raise BadInput(f'"{field}" is {wire.shown(value)}; expected a number')
    return evolve(segment, name=canonical(segment.name), params=params)
