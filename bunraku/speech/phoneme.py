"""Speech sounds and their times, from the voices that know them."""

from collections.abc import Iterable

from attrs import frozen

SILENCE = "sil"


@frozen
class Phoneme:
    """`label` is "sil", or IPA with any marks after the letter. It holds no stress mark."""

    label: str
    start_s: float
    end_s: float


def end_to_end(starts: Iterable[tuple[str, float]], end_s: float) -> tuple[Phoneme, ...]:
    """Each label lasts until the next. Silences are joined, and what takes no time is dropped."""
    marks = [(label, min(max(start_s, 0.0), end_s)) for label, start_s in starts]
    phonemes: list[Phoneme] = []
    for (label, start_s), (_, next_s) in zip(marks, [*marks, ("", end_s)][1:], strict=True):
        if next_s <= start_s:
            continue
        if label == SILENCE and phonemes and phonemes[-1].label == SILENCE:
            start_s = phonemes.pop().start_s
        phonemes.append(Phoneme(label, start_s, next_s))
    return tuple(phonemes)
