"""What the commands do with a source before anything is trained."""

from pathlib import Path

from dialogue_pipeline.cli.tables import print_table
from dialogue_pipeline.core import Corpus, InputError
from dialogue_pipeline.corpora import jsonl
from dialogue_pipeline.corpora.collection import CollectionFile
from dialogue_pipeline.corpora.sources import is_collection, is_table, load_corpus, locate
from dialogue_pipeline.files.outputs import is_own, refuse_foreign
from dialogue_pipeline.language.normalise import printable
from dialogue_pipeline.tables.description import DOMAIN_FILE, describe
from dialogue_pipeline.tables.domains import to_domain
from dialogue_pipeline.tables.privacy import left_out, why_withheld


def train(data: str, name: str | None, dry_run: bool, out: str | None, **options: object) -> None:
    """Shows how a table was read, and hands over to the recipe."""
    folder = Path(out or Path("runs", _stem(data))).expanduser()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder with --out.")
    description = _show_table(data, name, options["database"]) if is_table(data) else None
    if dry_run:
        if description is None:
            print(printable(repr(load_corpus(data, options["database"]))))
        return
    from dialogue_pipeline.cli import training  # imports Lightning, which a dry run should not wait for

    file = folder / DOMAIN_FILE
    if description is not None and file.resolve() == locate(data).resolve():
        description = None
    training.train(str(file) if name and description else data, folder, description=description, **options)  # type: ignore[arg-type]


def export(source: str | None, data: str | None, out: str | None, database: str | None, overwrite: bool) -> None:
    source = source or data or "demo"
    path, file = locate(source, database), Path(out or f"{_stem(source)}.jsonl").expanduser()
    if file.exists() and file.samefile(path):
        raise InputError(f"{file} is the source itself. Choose another --out.")
    if is_own(file) and not overwrite:
        raise InputError(f"{file} exists. Choose another --out, or pass --overwrite to replace it.")
    refuse_foreign([file])
    if is_collection(path):  # people's dialogues alone: simulated ones are added when it is read
        corpus = Corpus.of(source, *CollectionFile(path).splits())
        jsonl.export(corpus, file, jsonl.SIMULATED_BESIDE_A_TABLE)
    else:
        jsonl.export(corpus := load_corpus(source, database), file)
    print(printable(f"Wrote {sum(map(len, corpus.splits.values()))} dialogues to {file}"))


def _stem(source: str) -> str:
    return Path(source).resolve().name.partition(".")[0]


def _show_table(source: str, name: str | None, database: object) -> bytes:
    description, table = describe(locate(source), name, database)
    to_domain(description, table)  # raises for a table that cannot be used
    print(printable(f'{Path(table.name).name}: {len(table.lines):,} rows, each called "{description.noun}".'))
    roles = {"name": "the name", "search": "search by it", "ask": "ask about it"}
    rows = []
    for heading, column in description.columns.items():
        withheld = why_withheld(heading, table)
        if column.role == "ignore":
            rows.append([heading, f"left out: {withheld}" if withheld else "ignored", "", "", ""])
            continue
        role = roles[str(column.role)] + (f" ({withheld}, but asked for)" if withheld else "")
        values = list(dict.fromkeys(filter(None, table.columns[heading])))
        examples = " | ".join(value[:24] for value in values[:3])
        rows.append([heading, role, column.type or "text", f"{len(values):,}", examples])
    print_table(["column", "role", "type", "values", "for example"], rows)
    for line in left_out(table, description.ignored):
        print(line)
    return description.to_yaml()
