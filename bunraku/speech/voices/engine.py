"""What every speech engine gives back, and how it fails."""

import time
from typing import Protocol

from attrs import frozen

from bunraku.errors import BadInput
from bunraku.motion.delivery import Delivery
from bunraku.speech.phoneme import Phoneme
from bunraku.speech.sound import Sound, decode_sound

LONGEST_SPEECH_S = 600


class VoiceFailed(Exception):
    """A sentence got no sound. The message is one line, and holds no key."""


@frozen
class Spoken:
    """`phonemes` cover the sound from end to end, or are empty if the engine gives no times."""

    sound: Sound
    phonemes: tuple[Phoneme, ...] = ()


@frozen
class Deadline:
    at_s: float

    def left_s(self) -> float:
        """Raises `TimeoutError` when there is none left."""
        left_s = self.at_s - time.monotonic()
        if left_s <= 0:
            raise TimeoutError
        return left_s


class Engine(Protocol):
    def render(self, text: str, delivery: Delivery, deadline: Deadline) -> Spoken:
        """Nobody waits for it past the deadline, so it should give up by then."""


def sound_in(reply: bytes) -> Sound:
    try:
        return decode_sound(reply, LONGEST_SPEECH_S)
    except BadInput as error:
        raise VoiceFailed(f"the reply cannot be played: {error}") from None
