"""Timing from text alone: how long it takes to say, and a mouth that pulses by syllable."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from bunraku.motion.pose import Floats
from bunraku.motion.ticks import TICKS_PER_SECOND, to_ticks

_TOKEN = re.compile(r"(?P<word>[a-z']+)|(?P<pause>[,;:、—…]+|\.\.+)|(?P<sign>[^\W_])")
_NUCLEUS = re.compile(r"[aeiouy]+")
_SILENT_E = re.compile(r"(?<=[^aeiouyl])e$|(?<=[^aeiouytd])ed$|(?<=[^aeiouyscxzgh])es$")
_OPENING = {"a": 0.9, "o": 0.75, "e": 0.62, "u": 0.5, "i": 0.48, "y": 0.45}
_LEAD_MS = 50
_PAUSE_MS = 220


class Syllable(NamedTuple):
    """`offset` is where its word or sign starts in the text."""

    start_ms: float
    length_ms: float
    opening: float
    offset: int

    @property
    def end_ms(self) -> float:
        return self.start_ms + self.length_ms


def syllables(text: str) -> list[Syllable]:
    """About five a second, as both Mandarin and English are spoken."""
    plain = "".join(unicodedata.normalize("NFKD", letter)[0].lower()[0] for letter in text)
    found: list[Syllable] = []
    at_ms = float(_LEAD_MS)
    for token in _TOKEN.finditer(plain.replace("’", "'")):
        if token["pause"]:
            at_ms += _PAUSE_MS if found else 0
            continue
        if token["word"]:
            nuclei = _NUCLEUS.findall(_SILENT_E.sub("", token["word"])) or ["e"]
            length_ms = min(150 + 18 * len(token["word"]) / len(nuclei), 280)
            openings = [_OPENING[nucleus[0]] for nucleus in nuclei]
        else:
            # The vowel of a Chinese sign is unknown here, so its code point varies the opening.
            length_ms, openings = 205, [0.5 + ord(token["sign"]) * 7 % 9 / 20]
        for opening in openings:
            found.append(Syllable(at_ms, length_ms, opening, token.start()))
            at_ms += length_ms
    return found


def speaking_ticks(text: str) -> int:
    return to_ticks(max((syllable.end_ms for syllable in syllables(text)), default=0))


def turn_ticks(voiced_ticks: int) -> int:
    """With a breath after the sentence, and time enough for "Yes." to finish its nod."""
    return max(voiced_ticks + to_ticks(300), to_ticks(1150))


def pulses(text: str) -> Floats:
    """The lips do not quite meet between syllables, which would look like chatter."""
    ms = np.arange(speaking_ticks(text) + 4) * 1000 / TICKS_PER_SECOND
    mouth = np.zeros(len(ms))
    for syllable in syllables(text):
        middle = syllable.start_ms + syllable.length_ms / 2
        away = np.clip((ms - middle) / (0.72 * syllable.length_ms), -1, 1)
        mouth = np.maximum(mouth, syllable.opening * np.cos(np.pi / 2 * away) ** 2)
    return mouth


def heard(text: str, share: float) -> str:
    """The whole words that have begun once `share` of the sentence has been said."""
    spoken = syllables(text)
    now_ms = share * max((syllable.end_ms for syllable in spoken), default=0)
    begun = max((s.offset for s in spoken if s.start_ms < now_ms), default=-1)
    return text[: next((s.offset for s in spoken if s.offset > begun), len(text))].rstrip()
