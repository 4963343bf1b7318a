"""Reading JSON, with errors that name the file."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from dialogue_pipeline.domain import InputError

T = TypeVar("T")

_BOM = b"\xef\xbb\xbf"
_COMMENT_HEADER = re.compile(rb"\A(?:\s*#[^\n]*\n)+")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None


def parse_json(content: bytes, kind: type[T], name: str | Path) -> T:
    """Decode UTF-8 JSON of that type. The Cambridge corpora open with `#` lines, which are skipped."""
    body = _COMMENT_HEADER.sub(b"", content.removeprefix(_BOM))
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{name}: unexpected content. {error}. Correct it, or get the file again.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        offset = re.search(r"\(byte (\d+)\)", str(error))
        line = content.count(b"\n", 0, len(content) - len(body) + int(offset[1])) + 1 if offset else None
        place = f"{name}, line {line}" if line else name
        raise InputError(f"{place}: not valid UTF-8 JSON ({error}). Correct it, or get the file again.") from None
