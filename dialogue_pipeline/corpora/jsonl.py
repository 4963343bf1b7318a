"""Our own corpus format: JSON Lines, with a header and then one dialogue a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from dialogue_pipeline.assistant.acts_from_text import system_acts, user_acts
from dialogue_pipeline.assistant.format1 import upgraded_acts
from dialogue_pipeline.core import (
    Act,
    Corpus,
    Decision,
    Dialogue,
    Domain,
    InputError,
    Say,
    Split,
    Task,
    Turn,
    Utterance,
)
from dialogue_pipeline.corpora.goals import read_goal
from dialogue_pipeline.files.outputs import write_json_lines
from dialogue_pipeline.files.reading import parse_json, read_bytes
from dialogue_pipeline.files.urls import location
from dialogue_pipeline.tables.database import domain_of
from dialogue_pipeline.tables.domains import read_domain
from dialogue_pipeline.tables.new_rows import read_database
from dialogue_pipeline.tables.stored import FORMAT, plain_ontology, read_ontology

SIMULATED_BESIDE_A_TABLE = 2000
_GREETING = Decision((Act(Say.WELCOME),))


class _Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Header(_Record):
    """Names a table or a domain.yaml, or holds the ontology and rows itself.

    Attributes:
        simulated: How many simulated dialogues to add to the training split.
        seed: Decides the split of dialogues that name none.
    """

    version: int
    table: str | None = None
    ontology: dict[str, Any] | None = None
    rows: list[dict[str, str]] = []
    simulated: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)] | None = None
    seed: int = 0

    def domain(self) -> Domain:
        """The one that it holds itself. Raises ValueError if that is malformed."""
        ontology = read_ontology(self.ontology or {}, self.version)
        if any(ontology.name_slot not in row for row in self.rows):
            raise ValueError(f'A row has no "{ontology.name_slot}"')
        # Any other cell would be stored and served, though nobody can ask for it.
        slots = {*ontology.names, *(slot.name for slot in ontology.slots)}
        return domain_of(ontology, ({s: cell for s, cell in row.items() if s in slots} for row in self.rows))


class TurnRecord(_Record):
    user: str | None = None
    system: str = ""
    goals: dict[str, str | int | float | bool] | None = None
    requests: tuple[str, ...] = ()
    system_acts: tuple[Act, ...] | None = None
    user_acts: tuple[Act, ...] | None = None
    speech: Utterance | None = None
    index: int | None = None
    faulty: bool = False


class TaskRecord(_Record):
    constraints: dict[str, str]
    requests: tuple[str, ...] = ()
    text: str = ""
    success: bool | None = None
    finished: bool = True


class DialogueRecord(_Record):
    turns: list[TurnRecord]
    id: str | int | None = None
    split: Split | None = None
    task: TaskRecord | None = None
    voice: str | None = None
    simulated: bool = False


def export(corpus: Corpus, path: str | Path, simulated: int | None = None) -> None:
    """Write a corpus, with its domain, as one file."""
    write_json_lines(path, [header_of(corpus.domain, simulated), *records_of(corpus)])


def header_of(domain: Domain, simulated: int | None = None) -> Header:
    return Header(
        FORMAT, None, plain_ontology(domain.ontology, domain.database), domain.database.plain_rows(), simulated
    )


def records_of(corpus: Corpus) -> Iterator[DialogueRecord]:
    for split, dialogues in corpus.splits.items():
        for dialogue in dialogues:
            turns = [
                TurnRecord(
                    None if t.unanswered else t.transcript,
                    t.system_text,
                    dict(t.goals),
                    t.requests,
                    t.system_acts,
                    t.user_acts,
                    t.speech,
                    None if t.index == n else t.index,
                    t.faulty,
                )
                for n, t in enumerate(dialogue.turns)
            ]
            task = TaskRecord(*msgspec.structs.astuple(dialogue.task)) if dialogue.task else None
            yield DialogueRecord(turns, dialogue.id, split, task, dialogue.voice, dialogue.simulated)  # type: ignore[arg-type]


def is_corpus(path: Path) -> bool:
    """Whether a .jsonl file opens with a header or a dialogue. Otherwise its lines are the rows of a table."""
    with path.open("rb") as file:
        line = next(filter(bytes.strip, file), b"")
    try:
        first = parse_json(line, dict[str, Any], path)
    except InputError:
        return True  # reading it will say what is wrong
    return isinstance(first.get("turns"), list) or first.keys() <= {*Header.__struct_fields__} or _is_header(first)


def _is_header(line: dict[str, Any]) -> bool:
    return "version" in line and bool(line.get("table")) != bool(line.get("ontology"))


def table_named_in(path: Path) -> str | Path | None:
    header, _ = _lines(path)
    return location(header.table, path.parent) if header.table else None


def read(path: Path, database: Any = None) -> tuple[Domain, dict[str, tuple[Dialogue, ...]], int]:
    """The domain, the splits, and how many simulated dialogues the header asks for."""
    header, lines = _lines(path)
    if header.table:
        domain = read_domain(location(header.table, path.parent), database)
    else:
        try:
            domain = header.domain()
        except ValueError as error:
            raise InputError(f"{path}: the header's ontology and rows do not fit. {error}. Correct them.") from None
        if database is not None:
            domain = read_database(database, domain.ontology)
    records = ((f"{path}, line {n}", parse_json(line, DialogueRecord, path, n)) for n, line in lines)
    wanted = header.simulated if header.simulated is not None else SIMULATED_BESIDE_A_TABLE * bool(header.table)
    return *to_splits(records, domain, header.seed, header.version), wanted


def to_splits(
    records: Iterable[tuple[str, DialogueRecord]], domain: Domain, seed: int = 0, version: int = FORMAT
) -> tuple[Domain, dict[str, tuple[Dialogue, ...]]]:
    """The dialogues by split, and the domain with the values that they wish for. Each record comes with its place."""
    reader = _Reader(domain, version)
    splits: dict[str | None, list[Dialogue]] = {"train": [], "dev": [], "test": [], None: []}
    ids: set[str] = set()
    for number, (place, record) in enumerate(records, 1):
        dialogue = reader.dialogue(record, str(number if record.id is None else record.id), place)
        if dialogue.id in ids:
            raise InputError(f'{place}: an earlier dialogue has the id "{dialogue.id}" too. Give each its own.')
        ids.add(dialogue.id)
        splits[record.split].append(dialogue)
    unsplit = splits.pop(None)
    Random(seed).shuffle(unsplit)
    for split in ("dev", "test"):
        if not splits[split] and len(ids) > 2:
            splits[split] = [unsplit.pop() for _ in range(min(len(unsplit), max(1, len(ids) // 10)))]
    splits["train"] += unsplit
    complete = Domain(domain.ontology.with_values(reader.values), domain.database)
    return complete, {str(name): tuple(dialogues) for name, dialogues in splits.items() if dialogues}


def _lines(path: Path) -> tuple[Header, list[tuple[int, bytes]]]:
    lines = [(number, line) for number, line in enumerate(read_bytes(path).splitlines(), 1) if line.strip()]
    place = f"{path}, line {lines[0][0] if lines else 1}"
    first = parse_json(lines[0][1], dict[str, Any], path, lines[0][0]) if lines else {}
    if isinstance(first.get("version"), int) and first["version"] > FORMAT:
        raise InputError(f"{place}: corpus format {first['version']} is newer than this release reads. Upgrade it.")
    if not _is_header(first):
        raise InputError(f'{place}: the first line must be a header, such as {{"version": 2, "table": "hotels.csv"}}.')
    return parse_json(lines[0][1], Header, path, lines[0][0]), lines[1:]


class _Reader:
    def __init__(self, domain: Domain, version: int) -> None:
        self._domain, self._ontology, self._version = domain, domain.ontology, version
        self._slots = {name.casefold(): s for s in self._ontology.names for name in (self._ontology.label(s), s)}
        self.values: dict[str, dict[str, None]] = {slot: {} for slot in self._ontology.informable}

    def dialogue(self, record: DialogueRecord, id: str, place: str) -> Dialogue:
        if not record.turns:
            raise InputError(f"{place}: the dialogue has no turns. Add some, or leave the line out.")
        turns: list[Turn] = []
        entity = None
        for number, turn in enumerate(record.turns):
            where, earlier = f"{place}, turn {number + 1}", turns[-1].goals if turns else {}
            goals = earlier if turn.goals is None else dict(self._goal(*wish, where) for wish in turn.goals.items())
            requests = tuple(self._slot(slot, self._ontology.requestable, where) for slot in turn.requests)
            if turn.user is None and (requests or goals != earlier):
                raise InputError(f'{where}: it has new goals or requests, but no "user". Add what the user said.')
            system = turn.system_acts
            if system is None:
                decision = system_acts(turn.system, earlier, entity, self._domain) if turns else _GREETING
                system, entity = decision.acts, decision.entity or entity
            elif self._version == 1:
                system = upgraded_acts(system, self._domain)
            user = user_acts(turn.user or "", goals, earlier, requests) if turn.user_acts is None else turn.user_acts
            index = number if turn.index is None else turn.index
            faulty, is_last = turn.faulty or not turn.system.strip(), turn.user is None
            turns.append(
                Turn(index, system, turn.system, turn.user or "", user, goals, requests, turn.speech, faulty, is_last)
            )
        task = Task(*msgspec.structs.astuple(record.task)) if record.task else None
        return Dialogue(id, tuple(turns), task, record.voice, record.simulated)

    def _slot(self, name: str, allowed: Iterable[str], where: str) -> str:
        slot = self._slots.get(name.strip().casefold())
        if slot is None or slot not in allowed:
            raise InputError(f'{where}: "{name}" is not one of the slots {", ".join(allowed)}. Correct it.')
        return slot

    def _goal(self, name: str, given: object, where: str) -> tuple[str, str]:
        slot = self._slot(name, self._ontology.informable, where)
        try:
            goal = read_goal(slot, str(given), self._domain)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if not self._domain.knows(slot, goal):
            self.values[slot][goal] = None
        return slot, goal
