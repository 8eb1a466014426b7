"""One reply, read as it arrives."""

from functools import reduce
from operator import or_

from attrs import Factory, define, field

from bunraku.language.reply._hints import Hint
from bunraku.language.reply._markup import Markup
from bunraku.language.reply._sentences import Cutter, Line, joined


@define
class ReplyReader:
    """However the text is cut into pieces, the same lines come out."""

    _cutter: Cutter = Factory(Cutter)
    _markup: Markup = field()

    @_markup.default
    def _first_markup(self) -> Markup:
        return Markup(self._cutter.add)

    def feed(self, text: str, *, final: bool) -> list[Line]:
        """The sentences that are now complete."""
        self._markup.feed(text, final=final)
        self._cutter.cut(final=final)
        return self._take()

    def release(self) -> list[Line]:
        """Stop waiting for an emoji after the last sentence. One that comes later is dropped."""
        self._cutter.release()
        return self._take()

    @property
    def holding(self) -> bool:
        return self._cutter.held is not None

    @property
    def reasoning(self) -> bool:
        return self._markup.reasoning

    @property
    def leftover(self) -> Hint:
        """Once the text has ended: tags and directions that no sentence followed."""
        return self._cutter.hint

    def _take(self) -> list[Line]:
        lines, self._cutter.done = self._cutter.done, []
        return lines


def read_reply(text: str) -> list[Line]:
    return ReplyReader().feed(text, final=True)


def as_one_line(text: str) -> Line:
    """All that is spoken of a reply, with all its hints."""
    reader = ReplyReader()
    lines = reader.feed(text, final=True)
    hint = reduce(or_, [*(line.hint for line in lines), reader.leftover])
    return Line(joined(line.text for line in lines), hint)
