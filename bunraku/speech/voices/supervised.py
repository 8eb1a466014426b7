"""The promises that all voices share: one deadline, one kind of failure, and no silence."""

import re
from functools import partial

import numpy as np
from attrs import field, frozen

from bunraku.motion.delivery import PLAIN, Delivery
from bunraku.remote.deadline import within
from bunraku.remote.server import ServerFailed
from bunraku.speech.voices.engine import Engine, Spoken, VoiceFailed

DEADLINE_S = 15.0

_LONGEST_CAUSE = 400
# Three steps of 16 bits: zeros are not quite zeros after dither or a lossy codec.
_QUIETEST_PEAK = 1e-4
_UNSPEAKABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@frozen
class Supervised:
    name: str
    _engine: Engine = field(repr=False)
    deadline_s: float

    def speak(self, text: str, delivery: Delivery = PLAIN) -> Spoken:
        text = _on_one_line(text)
        if not text:
            raise self._failure("there is nothing to say")
        try:
            spoken = within(self.deadline_s, partial(self._engine.render, text, delivery))
        except TimeoutError:
            cause = f"no sound within {self.deadline_s:g} s; the setting timeout allows longer"
            raise self._failure(cause) from None
        except (ServerFailed, VoiceFailed) as error:
            raise self._failure(str(error)) from None
        if np.abs(spoken.sound.samples).max(initial=0) < _QUIETEST_PEAK:
            raise self._failure("it gave only silence, so it failed or found nothing to say")
        return spoken

    def _failure(self, cause: str) -> VoiceFailed:
        cause = _on_one_line(cause)
        if len(cause) > _LONGEST_CAUSE:
            cause = f"{cause[:_LONGEST_CAUSE]}..."
        return VoiceFailed(f"the voice {self.name} failed: {cause}")


def _on_one_line(text: str) -> str:
    return " ".join(_UNSPEAKABLE.sub(" ", text).split())
