"""The tokens that VTube Studio has granted: one a machine, so that none is shown to another."""

import json
import os
import tempfile
from pathlib import Path

from bunraku import wire
from bunraku.errors import BadInput
from bunraku.files import MIB, read_text


def read_token(path: Path, machine: str) -> str | None:
    return _read(path).get(machine)


def save_token(path: Path, machine: str, token: str) -> None:
    """Only the user can read the file, from its first byte on. Raises `OSError`."""
    content = json.dumps(_read(path) | {machine: token}, indent=2)
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(".part", ".bunraku-", path.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="ascii") as file:
            file.write(content + "\n")
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _read(path: Path) -> dict[str, str]:
    """A damaged file costs the user one click, so it counts as an empty one."""
    try:
        content = wire.parse_json(read_text(path, MIB))
    except BadInput:
        return {}
    entries = content.items() if isinstance(content, dict) else ()
    return {machine: token for machine, token in entries if isinstance(token, str)}
