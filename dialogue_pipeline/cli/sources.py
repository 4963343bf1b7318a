"""What the commands do with a source before anything is trained."""

from pathlib import Path

from dialogue_pipeline.cli.tables import print_table
from dialogue_pipeline.corpora import domains, jsonl
from dialogue_pipeline.corpora.collection import Collection
from dialogue_pipeline.corpora.files import write_bytes
from dialogue_pipeline.corpora.sources import is_collection, is_table, load_corpus, locate
from dialogue_pipeline.domain import Corpus, InputError
from dialogue_pipeline.text.normalise import printable


def train(data: str, name: str | None, dry_run: bool, out: str | None, **options: object) -> None:
    """Shows how a table was read, and hands over to the recipe."""
    folder = Path(out or Path("runs", Path(data).resolve().name.partition(".")[0])).expanduser()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder with --out.")
    description = _show_table(data, name, options["database"]) if is_table(data) else None
    if dry_run:
        if description is None:
            print(printable(repr(load_corpus(data, options["database"]))))
        return
    # These import Lightning, which a dry run should not wait for.
    from dialogue_pipeline.cli import training
    from dialogue_pipeline.training.recipes import refuse_finished

    refuse_finished(folder, bool(options["overwrite"]))
    file = folder / domains.DOMAIN_FILE
    if description is not None and file.resolve() != locate(data).resolve():
        if file.exists() and file.read_bytes() != description and not options["overwrite"]:
            raise InputError(f"{file} differs from this reading. Train from it with --data, or pass --overwrite.")
        write_bytes(file, description)
    training.train(str(file) if name else data, folder, **options)  # type: ignore[arg-type]


def export(source: str | None, data: str | None, out: str | None, database: str | None, overwrite: bool) -> None:
    source = source or data or "demo"
    file = Path(out or f"{Path(source).resolve().name.partition('.')[0]}.jsonl").expanduser()
    if file.exists() and not overwrite:
        raise InputError(f"{file} exists. Choose another --out, or pass --overwrite to replace it.")
    if is_collection(path := locate(source)):  # people's dialogues alone: simulated ones are added when it is read
        corpus = Corpus.of(source, *Collection.open(path).splits())
        jsonl.export(corpus, file, jsonl.SIMULATED_BESIDE_A_TABLE)
    else:
        jsonl.export(corpus := load_corpus(source, database), file)
    print(printable(f"Wrote {sum(map(len, corpus.splits.values()))} dialogues to {file}"))


def _show_table(source: str, name: str | None, database: object) -> bytes:
    description, table = domains.describe(locate(source), name, database)
    domains.to_domain(description, table)  # raises for a table that cannot be used
    print(printable(f'{Path(table.name).name}: {len(table.lines):,} rows, each called "{description.noun}".'))
    roles = {"name": "the name", "search": "search by it", "ask": "ask about it", "ignore": "ignored"}
    rows = []
    for heading, column in description.columns.items():
        values = list(dict.fromkeys(filter(None, table.columns[heading])))
        examples = " | ".join(value[:24] for value in values[:3])
        rows.append([heading, roles[str(column.role)], column.type or "text", f"{len(values):,}", examples])
    print_table(["column", "role", "type", "values", "for example"], rows)
    return description.to_yaml()
