"""The rhythm of a stretch of speech, in ticks from its start: what the body keeps time to."""

from typing import NamedTuple

from attrs import frozen


class Accent(NamedTuple):
    """`strength` is from 0 to 100, within its own sentence."""

    tick: int
    strength: int


class Pause(NamedTuple):
    start_tick: int
    end_tick: int


@frozen
class Prosody:
    """The voice is heard from `first_tick` until `last_tick`, except in the `pauses`."""

    first_tick: int = 0
    last_tick: int = 0
    accents: tuple[Accent, ...] = ()
    pauses: tuple[Pause, ...] = ()

    def between(self, start: int, end: int) -> "Prosody":
        """The part within those ticks, counted from `start`."""
        first, last = (min(max(tick, start), end) for tick in (self.first_tick, self.last_tick))
        for pause in self.pauses:
            first = (
                min(pause.end_tick, end) if pause.start_tick <= first < pause.end_tick else first
            )
            last = (
                max(pause.start_tick, start) if pause.start_tick < last <= pause.end_tick else last
            )
        return Prosody(
            first - start,
            max(last, first) - start,
            tuple(
                Accent(a.tick - start, a.strength) for a in self.accents if start <= a.tick < end
            ),
            tuple(
                Pause(p.start_tick - start, p.end_tick - start)
                for p in self.pauses
                if first < p.start_tick and p.end_tick < last
            ),
        )
