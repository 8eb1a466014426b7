"""An utterance's text on its way to sentences, whether it came whole or is still coming."""

from collections.abc import Iterable

from attrs import Factory, define, evolve

from bunraku.actors.playhead import PATIENCE_TICKS
from bunraku.events.decisions import Sentence
from bunraku.events.inputs import Passage
from bunraku.events.private import Private, words
from bunraku.language.reply import LONGEST_SENTENCE, Hint, Line, ReplyReader
from bunraku.motion.direction import UNDIRECTED, Direction
from bunraku.motion.ticks import to_ticks

# How long a finished sentence waits to see whether an emoji follows it.
_HOLD_TICKS = to_ticks(100)


@define
class Draft:
    """`stem` begins its motions' ids. With `slow`, a sentence's plan is worth waiting for.

    With `own_sound`, the host supplies the sound, which is heard even if there are no words.
    """

    stem: str
    slow: bool
    own_sound: bool
    direction: Direction = UNDIRECTED
    reader: ReplyReader = Factory(ReplyReader)
    count: int = 0
    musing: bool = False
    give_up_tick: int | None = None
    release_tick: int | None = None

    def whole(self, passage: Passage) -> list[Sentence]:
        self.reader, self.direction = ReplyReader(), passage.direction
        lines = self.reader.feed(words(passage.text), final=True)
        # A passage's pause comes after its last sentence.
        self.direction = evolve(passage.direction, pause_after_ticks=0)
        earlier = self._numbered(lines[:-1])
        self.direction = passage.direction
        return earlier + self._numbered(lines[-1:])

    def feed(self, text: str, tick: int, *, final: bool) -> list[Sentence]:
        lines = self.reader.feed(text, final=final)
        self.heard_from(tick)
        self.release_tick = tick + _HOLD_TICKS if self.reader.holding else None
        if self.reader.reasoning:
            lines, self.release_tick = lines + self.reader.release(), None
        # She goes on thinking until she has something to say.
        self.musing = not final and (self.reader.reasoning or (self.musing and not lines))
        return self._numbered(lines)

    def release(self) -> list[Sentence]:
        self.release_tick, self.musing = None, False
        return self._numbered(self.reader.release())

    def unread(self, text: str) -> list[Sentence]:
        """For when reading it raised: cut anywhere."""
        cuts = (text[at : at + LONGEST_SENTENCE] for at in range(0, len(text), LONGEST_SENTENCE))
        return self._numbered(Line(cut.strip()) for cut in cuts if cut.strip())

    def wordless(self) -> Sentence:
        """For sound that has no transcript, or none yet."""
        self.count += 1
        return Sentence(f"{self.stem}.{self.count}", None, self.direction)

    def for_bare_sound(self) -> list[Sentence]:
        return [self.wordless()] if self.own_sound and not self.count else []

    def heard_from(self, tick: int) -> None:
        self.give_up_tick = tick + PATIENCE_TICKS

    def _numbered(self, lines: Iterable[Line]) -> list[Sentence]:
        sentences = []
        for line in lines:
            self.count += 1
            direction = hinted(self.direction, line.hint)
            sentences.append(
                Sentence(
                    f"{self.stem}.{self.count}",
                    Private(line.text),
                    direction,
                    awaits_plan=self.slow and direction.intent is None,
                    odd_tags=Private(" ".join(line.hint.odd_tags)) if line.hint.odd_tags else None,
                )
            )
        return sentences


def hinted(direction: Direction, hint: Hint) -> Direction:
    """What the host asked for in so many words beats what the text hints at."""
    return evolve(
        direction,
        intent=direction.intent or hint.intent,
        emotion=direction.emotion or hint.emotion,
        tint=hint.tint,
    )
