"""Reading files, with errors that name them."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import yaml

from dialogue_pipeline.core import InputError

_BOM = b"\xef\xbb\xbf"
_COMMENT_HEADER = re.compile(rb"\A(?:\s*#[^\n]*\n)+")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """A corpus or a table is a million objects without cycles. Scanning them as they are made would double the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def parse_json[T](content: bytes, kind: type[T], name: str | Path, line: int | None = None) -> T:
    """Decode UTF-8 JSON of that type: a file, or that line of it. The Cambridge corpora open with `#` lines."""
    place = f"{name}, line {line}" if line else name
    body = _COMMENT_HEADER.sub(b"", content.removeprefix(_BOM))
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: unexpected content. {error}. Correct it, or get the file again.") from None
    except RecursionError:
        raise too_deep(place) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if not line and (offset := re.search(r"\(byte (\d+)\)", str(error))):
            line = content.count(b"\n", 0, len(content) - len(body) + int(offset[1])) + 1
            place = f"{name}, line {line}"
        raise InputError(f"{place}: not valid UTF-8 JSON ({error}). Correct it, or get the file again.") from None


def parse_yaml[T](path: Path, kind: type[T], fix: str = "Correct it.") -> T:
    """Every scalar is read as text, so that "no" and 007 stay what the user typed."""
    try:
        return msgspec.convert(yaml.load(read_bytes(path), yaml.BaseLoader), kind, strict=False)
    except yaml.MarkedYAMLError as error:  # its own message quotes the line, which may hold a password
        place = f"{path}, line {error.problem_mark.line + 1}" if error.problem_mark else path
        raise InputError(f"{place}: {' '.join(filter(None, [error.context, error.problem]))}. {fix}") from None
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}. {fix}") from None
    except RecursionError:
        raise too_deep(path) from None


def too_deep(place: str | Path) -> InputError:
    return InputError(f"{place}: lists or objects are nested too deeply. Check its brackets, or name another file.")
