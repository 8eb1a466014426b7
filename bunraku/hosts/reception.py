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
    TextStreamed,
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

_HOSTS_OWN_PARAMS = ("loopable", "audioEnergy", "profileVersion")


@define
class _Streaming:
    rate: int | None = None
    size: int = 0
    final: bool = False


@define
class Reception:
    """`folder` is where relative audio paths start. `reserved_ids` are never made up for others,
    the utterances in `streamed_ids` will be followed by their sound, and those in
    `transcribed_ids` by their text."""

    catalogue: Catalogue
    folder: Path
    reserved_ids: frozenset[str] = frozenset()
    streamed_ids: frozenset[str] = frozenset()
    transcribed_ids: frozenset[str] = frozenset()
    _used_ids: set[str] = Factory(set)
    _streams: dict[str, _Streaming] = Factory(dict)
    _text_sizes: dict[str, int] = Factory(dict)
    _planned_ids: set[str] = Factory(set)
    _notes: list[str] = Factory(list)
    _unnamed: int = 0
    _readable: set[Path] = Factory(set)

    def admit(self, message: messages.Message) -> list[Delivered]:
        match message:
            case messages.TextPiece():
                return self._text(message)
            case messages.Say():
                return [self._say(message)]
            case messages.AudioPiece(id=name, clock=clock):
                begun: list[Delivered] = []
                if name in self.transcribed_ids and name not in self._used_ids:
                    begun = self._text(messages.TextPiece(id=name, clock=clock))
                elif name not in self._used_ids:
                    begun = [self._say(messages.Say(id=name, clock=clock))]
                return [*begun, *self._piece(message)]
            case messages.Play():
                return [Arrival(PlayRequested(self._playable(message)))]
            case messages.Playback(id=name) if name not in self._used_ids:
                raise BadInput(f'"id" is {wire.shown(name)}, which no utterance before it has')
            case messages.Interrupt(utterance_id=str() as name) if name not in self._used_ids:
                self._notes.append(f"no utterance before it is {wire.shown(name)}, so none stops")
        return [Arrival(_plain_input(message))]

    def take_notes(self) -> list[str]:
        """What, in the messages since the last call, will have no effect."""
        notes, self._notes = self._notes, []
        return notes

    def _text(self, piece: messages.TextPiece) -> list[Delivered]:
        name, text = piece.id, piece.text or ""
        ended = name in self._used_ids and name not in self._text_sizes
        if name in self._planned_ids or (ended and piece.final and not text):
            return []
        begun: list[Delivered] = []
        if name not in self._used_ids:
            if piece.plan and (piece.plan.segments or piece.plan.text):
                # A plan holds all the words already, so the pieces add nothing.
                begun = [self._say(piece)]
                self._planned_ids.add(name)
                return begun
            begun = [self._say(evolve(piece, text=""), open=True)]
            self._text_sizes[name] = 0
        if name not in self._text_sizes:
            raise BadInput(f'"id" is {wire.shown(name)}, which already has all its text')
        if (size := self._text_sizes[name] + len(text)) > messages.LONGEST_UTTERANCE:
            raise BadInput(
                f"the text is over the limit of {messages.LONGEST_UTTERANCE:,} characters"
            )
        self._text_sizes[name] = size
        if piece.final:
            del self._text_sizes[name]
        return [*begun, Arrival(TextStreamed(name, Private(text), piece.final))]

    def _say(self, say: messages.Say, *, open: bool = False) -> Arrival:
        origin, recording = self._recording(say)
        if say.id in self._used_ids:
            raise BadInput(f'"id" is {wire.shown(say.id)}, which an earlier utterance has')
        utterance_id = say.id or self._fresh_id()
        source = SoundSource.RECORDING if recording else SoundSource.VOICE
        if utterance_id in self.streamed_ids and not recording:
            source, self._streams[utterance_id] = SoundSource.STREAM, _Streaming()
        if say.text is None and say.plan is None and source is SoundSource.VOICE:
            raise BadInput('"text" is missing; a say needs "text", "audio" or a "displayPlan"')
        self._used_ids.add(utterance_id)
        text = say.text or ""
        passages = say.plan.passages(text) if say.plan else [Passage(Private(text))]
        overruled = tuple(evolve(p, direction=_overruled(p.direction, say)) for p in passages)
        host_clock = say.clock is messages.Clock.HOST
        return Arrival(
            UtteranceReceived(utterance_id, overruled, source, origin, host_clock, open), recording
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
        if play.name is not None and (name := canonical(play.name.lower())) in PRIMITIVES:
            return PrimitiveCall(
                name=name,
                duration_ms=play.duration_ms,
                intensity=play.intensity,
                repeat=play.repeat,
                phase_offset=play.phase_offset,
            )
        if play.duration_ms or play.intensity is not None or play.repeat > 1 or play.phase_offset:
            self._notes.append(
                "durationMs, intensity, repeat and phaseOffset shape only a primitive"
            )
        if play.name is not None:
            return self.catalogue.motion(play.name)
        if play.execution and (clip := play.execution.normalized_clip):
            tracks = sample_keyframes(clip.frames, clip.channels, clip.duration_ms)
            intent = play.execution.intent.intent if play.execution.intent else None
            name, features = play.execution.primitive, play.execution.features
            return NamedMotion(name, Clip.quantize(tracks), clip.duration_ms, features, intent)
        if plan := play.plan or (play.execution and play.execution.motion_plan):
            self._notes += _unknown_params(plan)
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


def _unknown_params(plan: MotionPlan) -> list[str]:
    keys = {key for s in plan.segments if isinstance(s, PrimitiveSegment) for key in s.params}
    unknown = sorted(keys - {*PRIMITIVE_PARAMS, *_HOSTS_OWN_PARAMS})
    return [f"{wire.shown(key)} is no parameter of a primitive" for key in unknown]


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
