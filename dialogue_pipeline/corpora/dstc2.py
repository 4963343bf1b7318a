"""DSTC2 (Henderson, Thomson and Williams 2014): its two archives, or the folders unpacked from them."""

import gzip
import os
import re
import tarfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

from msgspec import Struct

from dialogue_pipeline.core import DONTCARE, Dialogue, InputError, Ontology, Say
from dialogue_pipeline.corpora.cache import Parsed
from dialogue_pipeline.corpora.cambridge import restaurants
from dialogue_pipeline.corpora.downloads import Download
from dialogue_pipeline.corpora.dstc2_calls import Label, Log, to_dialogue
from dialogue_pipeline.files.reading import parse_json, read_bytes
from dialogue_pipeline.tables.formats import SUFFIXES

ARCHIVES = (
    Download("https://github.com/matthen/dstc/releases/download/v1/dstc2_traindev.tar.gz"),
    Download("https://github.com/matthen/dstc/releases/download/v1/dstc2_test.tar.gz"),
)

_ONTOLOGY = "ontology_dstc2.json"
_LISTS = {f"dstc2_{split}.flist": split for split in ("train", "dev", "test")}
_CALL_FILES: dict[str, type] = {"log.json": Log, "label.json": Label}
_WANTED = {_ONTOLOGY, *_LISTS, *_CALL_FILES}
_ARCHIVE_NAME = re.compile(r"dstc2.*\.(tar\.gz|tgz|tar)", re.IGNORECASE)


class _OntologyFile(Struct):
    informable: dict[str, tuple[str, ...]]
    requestable: tuple[str, ...]


def find_files(source: Path) -> list[Path]:
    """The archives and unpacked files to read. An archive is passed over when its call lists are unpacked too."""
    if source.is_file():
        return [source]
    unpacked = [
        Path(folder, name)
        for folder, _, names in os.walk(source, followlinks=True)
        for name in names
        if name in _WANTED
    ]
    lists = {path.name for path in unpacked}
    done = {"traindev": {"dstc2_train.flist", "dstc2_dev.flist"} <= lists, "test": "dstc2_test.flist" in lists}
    archives = [
        path
        for path in (source.iterdir() if source.is_dir() else ())
        if _ARCHIVE_NAME.fullmatch(path.name) and not any(done[part] and part in path.name for part in done)
    ]
    return sorted(archives) + sorted(unpacked)


def missing_archives(folder: Path) -> list[Download]:
    names = {path.name for path in find_files(folder)}
    lists = ("dstc2_train.flist", "dstc2_test.flist")
    return [archive for archive, unpacked in zip(ARCHIVES, lists, strict=True) if unpacked not in names]


def parse(source: Path, files: list[Path]) -> Parsed:
    found: dict[str, tuple[str, object]] = {}
    streams = [_archived(path) for path in files if path.name not in _WANTED]
    streams.append((str(path), read_bytes(path)) for path in files if path.name in _WANTED)
    with ThreadPoolExecutor(2) as pool:  # decompression runs outside the interpreter lock
        for decoded in pool.map(_decode, streams):
            found |= decoded

    splits = {}
    for name, split in _LISTS.items():
        if name in found:
            place, calls = found[name]
            assert isinstance(calls, list)
            splits[split] = tuple(_call(call, found, place) for call in calls)
    if not any(splits.values()):
        raise InputError(
            f"{source}: no DSTC2 call list (scripts/config/dstc2_*.flist) with calls in it. Name "
            "dstc2_traindev.tar.gz, dstc2_test.tar.gz, or a folder that holds them packed or unpacked."
        )
    return Parsed(_ontology(found, splits, source), splits)


def rebuild_rows(dialogues: Iterable[Dialogue]) -> list[dict[str, str]]:
    """A table of what the system said about each venue. Where it said different things, the commonest wins."""
    heard: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for dialogue in dialogues:
        for turn in dialogue.turns:
            facts = [act for act in turn.system_acts if act.type in (Say.OFFER, Say.INFORM)]
            name = next((act.value for act in facts if act.type == Say.OFFER), None)
            for act in facts:
                if name and act.slot and act.value and act.value != DONTCARE:
                    heard[name][act.slot][act.value] += 1
    return [{slot: said.most_common(1)[0][0] for slot, said in heard[name].items()} for name in sorted(heard)]


def _archived(path: Path) -> Iterator[tuple[str, bytes]]:
    """Streams the members that matter. Nothing is extracted to disk."""
    try:
        with (open if path.suffix == ".tar" else gzip.open)(path, "rb") as stream:
            with tarfile.open(fileobj=stream, mode="r:") as archive:
                for member in archive:
                    if member.isfile() and PurePosixPath(member.name).name in _WANTED:
                        content = archive.extractfile(member)
                        assert content is not None
                        yield f"{path}/{member.name}", content.read()
            stream.read()  # gzip verifies its checksum at the end
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise InputError(
            f"{path}: not a whole tar archive ({error}). If it is meant to be DSTC2, get it again. Other sources are "
            f"a .jsonl corpus, a collection, a domain.yaml, or a table saved as {', '.join(SUFFIXES)}."
        ) from None


def _decode(stream: Iterable[tuple[str, bytes]]) -> dict[str, tuple[str, object]]:
    """Each file's place and content. Call files are keyed by their last folder too, which names the session."""
    decoded: dict[str, tuple[str, object]] = {}
    for place, content in stream:
        path = Path(place)
        if path.name in _CALL_FILES:
            decoded[f"{path.parent.name}/{path.name}"] = place, parse_json(content, _CALL_FILES[path.name], place)
        elif path.name == _ONTOLOGY:
            decoded[path.name] = place, parse_json(content, _OntologyFile, place)
        else:
            lines = content.decode("utf-8-sig", "replace").splitlines()
            decoded[path.name] = place, [line.strip().replace("\\", "/") for line in lines if line.strip()]
    return decoded


def _call(call: str, found: dict[str, tuple[str, object]], call_list: str) -> Dialogue:
    keys = [f"{PurePosixPath(call).name}/{name}" for name in _CALL_FILES]
    for key, name in zip(keys, _CALL_FILES, strict=True):
        if key not in found:
            raise InputError(f"{call_list} lists {call}, but its {name} is missing. Get the corpus again.")
    (place, log), (_, label) = found[keys[0]], found[keys[1]]
    assert isinstance(log, Log) and isinstance(label, Label)
    return to_dialogue(log, label, str(Path(place).parent))


def _ontology(found: dict[str, tuple[str, object]], splits: dict[str, tuple[Dialogue, ...]], source: Path) -> Ontology:
    if _ONTOLOGY not in found:
        if "train" in splits:
            raise InputError(f"{source}: scripts/config/{_ONTOLOGY} is missing. It is in dstc2_traindev.tar.gz.")
        return restaurants({}, ())  # the test archive alone: the model that is scored brings the ontology
    place, given = found[_ONTOLOGY]
    assert isinstance(given, _OntologyFile)
    for dialogue in (dialogue for dialogues in splits.values() for dialogue in dialogues):
        for turn in dialogue.turns:
            if stray := (turn.goals.keys() - given.informable.keys()) | (set(turn.requests) - set(given.requestable)):
                raise InputError(
                    f"{source}: label.json of {dialogue.id}, turn {turn.index}, uses the slot {min(stray)!r}, which "
                    f"{place} lacks. Add it there, or correct the label."
                )
    return restaurants(given.informable, given.requestable)
