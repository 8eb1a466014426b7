"""A log that never reaches the disk, for `--log off`."""

from collections.abc import Sequence
from typing import Any

from eventsourcing.persistence import StoredEvent
from eventsourcing.popo import POPOApplicationRecorder

from bunraku.events.codec import Attachments
from bunraku.store.log import Log


def memory_log() -> Log:
    return Log(_MemoryRecorder())


class _MemoryRecorder(POPOApplicationRecorder):
    def __init__(self) -> None:
        super().__init__()
        self._shelved = Attachments()

    def _update_table(
        self, stored_events: Sequence[StoredEvent], **kwargs: Any
    ) -> Sequence[int] | None:
        self._shelved.texts.update(kwargs["attachments"].texts)
        self._shelved.clips.update(kwargs["attachments"].clips)
        return super()._update_table(stored_events)

    def select_text(self, ref: str) -> str | None:
        return self._shelved.texts.get(ref)

    def select_clip(self, digest: str) -> bytes | None:
        return self._shelved.clips.get(digest)

    def close(self) -> None:
        """There is nothing to let go of, and the entries stay readable."""
