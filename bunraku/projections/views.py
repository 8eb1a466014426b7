"""The views' file, and keeping it level with the log. Any process may do that, and none must."""

import sqlite3
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from bunraku.errors import BadInput, CheckFailed
from bunraku.events.codec import decode, kind_of, times_of
from bunraku.motion.clip import Clip
from bunraku.projections import tables
from bunraku.projections.tables import Row
from bunraku.store.log import Log, Place

_LOCK_TIMEOUT_S = 30
_BATCH = 2000


def views_path(log_path: Path) -> Path:
    return log_path.with_name(f"{log_path.stem}.views{log_path.suffix}")


class Views:
    """Opening brings them up to date. A damaged file, or another log's, is rebuilt."""

    def __init__(self, log: Log) -> None:
        self.log = log
        path = log.path and views_path(log.path)
        for target in (path, path) if path else ():
            try:
                self._open(target)
            except sqlite3.Error as error:
                # Being locked or read-only is no damage, and views in memory answer as well.
                if isinstance(error, sqlite3.OperationalError) and "no such" not in str(error):
                    break
                for suffix in ("", "-wal", "-shm"):
                    with suppress(OSError):
                        Path(f"{target}{suffix}").unlink()
            else:
                return
        self._open(":memory:")

    def catch_up(self) -> None:
        while self.log.follow(self._progress().position + 1, 1):
            with self._db.atomic():
                self._lock()
                self._project(self.log.follow(self._progress().position + 1, _BATCH))

    def query(self, sql: str, *parameters: Any) -> list[Row]:
        try:
            return list(self._db.query(sql, parameters))
        except sqlite3.DatabaseError as error:
            where = self.log.path and views_path(self.log.path)
            raise CheckFailed(
                f"{where} is damaged ({error}); delete it, and it is rebuilt"
            ) from None

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, target: Path | str) -> None:
        from sqlite_utils import Database  # Late, because a stage should start without waiting.

        connection = sqlite3.connect(target, timeout=_LOCK_TIMEOUT_S, check_same_thread=False)
        self._db: Database = Database(connection, execute_plugins=False)
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS progress (id INTEGER PRIMARY KEY, format INTEGER, "
                "position INTEGER, stream TEXT, version INTEGER)"
            )
            if not self._follows_this_log():
                with self._db.atomic():
                    self._lock()
                    if not self._follows_this_log():
                        self._start_afresh()
            self.catch_up()
        except BaseException:
            self.close()
            raise

    def _lock(self) -> None:
        """A write takes the lock. What was read before it may be stale, and is read again."""
        self._db.execute("UPDATE progress SET id = id")

    def _progress(self) -> Place:
        return Place(*self._db.execute("SELECT position, stream, version FROM progress").fetchone())

    def _follows_this_log(self) -> bool:
        formats = self._db.execute("SELECT format FROM progress").fetchall()
        if formats != [(tables.VIEWS_FORMAT,)] or {*tables.TABLES} - {*self._db.table_names()}:
            return False
        last = self._progress()
        return not last.position or [last] == [p for p, _, _ in self.log.follow(last.position, 1)]

    def _start_afresh(self) -> None:
        for name, columns in tables.TABLES.items():
            self._db.table(name).drop(ignore=True)
            self._db.table(name).create(dict(columns), pk="position")
        for name, key in tables.INDEXES:
            self._db.table(name).create_index(key)
        self._save(Place(0, "", 0))

    def _save(self, place: Place) -> None:
        self._db.execute(
            "REPLACE INTO progress VALUES (1, ?, ?, ?, ?)", (tables.VIEWS_FORMAT, *place)
        )

    def _project(self, batch: list[tuple[Place, str, bytes]]) -> None:
        rows: dict[str, list[Row]] = defaultdict(list)
        for place, topic, state in batch:
            try:
                if kind_of(topic) in tables.PROJECTED:
                    for name, row in tables.rows_for(place, decode(topic, state, _Unopened())):
                        rows[name].append(row)
            except (BadInput, CheckFailed):
                # One bad event must not hide all the others.
                fault = tables.invalid(None, "damaged_event", {"topic": topic})
                rows["invalid"].append(tables.placed(place, 0, 0) | fault)
        for name, added in rows.items():
            self._db.table(name).insert_all(added)
        for stream, state in {place.stream: state for place, _, state in batch}.items():
            with suppress(CheckFailed):
                self._db.execute(
                    "UPDATE sessions SET last_tick = ?, last_wall_ms = ? WHERE session_id = ?",
                    (*times_of(state), stream),
                )
        if batch:
            self._save(batch[-1][0])


class _Unopened:
    """The views refer to texts and clips, and never read them."""

    def text(self, ref: str) -> None:
        return None

    def clip(self, digest: str) -> Clip:
        return Clip(digest, b"")
