"""When each word of a sentence is said: as aligned with its sound, else by its syllables."""

from attrs import frozen

from bunraku.motion.prosody import Prosody
from bunraku.motion.ticks import to_ms, to_ticks
from bunraku.speech.syllables import syllables


@frozen
class WordTimes:
    """`starts` pairs each word's offset in the text with its first tick."""

    text: str
    starts: tuple[tuple[int, int], ...]

    @staticmethod
    def read(text: str, aligned: str, prosody: Prosody) -> "WordTimes":
        """`aligned` is what `written` gave, or empty."""
        if aligned:
            numbers = [int(number) for number in aligned.split()]
            return WordTimes(text, tuple(zip(numbers[::2], numbers[1::2], strict=True)))
        spoken = syllables(text)
        if not spoken:
            return WordTimes(text, ())
        first_ms = spoken[0].start_ms
        pace = to_ms(prosody.last_tick - prosody.first_tick) / (spoken[-1].end_ms - first_ms)
        ticks = {s.offset: to_ticks((s.start_ms - first_ms) * pace) for s in reversed(spoken)}
        return WordTimes(text, tuple(sorted((k, prosody.first_tick + v) for k, v in ticks.items())))

    def written(self) -> str:
        """It gives away the words' lengths, so it is stored as privately as they are."""
        return " ".join(f"{offset} {tick}" for offset, tick in self.starts)

    def tick_of(self, offset: int) -> int | None:
        """When the word that holds this character starts."""
        return max((tick for start, tick in self.starts if start <= offset), default=None)

    def heard_by(self, tick: int) -> str:
        """The whole words that have begun."""
        unsaid = (offset for offset, start in self.starts if start >= tick)
        return self.text[: next(unsaid, len(self.text))].rstrip()
