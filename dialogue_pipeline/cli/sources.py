"""What the commands do with a source before anything is trained."""

from pathlib import Path
from typing import Any

from dialogue_pipeline.cli.summary import show_table
from dialogue_pipeline.core import Corpus, InputError
from dialogue_pipeline.corpora import jsonl
from dialogue_pipeline.corpora.collection import CollectionFile
from dialogue_pipeline.corpora.sources import is_table, load_corpus, locate, short_name
from dialogue_pipeline.files.outputs import is_own, refuse_foreign
from dialogue_pipeline.files.store import is_store
from dialogue_pipeline.language.normalise import printable
from dialogue_pipeline.tables.completion import describe
from dialogue_pipeline.tables.description import DOMAIN_FILE
from dialogue_pipeline.tables.sheets import Settings


def train(data: str, name: str | None, dry_run: bool, out: str | None, **options: Any) -> None:
    """Shows how a table was read, and hands over to the recipe."""
    settings = Settings(*map(options.pop, Settings._fields))
    folder, description = Path(out or Path("runs", short_name(data))).expanduser(), None
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder with --out.")
    if is_table(data):
        description = show_table(*describe(locate(data), name, options["database"], settings))
    elif any(settings):
        raise InputError(f"{data} is not a table. Put the sheet, query or encoding of its table in a {DOMAIN_FILE}.")
    if dry_run:
        if description is None:
            print(printable(repr(load_corpus(data, options["database"]))))
        return
    from dialogue_pipeline.cli import training  # imports Lightning, which a dry run should not wait for

    file = folder / DOMAIN_FILE
    if description is not None and file.resolve() == Path(locate(data)).resolve():
        if any(settings):
            raise InputError(f"{file} is the run's own description. Set the sheet, query or encoding in it.")
        description = None
    if description is not None and (name or any(settings)):  # only the description has those
        data, options["database"] = str(file), None
    training.train(data, folder, description=description, **options)


def export(source: str | None, data: str | None, out: str | None, database: str | None, overwrite: bool) -> None:
    source = source or data or "demo"
    path, file = Path(locate(source, database)), Path(out or f"{short_name(source)}.jsonl").expanduser()
    if file.exists() and path.exists() and file.samefile(path):
        raise InputError(f"{file} is the source itself. Choose another --out.")
    if is_own(file) and not overwrite:
        raise InputError(f"{file} exists. Choose another --out, or pass --overwrite to replace it.")
    refuse_foreign([file])
    if is_store(path):  # people's dialogues alone: simulated ones are added when it is read
        corpus = Corpus.of(source, *CollectionFile(path).splits())
        jsonl.export(corpus, file, jsonl.SIMULATED_BESIDE_A_TABLE)
    else:
        jsonl.export(corpus := load_corpus(source, database), file)
    print(printable(f"Wrote {sum(map(len, corpus.splits.values()))} dialogues to {file}"))
