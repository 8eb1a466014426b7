"""Read files as people really save them, and replace files without losing the old one."""

import codecs
import hashlib
import itertools
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bunraku.errors import BadInput, CheckFailed, at

MIB = 1 << 20

_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|", re.IGNORECASE)

# UTF-32's little-endian mark begins with UTF-16's, so it must be tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: {_cause(error, path)}") from None
    if too_large or len(data) > limit:
        raise BadInput(f"{path}: the file is over the limit of {limit // MIB} MiB")
    return data


def read_text(path: Path, limit: int) -> str:
    data = read_bytes(path, limit)
    with at(path):
        return decode(data)


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32, GBK or Windows-1252, with every line ending as "\\n"."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            # Joining files that each have a byte-order mark leaves marks inside.
            return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
    raise BadInput("this is not text in UTF-8, UTF-16 or GBK; save it as UTF-8")


def _likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    if b"\0" in data:
        even, odd = data[0::2].count(0), data[1::2].count(0)
        if min(even, odd) * 2 > max(even, odd):
            return []
        return ["utf-16-le" if odd > even else "utf-16-be"]
    if _is_western(data):
        return ["utf-8", "cp1252"]
    return ["utf-8", "gb18030"]


def _is_western(data: bytes) -> bool:
    """Chinese sets high bytes side by side; "café" and curly quotes leave them alone."""
    high = data[:MIB].translate(bytes(byte >> 7 for byte in range(256)))
    return high.count(b"\1\1") * 4 < high.count(b"\1")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path` and move into place at the end, so a failure leaves it as it was."""
    # A pipe or a device, such as /dev/stdout, can only be written in place.
    in_place = path.exists() and not path.is_file()
    target = path if in_place else path.resolve()
    draft = target if in_place else target.with_name(f".bunraku-{secrets.token_hex(4)}.part")
    try:
        file = draft.open("wb")
    except OSError as error:
        cause = "its folder does not exist" if not path.parent.exists() else _cause(error, path)
        raise BadInput(f"cannot write {path}: {cause}") from None
    try:
        with file:
            yield file
        if not in_place:
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CheckFailed(f"cannot write {path}: {_cause(error, path)}") from None
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


def _cause(error: OSError | ValueError, path: Path) -> str:
    if isinstance(error, ValueError):
        return "not a usable file name"
    if isinstance(error, FileNotFoundError):
        return "no such file"
    # Windows reports a folder as a matter of permission.
    if isinstance(error, IsADirectoryError | PermissionError) and path.is_dir():
        return "this is a folder; expected a file"
    return (error.strerror or str(error)).lower()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the folder {folder}: {_cause(error, folder)}") from None


def file_name(name: str) -> str:
    """A name that every system allows, without its extension. Different names stay different."""
    safe = re.sub(r"[^\w\- ]", "_", name)[:60].strip()
    if safe == name and not _RESERVED.fullmatch(name):
        return name
    return f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def free_name(path: Path) -> Path:
    """`path`, or the first of name-2, name-3 and so on that would overwrite nothing."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())
