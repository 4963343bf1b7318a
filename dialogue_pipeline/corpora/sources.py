"""From what a user calls a source to a `Corpus`."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dialogue_pipeline.core import Corpus, Domain, InputError
from dialogue_pipeline.corpora import camrest, dstc2, jsonl, woz
from dialogue_pipeline.corpora.cache import cached, stamps
from dialogue_pipeline.corpora.cambridge import DATABASE
from dialogue_pipeline.corpora.collection import CollectionFile
from dialogue_pipeline.corpora.downloads import data_folder, download_missing
from dialogue_pipeline.files.store import is_sqlite, is_store
from dialogue_pipeline.files.urls import hide_passwords, is_url, location
from dialogue_pipeline.simulation.dialogues import simulate_dialogues
from dialogue_pipeline.tables.database import domain_of
from dialogue_pipeline.tables.description import DOMAIN_FILE, is_description, table_of
from dialogue_pipeline.tables.domains import read_domain
from dialogue_pipeline.tables.formats import SUFFIXES
from dialogue_pipeline.tables.new_rows import load_database
from dialogue_pipeline.tables.stored import domain_json

log = logging.getLogger(__name__)

NAMES = ("demo", "dstc2", "woz", "camrest676")
DEMO = Path(__file__).parents[1] / "demo" / DOMAIN_FILE
SIMULATED = {"train": 2600, "dev": 200, "test": 200}

_latest: dict[tuple, Corpus] = {}  # every stage of a recipe asks for the same corpus


def load_corpus(source: Any = "demo", database: Any = None) -> Corpus:
    """Read a corpus, downloading a named one if it is absent. A table gets simulated dialogues.

    Args:
        source: One of `NAMES`; the path of a corpus folder or archive, a .jsonl corpus, a collection, a table or a
            domain.yaml; a database URL; or a DataFrame.
        database: A table to use in place of the corpus's own.
    """
    if not isinstance(source, str | Path):
        return _from_table("DataFrame", source, database)
    path, name = locate(source, database), hide_passwords(str(source))
    if isinstance(path, str) or is_table(source):
        return _remembered(name, [path, database], lambda: _from_table(name, path, database))
    if path.suffix.lower() == ".jsonl":
        sources = [path, jsonl.table_named_in(path), database]
        return _remembered(name, sources, lambda: _from_lines(name, path, database))
    if is_store(path):
        return _remembered(name, [path], lambda: _from_collection(name, path))
    folder = path if path.is_dir() else path.parent
    reader: Any = next((r for r in (woz, camrest) if path.name == r.MARK or (path / r.MARK).exists()), dstc2)
    files, table = reader.find_files(path if reader is dstc2 else folder), folder / DATABASE.name
    return _remembered(
        name, [*files, table, database], lambda: _published(name, path, reader, files, database or table)
    )


def load_domain(source: str | Path) -> Domain:
    """A source's domain, without simulating any dialogues for it."""
    domain = read_domain(locate(source)) if is_table(source) else load_corpus(source).domain
    if not domain.database:
        raise InputError(f"{source} has no table. Name a source that has one.")
    return domain


def locate(source: str | Path, database: Any = None) -> Path | str:
    """A source's path, or its URL without the password."""
    if is_url(source):
        return hide_passwords(str(source))
    if source == "demo":
        return DEMO
    if source in NAMES:
        path = data_folder() / source
        wanted = [*dstc2.missing_archives(path), *([] if database else [DATABASE])] if source == "dstc2" else []
        download_missing({"woz": woz.DOWNLOADS, "camrest676": camrest.DOWNLOADS}.get(str(source), wanted), path)
        return path
    path = Path(source).expanduser()
    if not path.exists():
        source = hide_passwords(str(source))
        raise InputError(f"{source}: no such file or folder. Give a path, or one of the names {', '.join(NAMES)}.")
    return path


def is_table(source: str | Path) -> bool:
    """Whether the source is a table, or a description of one, and so has no dialogues of its own."""
    if source in NAMES or is_url(source):
        return source not in NAMES or source == "demo"
    path = Path(source).expanduser()
    if path.suffix.lower() == ".jsonl":
        return path.is_file() and not jsonl.is_corpus(path)
    if is_sqlite(path):
        return not is_store(path)
    return is_description(path) or (path.suffix.lower() in SUFFIXES and path.name not in (woz.MARK, camrest.MARK))


def portable(source: str | Path) -> str:
    """The source as it can be named from any working directory."""
    return str(source if source in NAMES or is_url(source) else Path(source).expanduser().resolve())


def short_name(source: str) -> str:
    """What to call a file or a folder that is made from the source."""
    if is_url(source):
        return re.split(r"[/@]", source.partition("?")[0].rstrip("/"))[-1].partition(".")[0].replace(":", "-")
    return Path(source).resolve().name.partition(".")[0]


def with_simulated(corpus: Corpus, count: int) -> Corpus:
    """The corpus with at least that many simulated dialogues in its training split, and no split empty."""
    missing = count - sum(dialogue.simulated for dialogue in corpus.splits.get("train", ()))
    if missing <= 0 or not corpus.has_system_side:
        return corpus
    splits = {
        split: corpus.splits.get(split, ()) + simulate_dialogues(corpus.domain, wanted, split, count - missing)
        for split, size in SIMULATED.items()
        for wanted in [missing if split == "train" else size * (split not in corpus.splits)]
    }
    return Corpus.of(corpus.source, corpus.domain, splits, corpus)


def _remembered(name: str, sources: list[Any], read: Callable[[], Corpus]) -> Corpus:
    """It is read again when a file has changed. Nothing tells that of a DataFrame, or of a database on a server."""
    given = [source for source in sources if source is not None]
    if not all(isinstance(source, str | Path) for source in given):
        return read()
    places = [*map(location, given), *map(table_of, given)]
    files = [place for place in places if isinstance(place, Path)]
    journals = (Path(f"{file}-wal") for file in files)  # where SQLite keeps its latest changes
    key = name, *map(str, given), *stamps({*files, *journals})
    if len(files) < len(places) or key not in _latest:
        corpus = read()
        _latest.clear()
        _latest[key] = corpus
    return _latest[key]


def _from_table(name: str, source: Any, database: Any) -> Corpus:
    """A database on a server is read for each stage, but its users are simulated again only if it has changed."""
    domain = read_domain(source, database)
    for corpus in _latest.values():
        if corpus.source == name and domain_json(corpus.domain) == domain_json(domain):
            return corpus
    return with_simulated(Corpus(name, domain, {}), SIMULATED["train"])


def _from_lines(name: str, path: Path, database: Any) -> Corpus:
    domain, splits, simulated = jsonl.read(path, database)
    return with_simulated(Corpus.of(name, domain, splits), simulated)


def _from_collection(name: str, path: Path) -> Corpus:
    return with_simulated(Corpus.of(name, *CollectionFile(path).splits()), jsonl.SIMULATED_BESIDE_A_TABLE)


def _published(name: str, path: Path, reader: Any, files: list[Path], table: Any) -> Corpus:
    (ontology, splits), hashes = cached(path, files, lambda: reader.parse(path, files))
    is_own = isinstance(table, Path) and table.name == DATABASE.name
    default = is_own and not table.exists()
    if not ontology.informable or (reader is woz and default):
        domain = domain_of(ontology)
    elif not default:
        loaded = load_database(table, ontology)
        domain = loaded.domain if is_own else loaded.logged()
    else:
        domain = domain_of(ontology, dstc2.rebuild_rows(splits.get("train", ())))
        log.warning(
            "%s has no %s, so a database of %d venues was rebuilt from its training calls. It lacks the facts that "
            "no caller was told; pass --database for a complete one.",
            name,
            DATABASE.name,
            len(domain.database),
        )
    return Corpus(name, domain, splits, hashes)
