"""The views' tables, and the row that each kind of event adds to them.

No row depends on another, so the views can be built in batches of any size. They hold no words:
a `text_id` points into the log's erasable side table.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from bunraku import wire
from bunraku.events.decisions import (
    ActorFailed,
    CheckpointTaken,
    ClipAccepted,
    ClipRejected,
    IntentChosen,
    PlanMissed,
)
from bunraku.events.entry import Entry, timestamp
from bunraku.events.inputs import ModelSwitched, PlanFailed, SessionStarted, SoundFailed
from bunraku.motion.ticks import to_ticks
from bunraku.store.log import Place

Row = dict[str, Any]

# Raise it when a table changes. Views of any other format are rebuilt.
VIEWS_FORMAT = 1

_EVERY_ROW = {
    "position": int,
    "session_id": str,
    "version": int,
    "tick": int,
    "wall_ms": int,
    "timestamp": str,
}
TABLES: Mapping[str, Mapping[str, type]] = {
    "sessions": _EVERY_ROW
    | {
        "seed": str,
        "intensity": float,
        "voice": str,
        "model_id": str,
        "profile_version": str,
        "planner_version": str,
        "primitives_version": str,
        "validator_version": str,
        "mixer_version": int,
        "last_tick": int,
        "last_wall_ms": int,
    },
    "checkpoints": _EVERY_ROW,
    "switches": _EVERY_ROW | {"model_id": str, "profile_version": str},
    "decisions": _EVERY_ROW
    | {
        "motion_id": str,
        "cause": str,
        "utterance_id": str,
        "text_id": str,
        "runtime_status": str,
        "intent": str,
        "source": str,
        "selected_intent": str,
        "end_tick": int,
    },
    "executions": _EVERY_ROW
    | {
        "motion_id": str,
        "primitives": str,
        "layer": str,
        "start_tick": int,
        "ticks": int,
        "clip_digest": str,
        "validation_status": str,
        "validation_warnings": str,
        "fallback_used": bool,
    },
    "invalid": _EVERY_ROW | {"motion_id": str, "reason": str, "details": str, "text_id": str},
}
INDEXES = (
    ("sessions", ("session_id",)),
    ("checkpoints", ("session_id", "tick")),
    ("decisions", ("motion_id",)),
    ("decisions", ("wall_ms",)),
    ("executions", ("motion_id",)),
    ("invalid", ("motion_id",)),
)
PROJECTED = (
    SessionStarted,
    ModelSwitched,
    CheckpointTaken,
    IntentChosen,
    ClipAccepted,
    ClipRejected,
    ActorFailed,
    SoundFailed,
    PlanFailed,
    PlanMissed,
)


def rows_for(place: Place, entry: Entry) -> Iterator[tuple[str, Row]]:
    row = placed(place, entry.tick, entry.wall_ms)
    match event := entry.event:
        case SessionStarted(versions=versions):
            yield "sessions", row | {
                "seed": str(event.seed),
                "intensity": event.intensity,
                "voice": event.voice,
                "model_id": event.profile.model_id,
                "profile_version": event.profile.profile_version,
                "planner_version": versions.planner,
                "primitives_version": versions.primitives,
                "validator_version": versions.validator,
                "mixer_version": versions.mixer,
            }  # fmt: skip
        case ModelSwitched(profile=profile):
            names = {"model_id": profile.model_id, "profile_version": profile.profile_version}
            yield "switches", row | names
        case CheckpointTaken():
            yield "checkpoints", row
        case IntentChosen(intent=intent):
            speech = event.sentence
            yield "decisions", row | {
                "motion_id": event.motion_id,
                "cause": event.cause.value,
                "utterance_id": speech and speech.utterance_id,
                "text_id": speech.text.ref if speech and speech.text else None,
                "runtime_status": event.status.value,
                "intent": intent.intent.value,
                "source": intent.source.value,
                "selected_intent": _json(intent),
                "end_tick": entry.tick + to_ticks(intent.duration_ms),
            }  # fmt: skip
        case ClipAccepted():
            corrected = event.warnings or event.fallback
            yield "executions", row | {
                "motion_id": event.motion_id,
                "primitives": _json(event.primitives),
                "layer": event.layer.label,
                "start_tick": event.start_tick,
                "ticks": event.ticks,
                "clip_digest": event.clip.digest,
                "validation_status": "corrected" if corrected else "accepted",
                "validation_warnings": _json(event.warnings),
                "fallback_used": event.fallback,
            }  # fmt: skip
        case ClipRejected(motion_id, primitives, warnings, fallback):
            reason = "safe_fallback_rejected" if fallback else "validator_rejected"
            details = {"primitive": next(iter(primitives), None), "warnings": warnings}
            yield "invalid", row | invalid(motion_id, reason, details)
        case ActorFailed(actor, motion_id, detail):
            reason = "motion_driver_failed" if actor == "synthesizer" else "actor_failed"
            yield "invalid", row | invalid(motion_id, reason, {"actor": actor}, detail.ref)
        case SoundFailed(motion_id, detail):
            yield "invalid", row | invalid(motion_id, "sound_failed", {}, detail.ref)
        case PlanFailed(motion_id, reason, detail):
            yield "invalid", row | invalid(motion_id, reason, {}, detail.ref)
        case PlanMissed(motion_id):
            yield "invalid", row | invalid(motion_id, "planner_late", {})


def placed(place: Place, tick: int, wall_ms: int) -> Row:
    values = (place.position, place.stream, place.version, tick, wall_ms, timestamp(wall_ms))
    return dict(zip(_EVERY_ROW, values, strict=True))


def invalid(motion_id: str | None, reason: str, details: object, text_id: str | None = None) -> Row:
    return {"motion_id": motion_id, "reason": reason, "details": _json(details), "text_id": text_id}


def _json(value: object) -> str:
    return json.dumps(wire.unstructure(value), ensure_ascii=False)
