"""Parsed dialogues on disk, as a `datasets.DatasetDict` with one row of JSON per dialogue."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs
lazy import datasets  # takes a second, which a table or a chat should not wait for

from dialogue_pipeline.core import Dialogue, InputError, Ontology
from dialogue_pipeline.core.corpus import digest
from dialogue_pipeline.files.reading import no_garbage_collection
from dialogue_pipeline.tables.stored import plain_ontology, read_ontology

_PACKAGE = Path(__file__).parents[1]
_READING_CODE = "corpora", "assistant", "tables", "language", "core"


class Parsed(NamedTuple):
    """What a reader gets out of a corpus's files."""

    ontology: Ontology
    splits: dict[str, tuple[Dialogue, ...]]


def cache_folder() -> Path:
    return Path(os.environ.get("DIALOGUE_PIPELINE_CACHE") or platformdirs.user_cache_dir("dialogue-pipeline"))


def cached(source: Path, files: Iterable[Path], parse: Callable[[], Parsed]) -> tuple[Parsed, dict[str, str]]:
    """The result of `parse`, and a hash of each split. It runs again when a file or the reading code has changed."""
    code = sorted(path for layer in _READING_CODE for path in (_PACKAGE / layer).rglob("*.py"))
    key = _digest([*stamps(files), *(path.read_bytes() for path in code)])
    entry = cache_folder() / "parsed" / _digest([os.fsencode(source.resolve())])[:16] / key[:16]
    with no_garbage_collection():
        with suppress(OSError, ValueError, msgspec.DecodeError):  # absent or damaged: parse again
            return _read(entry)
        parsed = parse()
        encoded = {name: list(map(msgspec.json.encode, dialogues)) for name, dialogues in parsed.splits.items()}
        hashes = {name: digest(rows) for name, rows in encoded.items()}
        try:
            _write(entry, parsed, encoded, hashes)
        except OSError as error:
            raise InputError(
                f"The cache {cache_folder()} cannot be written ({error.strerror or error}). "
                "Make room there, or set DIALOGUE_PIPELINE_CACHE to a folder that you can write to."
            ) from None
        return parsed, hashes


def _read(entry: Path) -> tuple[Parsed, dict[str, str]]:
    ontology, hashes = msgspec.json.decode((entry / "corpus.json").read_bytes(), type=tuple[dict, dict[str, str]])
    decode = msgspec.json.Decoder(Dialogue).decode
    tables = datasets.DatasetDict.load_from_disk(str(entry))
    splits = {name: tuple(map(decode, table.data["dialogue"].to_pylist())) for name, table in tables.items()}
    return Parsed(read_ontology(ontology), splits), hashes


def _write(entry: Path, parsed: Parsed, encoded: dict[str, list[bytes]], hashes: dict[str, str]) -> None:
    """The entry appears whole or not at all, and replaces older entries for the same source."""
    features = datasets.Features({"id": datasets.Value("string"), "dialogue": datasets.Value("large_binary")})
    entry.parent.mkdir(parents=True, exist_ok=True)
    tables = datasets.DatasetDict(
        {
            name: datasets.Dataset.from_dict({"id": [d.id for d in dialogues], "dialogue": encoded[name]}, features)
            for name, dialogues in parsed.splits.items()
        }
    )
    with tempfile.TemporaryDirectory(dir=entry.parent.parent) as scratch, _no_progress_bars():
        draft = Path(scratch, "entry")
        tables.save_to_disk(str(draft))
        (draft / "corpus.json").write_bytes(msgspec.json.encode((plain_ontology(parsed.ontology), hashes)))
        for old in entry.parent.iterdir():
            shutil.rmtree(old, ignore_errors=True)
        with suppress(OSError):  # another run has just stored the same entry
            draft.rename(entry)


def stamps(files: Iterable[Path]) -> list[bytes]:
    """Changes whenever one of the files does."""
    statuses = ((path, path.stat()) for path in sorted(files) if path.exists())
    return [os.fsencode(f"{path.absolute()} {s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}") for path, s in statuses]


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    enabled = not datasets.are_progress_bars_disabled()
    datasets.disable_progress_bars()
    try:
        yield
    finally:
        if enabled:
            datasets.enable_progress_bars()
