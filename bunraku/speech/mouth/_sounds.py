"""The classes of sound that the network tells apart, and how the lips stand for each."""

import unicodedata
from enum import IntEnum, auto

import numpy as np

from bunraku.motion.pose import Floats


class Sound(IntEnum):
    """The network's outputs, in order. A change here needs new weights."""

    SILENCE = 0
    STEADY = auto()  # A tone or a hiss, which is not speech.
    M = auto()
    P = auto()
    F = auto()
    W = auto()
    N = auto()
    T = auto()
    K = auto()
    S = auto()
    SH = auto()
    TH = auto()
    H = auto()
    L = auto()
    R = auto()
    Y = auto()
    AA = auto()
    AE = auto()
    UH = auto()
    AW = auto()
    EH = auto()
    E = auto()
    O = auto()  # noqa: E741
    SCHWA = auto()
    ER = auto()
    IH = auto()
    EE = auto()
    OO = auto()


# Each row: IPA letters, opening, shape, and the nearest of the five vowels.
_LIPS = {
    Sound.SILENCE: ("", 0.0, 0.0, ""),
    Sound.STEADY: ("", 0.9, 0.0, "a"),
    Sound.M: ("mɱ", 0.0, 0.0, ""),
    Sound.P: ("pbɓʙ", 0.0, 0.0, ""),
    Sound.F: ("fvɸβʋ", 0.15, 0.1, ""),
    Sound.W: ("wʍɥ", 0.18, -1.0, "u"),
    Sound.N: ("nŋɲɳɴ", 0.22, 0.0, ""),
    Sound.T: ("tdʈɖɾʔ", 0.22, 0.1, ""),
    Sound.K: ("kgɡcɟq", 0.22, 0.0, ""),
    Sound.S: ("szʦʣ", 0.21, 0.4, "i"),
    Sound.SH: ("ʃʒɕʑʂçʧʤʨ", 0.21, -0.2, ""),
    Sound.TH: ("θð", 0.22, 0.1, ""),
    Sound.H: ("hɦxχɣħ", 0.26, 0.0, ""),
    Sound.L: ("lɫɭʎɬɺ", 0.24, 0.0, ""),
    Sound.R: ("rɹɻʐʁʀɽ", 0.23, -0.3, ""),
    Sound.Y: ("jʝ", 0.24, 0.7, "i"),
    Sound.AA: ("aɑɒɶ", 0.98, 0.0, "a"),
    Sound.AE: ("æ", 0.98, 0.35, "a"),
    Sound.UH: ("ʌɐ", 0.72, 0.0, "a"),
    Sound.AW: ("ɔ", 0.72, -0.7, "o"),
    Sound.EH: ("ɛ", 0.68, 0.6, "e"),
    Sound.E: ("e", 0.56, 0.8, "e"),
    Sound.O: ("oøœɵ", 0.56, -0.9, "o"),
    Sound.SCHWA: ("əɤɘ", 0.47, 0.0, "ae"),
    Sound.ER: ("ɚɜɝɞ", 0.47, -0.2, "eo"),
    Sound.IH: ("ɪᵻɨ", 0.4, 0.7, "i"),
    Sound.EE: ("i", 0.35, 1.0, "i"),
    Sound.OO: ("uʊɯyʉʏ", 0.36, -1.0, "u"),
}
_BY_LETTER = {letter: sound for sound, row in _LIPS.items() for letter in row[0]}

OPENING: Floats = np.array([_LIPS[sound][1] for sound in Sound])
SHAPE: Floats = np.array([_LIPS[sound][2] for sound in Sound])
VOWEL_SHARES: Floats = np.array(
    [[(vowel in _LIPS[s][3]) / max(len(_LIPS[s][3]), 1) for vowel in "aiueo"] for s in Sound]
)
CLOSURES = [Sound.M, Sound.P]
VOWELS = [sound for sound in Sound if sound >= Sound.AA]
_HISSES = frozenset({Sound.S, Sound.SH})
_PAUSES = frozenset({"sil", "sp", "pau"})


def sounds_of(label: str) -> list[Sound]:
    """What one IPA phoneme is made of: two sounds for a diphthong, none for an unknown label."""
    if label in _PAUSES:
        return [Sound.SILENCE]
    letters = unicodedata.normalize("NFD", label.lower().replace("ç", "ɕ"))
    sounds = [_BY_LETTER[letter] for letter in letters if letter in _BY_LETTER]
    if any(sound in VOWELS for sound in sounds):
        return sounds
    # An affricate sounds like its hiss, and other marks (pʰ, my) do not change the lips.
    return ([sound for sound in sounds if sound in _HISSES] or sounds)[:1]
