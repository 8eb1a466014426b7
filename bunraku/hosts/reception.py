"""Check a host's message against the session so far, and make an input of it."""

import base64
from functools import partial
from pathlib import Path

from attrs import Factory, define, evolve

from bunraku import wire
from bunraku.actors.ears import Recording, SoundPiece
from bunraku.actors.stage import Arrival, Delivered
from bunraku.errors import BadInput, at, either
from bunraku.events.inputs import (
    AttentionSet,
    EndRequested,
    Input,
    InterruptReceived,
    LookSet,
    OverrideSet,
    Passage,
    PlaybackReported,
    PlayRequested,
    PrimitiveCall,
    SoundSource,
    StatusReported,
    UtteranceReceived,
)
from bunraku.events.private import Private
from bunraku.hosts import messages
from bunraku.live2d.motions.catalogue import Catalogue
from bunraku.motion.asset import NamedMotion, sample_keyframes
from bunraku.motion.clip import Clip
from bunraku.motion.compiling import PRIMITIVE_PARAMS
from bunraku.motion.direction import Direction
from bunraku.motion.plan import MotionPlan, PrimitiveSegment, Segment
from bunraku.motion.primitives import PRIMITIVES, STROKES, canonical
from bunraku.speech.sound import LONGEST_SOUND_S, decode_sound, read_sound


@define
class _Streaming:
    rate: int | None = None
    size: int = 0
    final: bool = False


@define
class Reception:
    """`folder` is where relative audio paths start. `reserved_ids` are never made up for others,
    and the utterances in `streamed_ids` will be followed by their sound."""

    catalogue: Catalogue
    folder: Path
    reserved_ids: frozenset[str] = frozenset()
    streamed_ids: frozenset[str] = frozenset()
    _used_ids: set[str] = Factory(set)
    _streams: dict[str, _Streaming] = Factory(dict)
    _unnamed: int = 0
    _readable: set[Path] = Factory(set)

    def admit(self, message: messages.Message) -> list[Delivered]:
        match message:
            case messages.Say():
                return [self._say(message)]
            case messages.AudioPiece(id=name, clock=clock):
                begun = (
                    []
                    if name in self._used_ids
                    else [self._say(messages.Say(id=name, clock=clock))]
                )
                return [*begun, *self._piece(message)]
            case messages.Play():
                return [Arrival(PlayRequested(self._playable(message)))]
            case messages.Playback(id=name) if name not in self._used_ids:
                raise BadInput(f'"id" is {wire.shown(name)}, which no utterance before it has')
        return [Arrival(_plain_input(message))]

    def _say(self, say: messages.Say) -> Arrival:
        origin, recording = self._recording(say)
        if say.id in self._used_ids:
            raise BadInput(f'"id" is {wire.shown(say.id)}, which an earlier utterance has')
        utterance_id = say.id or self._fresh_id()
        source = SoundSource.RECORDING if recording else SoundSource.VOICE
        if utterance_id in self.streamed_ids and not recording:
            source, self._streams[utterance_id] = SoundSource.STREAM, _Streaming()
        if say.text is None and say.display_plan is None and source is SoundSource.VOICE:
            raise BadInput('"text" is missing; a say needs "text", "audio" or a "displayPlan"')
        self._used_ids.add(utterance_id)
        text = say.text or ""
        passages = say.display_plan.passages(text) if say.display_plan else [Passage(Private(text))]
        overruled = tuple(evolve(p, direction=_overruled(p.direction, say)) for p in passages)
        host_clock = say.clock is messages.Clock.HOST
        return Arrival(
            UtteranceReceived(utterance_id, overruled, source, origin, host_clock), recording
        )

    def _piece(self, piece: messages.AudioPiece) -> list[SoundPiece]:
        stream = self._streams.get(piece.id)
        if stream is None or stream.final:
            raise BadInput(f'"id" is {wire.shown(piece.id)}, which already has all its sound')
        rate = stream.rate or piece.sample_rate
        if rate is None:
            raise BadInput('"sampleRate" is missing; the first piece of a sound needs it')
        if piece.sample_rate not in (None, rate):
            raise BadInput(
                f'"sampleRate" is {piece.sample_rate}; expected {rate}, as in its first piece'
            )
        with at('"pcmBase64"'):
            pcm = _from_base64(piece.pcm_base64)
            stream.rate, stream.size, stream.final = rate, stream.size + len(pcm), piece.final
            if stream.size > 2 * rate * LONGEST_SOUND_S:
                raise BadInput(f"the sound is over the limit of {LONGEST_SOUND_S // 60} minutes")
        return [SoundPiece(piece.id, pcm, rate, piece.final)]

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
            return Private(str(path)), partial(read_sound, path)
        if say.audio_base64 is None:
            return None, None
        with at('"audioBase64"'):
            data = _from_base64(say.audio_base64)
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


def _plain_input(message: messages.Message) -> Input:
    match message:
        case messages.Playback():
            return PlaybackReported(message.id, message.position_ms, message.paused, message.ended)
        case messages.Attend(mode=mode):
            return AttentionSet(mode)
        case messages.LookAt(x=None, y=None):
            return LookSet(None)
        case messages.LookAt(x=x, y=y):
            return LookSet((min(max(x or 0.0, -1.0), 1.0), min(max(y or 0.0, -1.0), 1.0)))
        case messages.Interrupt(utterance_id=utterance_id):
            return InterruptReceived(utterance_id)
        case messages.ReportStatus(status=status):
            return StatusReported(status)
        case messages.Override(channels=channels):
            for channel, value in channels.items():
                if not channel.lowest <= value <= 1:
                    expected = f"expected a number from {channel.lowest} to 1"
                    raise BadInput(f'"channels.{channel}" is {value:g}; {expected}')
            return OverrideSet(channels)
    assert isinstance(message, messages.End)
    return EndRequested()


def _overruled(direction: Direction, say: messages.Say) -> Direction:
    if say.intent:
        direction = evolve(direction, intent=say.intent, primitive=None)
    return evolve(direction, emotion=say.emotion or direction.emotion)


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise BadInput("this is not Base64") from None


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
        if value not in STROKES if key == "stroke" else isinstance(value, str):
            field = f"plan.segments[{index}].params.{key}"
            expected = either(STROKES) if key == "stroke" else "a number"
            raise BadInput(f'"{field}" is {wire.shown(value)}; expected {expected}')
    return evolve(segment, name=canonical(segment.name), params=params)
