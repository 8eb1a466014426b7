"""What turns a sentence into sound, and how one is chosen by name."""

from typing import Protocol

from bunraku.errors import BadInput
from bunraku.speech.espeak import Espeak, find_espeak
from bunraku.speech.sound import Sound

NO_VOICE = "none"


class Voice(Protocol):
    name: str

    def speak(self, text: str) -> Sound:
        """Blocks, so it is called in a worker thread."""


def choose_voice(name: str | None) -> Voice | None:
    """None stands for no voice. Without a name, espeak-ng speaks where it is installed."""
    if name == NO_VOICE:
        return None
    if name not in (None, Espeak.name):
        raise BadInput(f'the voice is "{name}"; expected none or espeak')
    program = find_espeak()
    if program is None and name is not None:
        raise BadInput(
            "the voice espeak needs the program espeak-ng, which is not installed "
            "(Debian: apt-get install espeak-ng; macOS: brew install espeak-ng; "
            "Windows: winget install eSpeak-NG.eSpeak-NG)"
        )
    return Espeak(program) if program else None
