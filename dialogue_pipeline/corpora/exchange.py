"""A `Corpus` as a `datasets.DatasetDict`, and back."""

import datasets
import msgspec
from datasets import List, Value

from dialogue_pipeline.core import Act, Corpus, InputError
from dialogue_pipeline.corpora.jsonl import DialogueRecord, Header, header_of, records_of, to_splits

_TEXT = Value("string")
_SIDES = "system_acts", "user_acts"
_ACTS = List(List(_TEXT))
_TURN = {
    "system": _TEXT,
    "system_acts": _ACTS,
    "user": _TEXT,
    "user_acts": _ACTS,
    "goals": List({"slot": _TEXT, "value": _TEXT}),
    "requests": List(_TEXT),
    "speech": _TEXT,
    "index": Value("int32"),
    "faulty": Value("bool"),
}
_FEATURES = datasets.Features(id=_TEXT, turns=List(_TURN), task=_TEXT, voice=_TEXT, simulated=Value("bool"))


def to_datasets(corpus: Corpus) -> datasets.DatasetDict:
    """One row per dialogue. `speech` and `task` are JSON text, and the domain is JSON in `info.description`."""
    rows: dict[str, list[dict]] = {split: [] for split in corpus.splits}
    for record in records_of(corpus):
        turns = [
            msgspec.to_builtins(msgspec.structs.asdict(turn) | {"speech": _json(turn.speech)})
            | {side: list(map(_act_texts, getattr(turn, side))) for side in _SIDES}
            | {"goals": [{"slot": slot, "value": value} for slot, value in (turn.goals or {}).items()]}
            for turn in record.turns
        ]
        fields = {"id": record.id, "turns": turns, "task": _json(record.task), "voice": record.voice}
        rows[str(record.split)].append(fields | {"simulated": record.simulated})
    info = datasets.DatasetInfo(description=_json(header_of(corpus.domain)), features=_FEATURES)
    return datasets.DatasetDict(
        {split: datasets.Dataset.from_list(of, _FEATURES, info.copy()) for split, of in rows.items()}
    )


def from_datasets(tables: datasets.DatasetDict, source: str = "DatasetDict") -> Corpus:
    """The corpus that `to_datasets` made, after whatever filtering or editing."""
    try:
        header = msgspec.json.decode(next(iter(tables.values())).info.description, type=Header)
        domain = header.domain()
        records = [
            (f"{split} row {number}", _record(row, split))
            for split, table in tables.items()
            for number, row in enumerate(table.to_list())
        ]
    except (msgspec.DecodeError, ValueError, KeyError, StopIteration) as error:
        raise InputError(
            f"The DatasetDict lacks the columns or description that to_datasets gives ({error})."
        ) from None
    return Corpus.of(source, *to_splits(records, domain, version=header.version))


def _record(row: dict, split: str) -> DialogueRecord:
    turns = [
        turn
        | {"goals": {g["slot"]: g["value"] for g in turn["goals"]}, "speech": msgspec.json.decode(turn["speech"])}
        | {side: list(map(_act_fields, turn[side])) for side in _SIDES if turn[side] is not None}
        for turn in row["turns"]
    ]
    return msgspec.convert(
        row | {"turns": turns, "task": msgspec.json.decode(row["task"]), "split": split}, DialogueRecord
    )


def _act_texts(act: Act) -> list[str | None]:
    """Its type, slot and value. Only an act that has them adds its row, and its wish as JSON text."""
    rest = [act.row, _json(act.wish)] if act.row or act.wish else []
    return [act.type, act.slot, act.value, *rest]


def _act_fields(texts: list[str]) -> list:
    return [*texts[:4], *map(msgspec.json.decode, texts[4:])]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
