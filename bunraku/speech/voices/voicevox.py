"""VOICEVOX, which plans each mora's length and pitch and then speaks the plan."""

import json
import math
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from attrs import frozen

from bunraku.motion.delivery import Delivery, VoiceStyle
from bunraku.remote.deadline import Deadline
from bunraku.remote.server import Server, server_at
from bunraku.remote.settings import Settings
from bunraku.speech.phoneme import SILENCE, Phoneme, end_to_end
from bunraku.speech.voices.engine import Spoken, VoiceFailed, sound_from

# It goes back to the server with every field that it came with, so it stays as JSON.
Query = dict[str, Any]

_FRAMES_PER_SECOND = 93.75
_QUESTION_S = 0.15
# Intonation and volume.
_STYLES = {
    VoiceStyle.NEUTRAL: (1.0, 1.0),
    VoiceStyle.BRIGHT: (1.25, 1.0),
    VoiceStyle.CALM: (0.8, 0.9),
    VoiceStyle.SOFT: (0.9, 0.6),
}
# Its other names are IPA as they stand.
_IPA = {
    "pau": SILENCE,
    "u": "ɯ",
    **{"A": "ḁ", "I": "i̥", "U": "ɯ̥", "E": "e̥", "O": "o̥", "N": "ɴ", "cl": "ʔ"},
    **{"ch": "tɕ", "sh": "ɕ", "j": "dʑ", "y": "j", "f": "ɸ", "r": "ɾ", "g": "ɡ"},
    **{"ky": "kʲ", "gy": "ɡʲ", "ty": "tʲ", "dy": "dʲ", "ny": "ɲ", "hy": "ç", "ry": "ɾʲ"},
    **{"my": "mʲ", "by": "bʲ", "py": "pʲ", "kw": "kʷ", "gw": "ɡʷ"},
}


@frozen
class Voicevox:
    server: Server
    speaker: int

    def render(self, text: str, delivery: Delivery, deadline: Deadline) -> Spoken:
        base = re.sub(r"/(audio_query|synthesis|docs)$", "", self.server.path)
        who = {"speaker": str(self.speaker)}
        reply = self.server.post(f"{base}/audio_query", deadline, None, {"text": text, **who})
        try:
            query = json.loads(reply)
            _deliver(query, delivery)
            # Some versions speed up the silence at both ends, and some do not.
            plans = [_frames(query, edge_speed) for edge_speed in (query["speedScale"], 1)]
        except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError):
            raise VoiceFailed("the reply is no audio query; check the kind of server") from None
        sound = sound_from(self.server, f"{base}/synthesis", deadline, query, who)
        return Spoken(sound, _phonemes(plans, sound.seconds))


def open_voicevox(url: str, settings: Settings) -> Voicevox:
    server = server_at(url, "http://127.0.0.1:50021")
    speaker = settings.whole("speaker", 0, 2**32 - 1)
    settings.refuse_others()
    return Voicevox(server, 1 if speaker is None else speaker)


def _deliver(query: Query, delivery: Delivery) -> None:
    intonation, volume = _STYLES[delivery.style]
    query["speedScale"] *= delivery.speed
    query["intonationScale"] *= intonation
    query["volumeScale"] *= volume
    # A mora's pitch is the logarithm of its frequency. "pitchScale" would multiply that
    # logarithm, and so move a high voice by more semitones than a low one.
    for phrase in query["accent_phrases"]:
        for mora in phrase["moras"]:
            if mora["pitch"] > 0:
                mora["pitch"] += delivery.pitch * math.log(2) / 12


def _frames(query: Query, edge_speed: float) -> list[tuple[str, int]]:
    """The engine rounds each phoneme by itself, with ties to even as `round` has them."""
    lengths = [
        (SILENCE, query["prePhonemeLength"] / edge_speed),
        *((_IPA.get(name, name), s / query["speedScale"]) for name, s in _lengths(query)),
        (SILENCE, query["postPhonemeLength"] / edge_speed),
    ]
    return [(str(label), max(round(s * _FRAMES_PER_SECOND), 0)) for label, s in lengths]


def _lengths(query: Query) -> Iterator[tuple[str, float]]:
    for phrase in query["accent_phrases"]:
        moras = phrase["moras"]
        for mora in moras:
            if mora.get("consonant"):
                yield mora["consonant"], mora["consonant_length"]
            yield mora["vowel"], mora["vowel_length"]
        # A question rises on one more mora, which the query does not show.
        if phrase.get("is_interrogative") and moras and moras[-1]["pitch"] > 0:
            yield moras[-1]["vowel"], _QUESTION_S
        if pause := phrase.get("pause_mora"):
            fixed_s = query.get("pauseLength")
            length_s = pause["vowel_length"] if fixed_s is None else fixed_s
            yield "pau", length_s * query.get("pauseLengthScale", 1)


def _phonemes(plans: list[list[tuple[str, int]]], seconds: float) -> tuple[Phoneme, ...]:
    """Empty if no plan is as long as the sound: look-alike servers fill in dummy lengths."""
    for plan in plans:
        labels, frames = zip(*plan, strict=True)
        if abs(sum(frames) - seconds * _FRAMES_PER_SECOND) < 1.5:
            starts = (frame / _FRAMES_PER_SECOND for frame in accumulate(frames, initial=0))
            return end_to_end(zip(labels, starts, strict=False), seconds)
    return ()
