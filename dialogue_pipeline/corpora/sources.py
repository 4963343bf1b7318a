"""From what a user calls a source to a `Corpus`."""

import logging
from pathlib import Path

from dialogue_pipeline.corpora import dstc2
from dialogue_pipeline.corpora.cache import cached
from dialogue_pipeline.corpora.downloads import data_folder, download_missing
from dialogue_pipeline.corpora.tables import read_database
from dialogue_pipeline.domain import Corpus, Domain, InputError

log = logging.getLogger(__name__)

NAMES = ("dstc2",)


def load_corpus(source: str | Path = "dstc2", database: str | Path | None = None) -> Corpus:
    """Read a corpus, downloading a named one if it is absent.

    Args:
        source: "dstc2", or the path of a corpus folder or archive.
        database: A JSON table to use in place of the corpus's own.
    """
    if source == "dstc2":
        path = data_folder() / "dstc2"
        download_missing([*dstc2.missing_archives(path), *([] if database else [dstc2.DATABASE])], path)
    else:
        path = Path(source).expanduser()
        if not path.exists():
            raise InputError(f"{source}: no such file or folder. Give a path, or one of the names {', '.join(NAMES)}.")
    files = dstc2.find_files(path)
    (ontology, splits), hashes = cached(path, files, lambda: dstc2.parse(path, files))

    table = Path(database) if database else (path if path.is_dir() else path.parent) / dstc2.DATABASE.name
    if not ontology.informable:
        domain = Domain(ontology)
    elif database or table.exists():
        domain = read_database(table, ontology)
    else:
        domain = Domain(ontology, dstc2.rebuild_rows(splits.get("train", ())))
        log.warning(
            "%s has no %s, so a database of %d venues was rebuilt from its training calls. It lacks the facts that "
            "no caller was told; pass --database for a complete one.",
            source,
            table.name,
            len(domain.database),
        )
    return Corpus(str(source), domain, splits, hashes)


def portable(source: str | Path) -> str:
    """The source as it can be named from any working directory."""
    return source if isinstance(source, str) and source in NAMES else str(Path(source).expanduser().resolve())
