"""Writing files so that nothing is lost: whole or not at all, one command at a time, and never over a user's file.

Each output folder has a hidden one with the checksum of every file written there. A file is ours to replace or
remove only while it has that checksum.
"""

import glob
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

import filelock
import msgspec
from msgspec import Struct

from dialogue_pipeline.core import InputError

RECORDS = ".dialogue-pipeline"


class _Record(Struct):
    """The checksums of a file's latest content and the one before, since an interrupted write may leave either."""

    version: Literal[1]
    sha256: list[str]


def note_about(path: Path, kind: str) -> Path:
    """The place for a note of that kind about a file."""
    return path.parent / RECORDS / f"{path.name}.{kind}"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_own(path: Path) -> bool:
    """Whether this program wrote the file, and nobody has changed it since."""
    return _recorded_checksum(path) is not None


def refuse_foreign(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.path.lexists(path) and not is_own(path):
            raise _foreign(path)


@contextmanager
def reserve(paths: Iterable[Path]) -> Iterator[None]:
    """Around the work that ends in these files: fail now if one is a user's, or if another command is making it."""
    paths = [path.parent.resolve() / path.name for path in paths]
    refuse_foreign(path for path in paths if not note_about(path, "lock").exists())  # before anything is created
    with ExitStack() as locks:
        for path in paths:
            with writing(path):
                locks.enter_context(_lock(path))
                for draft in (path.parent / RECORDS).glob(f"{glob.escape(path.name)}.*.part"):
                    draft.unlink()
        refuse_foreign(paths)
        yield


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write there into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Make room, or choose another place.") from None


def write_bytes(path: str | Path, content: bytes) -> None:
    path = Path(path)
    before = _recorded_checksum(path)
    if before is None and os.path.lexists(path):
        raise _foreign(path)
    record = _Record(1, [hashlib.sha256(content).hexdigest(), *filter(None, [before])])
    with writing(path):
        (path.parent / RECORDS).mkdir(parents=True, exist_ok=True)
        draft = note_about(path, f"{os.getpid()}.part")
        _write_whole(note_about(path, "written"), msgspec.json.encode(record), draft)
        _write_whole(path, content, draft)


def write_json(path: str | Path, content: object) -> None:
    write_bytes(path, msgspec.json.format(msgspec.json.encode(content)) + b"\n")


def write_json_lines(path: str | Path, records: Iterable[object]) -> None:
    write_bytes(path, msgspec.json.Encoder().encode_lines(records))


def remove_own(path: Path) -> None:
    """Remove the file if it is ours. Any other stays."""
    if is_own(path):
        path.unlink()
        note_about(path, "written").unlink()


def _recorded_checksum(path: Path) -> str | None:
    """The file's checksum, if that is on record."""
    if path.is_symlink() or not path.is_file():
        return None
    try:
        recorded = msgspec.json.decode(note_about(path, "written").read_bytes(), type=_Record).sha256
        found = checksum(path)
    except OSError, msgspec.DecodeError:
        return None
    return found if found in recorded else None


def _foreign(path: Path) -> InputError:
    return InputError(
        f"{path} is not on record as an output of dialogue-pipeline, or has been changed since, so it is never "
        "replaced. Move it, or choose another --out."
    )


def _lock(path: Path) -> filelock.AcquireReturnProxy:
    """The system releases it when the process dies. A recipe and its stages can hold the same one."""
    (path.parent / RECORDS).mkdir(parents=True, exist_ok=True)
    try:
        return filelock.FileLock(note_about(path, "lock"), is_singleton=True).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"Another command is writing {path}. Wait for it, or choose another --out.") from None


def _write_whole(path: Path, content: bytes, draft: Path) -> None:
    """The file takes its name only once it is completely on disk."""
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
