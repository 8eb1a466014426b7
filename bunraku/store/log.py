"""Streams of entries on any of eventsourcing's recorders. A session is one stream."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

from attrs import frozen
from eventsourcing.persistence import Notification, PersistenceError, StoredEvent

from bunraku.errors import CheckFailed
from bunraku.events.codec import Attachments, decode, encode
from bunraku.events.entry import Entry
from bunraku.motion.clip import Clip

_PAGE = 500


class Recorder(Protocol):
    """The part of an `ApplicationRecorder` that we use, and the side tables.

    `insert_events` takes `attachments`, and writes them in the events' own transaction.
    """

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> Any: ...
    def select_events(
        self, originator_id: str, *, gt: int | None, limit: int | None
    ) -> Sequence[StoredEvent]: ...
    def select_notifications(self, start: int | None, limit: int) -> Sequence[Notification]: ...
    def select_text(self, ref: str) -> str | None: ...
    def select_clip(self, digest: str) -> bytes | None: ...
    def close(self) -> None: ...


class Place(NamedTuple):
    """`position` orders the whole log, and may have gaps. An event's name is stream and version."""

    position: int
    stream: str
    version: int


@frozen
class Log:
    """`path` is None for a log in memory."""

    recorder: Recorder
    path: Path | None = None

    def append(self, stream: str, first_version: int, entries: Sequence[Entry]) -> None:
        """All or nothing. Versions count from 1, and one that is taken is an error."""
        attachments = Attachments()
        events = [
            StoredEvent(stream, version, *encode(entry, attachments))
            for version, entry in enumerate(entries, first_version)
        ]
        try:
            self.recorder.insert_events(events, attachments=attachments)
        except PersistenceError as error:
            raise CheckFailed(f"cannot write to {self}: {error}") from error

    def read(self, stream: str, first_version: int = 1) -> Iterator[tuple[int, Entry]]:
        """Versions and entries, with their texts, and with their clips checked."""
        version = first_version
        while page := self._guarded(
            self.recorder.select_events, stream, gt=version - 1, limit=_PAGE
        ):
            for stored in page:
                try:
                    if stored.originator_version != version:
                        raise CheckFailed("it is missing")
                    entry = decode(stored.topic, stored.state, self)
                except CheckFailed as error:
                    raise CheckFailed(f"session {stream}, event {version}: {error}") from None
                yield version, entry
                version += 1

    def follow(self, position: int, limit: int = _PAGE) -> list[tuple[Place, str, bytes]]:
        """The places, topics and states of the next events from `position` on, in all streams."""
        return [
            (Place(n.id, str(n.originator_id), n.originator_version), n.topic, n.state)
            for n in self._guarded(self.recorder.select_notifications, position, limit)
        ]

    def text(self, ref: str) -> str | None:
        text: str | None = self._guarded(self.recorder.select_text, ref)
        return text

    def clip(self, digest: str) -> Clip:
        packed = self._guarded(self.recorder.select_clip, digest)
        return Clip(digest, packed if isinstance(packed, bytes) else b"").verified()

    def _guarded(self, select: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return select(*args, **kwargs)
        except PersistenceError as error:
            raise CheckFailed(f"cannot read {self}: {error}") from error

    def __str__(self) -> str:
        return str(self.path or "the log in memory")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.recorder.close()
