"""Cut Chinese and English text into the sentences that each get a motion."""

import re
from collections.abc import Iterator

LONGEST_SENTENCE = 240

_CLOSERS = "\"'”’」』）)】》\\]"
_END = re.compile(
    rf"[。！？][。！？!?…]*[{_CLOSERS}]*"
    rf"|[.!?…]+[{_CLOSERS}]*(?=\s|$)"
    rf"|[!?]+[{_CLOSERS}]*(?=[\u3040-\u9fff])"
    rf"|(?<=[\u3040-\u9fff])[!?]+[{_CLOSERS}]*"
)
_TITLE = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Sr|Jr|vs|[Ee]\.g|[Ii]\.e|[A-HJ-Z])|^\s*\d{1,2})\.$"
)
_CONTINUES = re.compile(r"\s+[a-z]")
_BREATH = re.compile(r"[，、；：]|[,;:]\s")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
# A run of a thousand dots says no more than a few, and would make the search quadratic.
_LONG_RUN = re.compile(rf"([.!?…。！？{_CLOSERS}]{{12}})[.!?…。！？{_CLOSERS}]+")


def split_sentences(text: str) -> list[str]:
    """Pieces with no letter or digit in them, such as a lone "…", are not sentences."""
    lines = _LONG_RUN.sub(r"\1", _UNPRINTABLE.sub("", text)).splitlines()
    pieces = (piece for line in lines for whole in _at_marks(line) for piece in _shortened(whole))
    return [piece for piece in pieces if any(letter.isalnum() for letter in piece)]


def _at_marks(line: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(line):
        trails_off = end.group() != "." and _CONTINUES.match(line, end.end())
        if end.group()[0] in "!?" and end.group()[-1] in "!?":
            trails_off = False
        if trails_off or _TITLE.search(line[max(start, end.end() - 8) : end.end()]):
            continue
        yield line[start : end.end()]
        start = end.end()
    yield line[start:]


def _shortened(sentence: str) -> Iterator[str]:
    """Cut what is too long to say in one breath: at a comma, else at a space, else anywhere."""
    sentence, start = " ".join(sentence.split()), 0
    while len(sentence) - start > LONGEST_SENTENCE:
        low, high = start + LONGEST_SENTENCE // 3, start + LONGEST_SENTENCE
        breaths = [breath.end() for breath in _BREATH.finditer(sentence, low, high)]
        cut = breaths[-1] if breaths else sentence.rfind(" ", low, high) + 1 or high
        yield sentence[start:cut].strip()
        start = cut
    yield sentence[start:].strip()
