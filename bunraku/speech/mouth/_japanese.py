"""Kana as IPA phonemes."""

import re
import unicodedata

_CONSONANTS = {"sh": "ɕ", "ch": "tɕ", "z": "dz", "j": "dʑ", "y": "j", "r": "ɾ"}
# Unicode names a kana by its row, which for these is not how it sounds.
_SOUNDED_AS = {"si": "shi", "ti": "chi", "tu": "tsu", "hu": "fu", "zi": "ji", "di": "ji", "wo": "o"}
_GREETINGS = {"こんにちは": "こんにちわ", "こんばんは": "こんばんわ"}


def pronounce(kana: str) -> list[str]:
    for written, said in _GREETINGS.items():
        kana = kana.replace(written, said)
    phonemes: list[str] = []
    for character in kana:
        name = unicodedata.name(character, "").lower()
        mora = name.rpartition(" ")[2]
        if "letter" not in name or name.endswith("small tu"):
            continue  # These only lengthen a neighbour, and the aligner finds lengths itself.
        if mora == "n":
            phonemes.append("ɴ")
        elif parts := re.fullmatch("(.*)([aiueo])", _SOUNDED_AS.get(mora, mora)):
            consonant, vowel = parts.groups()
            if "small" in name and phonemes:
                phonemes.pop()
            if consonant in ("m", "b", "p") and phonemes[-1:] == ["ɴ"]:
                phonemes[-1] = "m"
            phonemes += [_CONSONANTS.get(consonant, consonant), vowel] if consonant else [vowel]
    return phonemes
