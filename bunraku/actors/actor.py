"""What the conductor asks of an actor. Deciding needs no trio, so it can be re-simulated."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from attrs import frozen

from bunraku.errors import BadInput
from bunraku.events.decisions import ActorFailed
from bunraku.events.entry import Event, motion_of
from bunraku.events.private import Private
from bunraku.language.planners import PlannerFailed
from bunraku.speech.voice import VoiceFailed


@frozen
class Woken:
    """The tick that an actor asked for has come. It follows from its state, so it is not logged."""


Stimulus = Event | Woken


class Actor(ABC):
    name: ClassVar[str]
    hears: ClassVar[tuple[type, ...]]

    @abstractmethod
    def react(self, event: Stimulus, at_tick: int) -> Iterator[Event]: ...

    @abstractmethod
    def restart(self, event: Stimulus, at_tick: int) -> Iterator[Event]:
        """After `react` raised: drop what may be broken, and give `event` the safest answer."""

    @property
    def wake_tick(self) -> int | None:
        return None

    @property
    def busy(self) -> bool:
        """Whether a script must wait for this actor before it ends."""
        return False


def answer(actor: Actor, event: Stimulus, at_tick: int) -> list[Event]:
    """The actor's reaction. If it raises, a record of that, and what it does on restarting."""
    events: list[Event] = []
    for attempt in (actor.react, actor.restart):
        try:
            # What it said before it raised stands, since its state may already reflect that.
            for reply in attempt(event, at_tick):
                events.append(reply)
        except Exception as error:
            events.append(ActorFailed(actor.name, motion_of(event), describe(error)))
        else:
            break
    return events


def describe(error: BaseException) -> Private:
    """An error's message may quote what was said."""
    text = (
        str(error)
        if isinstance(error, BadInput | PlannerFailed | VoiceFailed)
        else f"{type(error).__name__}: {error}"
    )
    return Private(text.encode(errors="replace").decode())
