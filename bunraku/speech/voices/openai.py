"""OpenAI's `POST /v1/audio/speech`, and the many servers that copy it."""

import re
from collections.abc import Iterator

import numpy as np
from attrs import frozen

from bunraku.motion.delivery import Delivery, VoiceStyle
from bunraku.remote.deadline import Deadline
from bunraku.remote.server import Server, server_at
from bunraku.remote.settings import Settings
from bunraku.speech.sound import Sound
from bunraku.speech.voices.engine import Spoken, sound_from

_KEY_VARIABLES = ("BUNRAKU_VOICE_KEY", "OPENAI_API_KEY")
_LONGEST_INPUT = 4096
_ENDPOINT = "/audio/speech"
_UP_TO_A_BREAK = re.compile(r".*(?:[.!?] |[。！？])|.*[ ，、]|.*")
_STYLES = {
    VoiceStyle.BRIGHT: "Speak brightly and cheerfully.",
    VoiceStyle.CALM: "Speak calmly and evenly.",
    VoiceStyle.SOFT: "Speak softly and gently.",
}


@frozen
class OpenAi:
    server: Server
    model: str
    voice: str
    instructions: str | None

    def render(self, text: str, delivery: Delivery, deadline: Deadline) -> Spoken:
        body = {
            "model": self.model,
            "voice": self.voice,
            "response_format": "wav",
            "speed": delivery.speed,
        }
        # The tts-1 models take no instructions, and other servers may refuse the field.
        steerable = self.instructions or self.model.startswith("gpt-")
        asked = filter(None, (self.instructions, _STYLES.get(delivery.style)))
        if steerable and (instructions := " ".join(asked)):
            body["instructions"] = instructions
        path = self.server.openai_path(_ENDPOINT)
        sounds = [
            sound_from(self.server, path, deadline, body | {"input": p}) for p in _pieces(text)
        ]
        rate = sounds[0].rate
        return Spoken(Sound(np.concatenate([s.at_rate(rate).samples for s in sounds]), rate))


def open_openai(url: str, settings: Settings) -> OpenAi:
    server = server_at(url, "http://127.0.0.1:8880/v1")
    model, voice = settings.text("model") or "tts-1", settings.text("voice") or "alloy"
    instructions = settings.text("instructions")
    settings.refuse_others()
    return OpenAi(server.with_key_from(*_KEY_VARIABLES), model, voice, instructions)


def _pieces(text: str) -> Iterator[str]:
    while len(text) > _LONGEST_INPUT:
        piece = _UP_TO_A_BREAK.findall(text[:_LONGEST_INPUT])[0]
        yield piece
        text = text[len(piece) :]
    yield text
