"""Read a whole script and check every line of it, before anything is performed or recorded."""

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from bunraku import wire
from bunraku.actors.stage import Arrival
from bunraku.errors import BadInput, at
from bunraku.files import MIB, read_text
from bunraku.hosts.messages import End, Message, Say
from bunraku.hosts.reception import Reception
from bunraku.live2d.motions.catalogue import Catalogue
from bunraku.motion.ticks import to_ticks

LARGEST_SCRIPT = 256 * MIB


@frozen
class Script:
    """Inputs with their ticks, in order. `notes` tell of what will have no effect."""

    arrivals: tuple[tuple[int, Arrival], ...]
    notes: tuple[str, ...] = ()


def read_script(path: Path, catalogue: Catalogue) -> Script:
    """A `.jsonl` file holds a message a line, and any other an utterance a line."""
    # Not `splitlines`, which would also cut at separators that JSON allows inside a text.
    lines = read_text(path, LARGEST_SCRIPT).split("\n")
    is_json = path.suffix.lower() == ".jsonl"
    contents = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{path}, line {number}"
            with at(place):
                content = (
                    wire.parse_json(line) if is_json else {"type": "say", "text": line.strip()}
                )
            contents.append((place, content))
    if not contents:
        raise BadInput(f"{path} is empty; expected an utterance or a message on each line")
    return script_of(contents, path.parent, catalogue)


def script_of(contents: Sequence[tuple[str, object]], folder: Path, catalogue: Catalogue) -> Script:
    """From messages as parsed JSON, each with the place that an error should name."""
    placed: list[tuple[int, str, Message]] = []
    notes, tick = [], 0
    for place, content in contents:
        with at(place):
            message: Message = wire.structure(content, Message)  # type: ignore[arg-type]
        assert isinstance(content, dict)
        unknown = [key for key in wire.unknown_keys(content, type(message)) if key != "type"]
        notes += [f"{place}: {wire.shown(key)} is no field of {content['type']}" for key in unknown]
        tick = tick if message.at_ms is None else to_ticks(message.at_ms)
        placed.append((tick, place, message))

    ids = frozenset(m.id for _, _, m in placed if isinstance(m, Say) and m.id)
    reception = Reception(catalogue, folder, ids)
    arrivals = []
    for tick, place, message in placed:
        with at(place):
            arrivals.append((tick, reception.admit(message)))

    in_time = sorted(placed, key=lambda item: item[0])
    end = next(
        (i for i, (_, _, message) in enumerate(in_time) if isinstance(message, End)), len(in_time)
    )
    notes += [
        f"{place}: this and any later line come after the end"
        for _, place, _ in in_time[end + 1 :][:1]
    ]
    return Script(tuple(sorted(arrivals, key=lambda item: item[0])), tuple(notes))
