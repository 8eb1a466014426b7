"""Finds the words in a text and the sounds that each should make."""

import re
import unicodedata
from collections.abc import Iterator

from attrs import frozen

from bunraku.speech.mouth import _english, _japanese, _mandarin, _numbers
from bunraku.speech.mouth._sounds import Sound, sounds_of

_HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_KANA = "\u3041-\u3096\u3099\u309a\u30a1-\u30fa\u30fc\uff66-\uff9f"
_LETTER = rf"(?:[^\W\d_{_HAN}{_KANA}]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"(?P<han>[{_HAN}]+)|(?P<kana>[{_KANA}]+)|(?P<number>\d+(?:,\d{{3}})*(?:\.\d+)?%?)"
    rf"|(?P<letters>{_LETTER}+(?:['’]{_LETTER}+)*)"
)
_SOUNDS_IN_A_KANJI = 3
_NEARBY = 4


@frozen
class Word:
    """`text[start:end]` and its sounds. None stands for a sound that the writing does not tell."""

    start: int
    end: int
    sounds: tuple[Sound | None, ...]


def words_in(text: str) -> list[Word]:
    japanese = re.search(f"[{_KANA}]", text) is not None
    tokens = list(_TOKEN.finditer(text))
    english = {token: _english_words(token) for token in tokens}
    lexicon = _english.pronounce(word for words in english.values() for word in words)
    found: list[Word] = []
    for token in tokens:
        if english[token]:
            phonemes = [phoneme for word in english[token] for phoneme in lexicon[word]]
            found.append(_word(*token.span(), phonemes))
        elif token.lastgroup == "letters":
            found.append(Word(*token.span(), (None,) * len(token[0])))
        else:
            found += _japanese_words(token) if japanese else _chinese_words(token)
    return [word for word in found if word.sounds]


def _english_words(token: re.Match[str]) -> list[str]:
    """The token in plain English letters, or nothing if it is read in another language."""
    if token.lastgroup == "number":
        around = token.string[max(token.start() - _NEARBY, 0) : token.end() + _NEARBY]
        return [] if re.search(f"[{_HAN}{_KANA}]", around) else _numbers.in_english(token[0])
    letters = unicodedata.normalize("NFKD", token[0].replace("’", "'"))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [plain] if plain.isascii() else []


def _chinese_words(token: re.Match[str]) -> Iterator[Word]:
    if token.lastgroup == "number":
        han = _numbers.in_chinese(token[0], before=token.string[token.end() :][:1])
        yield _word(*token.span(), [p for syllable in _mandarin.pronounce(han) for p in syllable])
        return
    for at, phonemes in enumerate(_mandarin.pronounce(token[0]), token.start()):
        yield _word(at, at + 1, phonemes) if phonemes else Word(at, at + 1, (None, None))


def _japanese_words(token: re.Match[str]) -> Iterator[Word]:
    if token.lastgroup == "han":
        yield Word(*token.span(), (None,) * _SOUNDS_IN_A_KANJI * len(token[0]))
        return
    kana = _numbers.in_japanese(token[0]) if token.lastgroup == "number" else token[0]
    yield _word(*token.span(), _japanese.pronounce(unicodedata.normalize("NFKC", kana)))


def _word(start: int, end: int, phonemes: list[str]) -> Word:
    return Word(start, end, tuple(sound for phoneme in phonemes for sound in sounds_of(phoneme)))
