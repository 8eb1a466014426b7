"""A second opinion on English phoneme times, from the PocketSphinx forced aligner.

Piper's own times are often a frame or two off, which is most of a lip closure.
"""

import re
from functools import cache

import attrs
import numpy as np
from pocketsphinx import Decoder
from scipy.signal import resample_poly

from training.mouth.recording import Recording, Timed

_IPA = {
    "AA": "ɑ", "AE": "æ", "AH": "ə", "AO": "ɔ", "AW": "aʊ", "AY": "aɪ", "CH": "tʃ", "DH": "ð",
    "EH": "ɛ", "ER": "ɚ", "EY": "eɪ", "HH": "h", "IH": "ɪ", "IY": "i", "JH": "dʒ", "NG": "ŋ",
    "OW": "oʊ", "OY": "ɔɪ", "SH": "ʃ", "TH": "θ", "UH": "ʊ", "UW": "u", "Y": "j", "ZH": "ʒ",
}  # fmt: skip
_FRAME_S = 0.01


def with_aligner_labels(recording: Recording) -> Recording:
    """The recording with a second labelling, or unchanged if the aligner fails on it."""
    sound = resample_poly(recording.samples, 16_000, recording.rate)
    dither = np.random.default_rng(0).normal(0, 4, len(sound))
    pcm = (sound * 20_000 + dither).astype(np.int16).tobytes()
    decoder = _decoder()
    try:
        decoder.set_align_text(" ".join(re.findall(r"[a-z']+", recording.text.lower())))
        _decode(decoder, pcm)
        decoder.set_alignment()
        _decode(decoder, pcm)
    except RuntimeError:
        return recording
    stressed = [(start, end) for label, start, end in recording.labellings[0] if label == "ʌ"]
    times: list[Timed] = []
    for phone in decoder.get_alignment().phones():
        start = phone.start * _FRAME_S
        end = start + phone.duration * _FRAME_S
        label = "sil" if phone.name.startswith("+") else _IPA.get(phone.name, phone.name.lower())
        # Its dictionary has no stress marks, and so one symbol for these two vowels.
        if label == "ə" and any(a < end and start < b for a, b in stressed):
            label = "ʌ"
        times.append((label, start, end))
    return attrs.evolve(recording, labellings=(*recording.labellings, times))


@cache
def _decoder() -> Decoder:
    return Decoder(lm=None, bestpath=False, loglevel="FATAL")


def _decode(decoder: Decoder, pcm: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(pcm, full_utt=True)
    decoder.end_utt()
