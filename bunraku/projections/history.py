"""Past motions, as the views know them."""

import json

from attrs import frozen

from bunraku import wire
from bunraku.motion.intent import MotionIntent
from bunraku.projections.views import Views

_MOTIONS = (
    "SELECT decisions.*, executions.primitives FROM decisions "
    "LEFT JOIN executions USING (motion_id) WHERE {} ORDER BY decisions.position DESC LIMIT ?"
)


@frozen(kw_only=True)
class MotionRecord:
    """`utterance_id` is None for a gesture that no speech caused."""

    motion_id: str
    session_id: str
    wall_ms: int
    utterance_id: str | None
    text: str
    intent: MotionIntent
    primitives: tuple[str, ...]
    start_tick: int
    end_tick: int


def past_motions(
    views: Views,
    *,
    last: int | None,
    since_ms: int | None = None,
    until_ms: int | None = None,
    before: str | None = None,
    gestures: bool = False,
) -> list[MotionRecord]:
    """The `last` that started within the times given and `before` a motion, oldest first."""
    bounds = {
        "decisions.wall_ms >= ?": since_ms,
        "decisions.wall_ms <= ?": until_ms,
        "decisions.position < (SELECT position FROM decisions WHERE motion_id = ?)": before,
    }
    given = {clause: ms for clause, ms in bounds.items() if ms is not None}
    where = " AND ".join(["1" if gestures else "cause = 'speech'", *given])
    return _select(views, where, *given.values(), -1 if last is None else last)[::-1]


def find_motion(views: Views, motion_id: str) -> MotionRecord | None:
    return next(iter(_select(views, "motion_id = ?", motion_id, 1)), None)


def _select(views: Views, where: str, *parameters: object) -> list[MotionRecord]:
    return [
        MotionRecord(
            motion_id=row["motion_id"],
            session_id=row["session_id"],
            wall_ms=row["wall_ms"],
            utterance_id=row["utterance_id"],
            text=(row["text_id"] and views.log.text(row["text_id"])) or "",
            intent=wire.structure(json.loads(row["selected_intent"]), MotionIntent),
            primitives=tuple(json.loads(row["primitives"] or "[]")),
            start_tick=row["tick"],
            end_tick=row["end_tick"],
        )
        for row in views.query(_MOTIONS.format(where), *parameters)
    ]
