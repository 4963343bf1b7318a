"""WOZ 2.0 (Mrkšić et al. 2017): typed dialogues with tracker labels, and no database."""

from pathlib import Path

from msgspec import Struct

from dialogue_pipeline.core import Act, Dialogue, InputError, Intent, Say, Turn
from dialogue_pipeline.corpora.cache import Parsed
from dialogue_pipeline.corpora.cambridge import SLOTS, restaurants
from dialogue_pipeline.corpora.downloads import Download
from dialogue_pipeline.files.reading import parse_json, read_bytes

_HOME = "https://raw.githubusercontent.com/nmrksic/neural-belief-tracker/63b5933d867fd9dacc2bfadcc5f6be3a3ef8ee77/"
DOWNLOADS = (
    Download(
        f"{_HOME}ontologies/ontology_dstc2_en.json", "7b8bed8b0b3d32934984c2fe4efff76ba23799f41bd968a55fbb9169a38fc6ae"
    ),
    Download(f"{_HOME}data/woz/woz_train_en.json", "7cd9e971553e5f3e80bb0c93164bf4c619c7f49f45d636a0512474cdeb074485"),
    Download(
        f"{_HOME}data/woz/woz_validate_en.json", "ae1ea9067fd05c0179d349f140b38de1b2db587d5bfcb4f99ef0d77474ab00ad"
    ),
    Download(f"{_HOME}data/woz/woz_test_en.json", "3673e433b21a6b0d74e9144bd059e64b29bc3e1c5dc0e18654a98ec597c0d72c"),
)
MARK = DOWNLOADS[1].name

_STRAY = {"center": "centre", "east side": "east", "corsican": "corsica"}


class _Ontology(Struct):
    informable: dict[str, list[str]]
    requestable: list[str]


class _Belief(Struct):
    act: str
    slots: list[tuple[str, str]]


class _Turn(Struct):
    transcript: str
    system_transcript: str
    system_acts: list[str | tuple[str, str]]
    turn_label: list[tuple[str, str]]
    belief_state: list[_Belief]


class _Dialogue(Struct):
    dialogue_idx: int
    dialogue: list[_Turn]


def find_files(folder: Path) -> list[Path]:
    return [folder / download.name for download in DOWNLOADS]


def parse(folder: Path, files: list[Path]) -> Parsed:
    given = parse_json(read_bytes(files[0]), _Ontology, files[0])
    informable = {_slot(slot): values for slot, values in given.informable.items() if slot != Intent.REQUEST}
    ontology = restaurants(informable, map(_slot, given.requestable))
    splits = {}
    for split, file in zip(("train", "dev", "test"), files[1:], strict=True):
        splits[split] = tuple(
            Dialogue(f"{split}-{d.dialogue_idx}", tuple(_turn(*numbered) for numbered in enumerate(d.dialogue)))
            for d in parse_json(read_bytes(file), list[_Dialogue], file)
        )
        for dialogue in splits[split]:
            if not dialogue.turns or any(turn.goals.keys() - informable.keys() for turn in dialogue.turns):
                raise InputError(f"{file}, {dialogue.id}: no turns, or a slot that {files[0].name} lacks. Correct it.")
    return Parsed(ontology, splits)


def _turn(index: int, turn: _Turn) -> Turn:
    system_acts = tuple(
        Act(Say.REQUEST, _slot(act)) if isinstance(act, str) else Act(Say.CONFIRM, _slot(act[0]), _value(act[1]))
        for act in turn.system_acts
    )
    user_acts = tuple(
        Act(Intent.REQUEST, _slot(value)) if slot == Intent.REQUEST else Act(Intent.INFORM, _slot(slot), _value(value))
        for slot, value in turn.turn_label
    )
    goals = {
        _slot(s): _value(v) for belief in turn.belief_state if belief.act == Intent.INFORM for s, v in belief.slots
    }
    requests = tuple(act.slot for act in user_acts if act.type == Intent.REQUEST and act.slot)
    return Turn(index, system_acts, turn.system_transcript, turn.transcript, user_acts, goals, requests)


def _slot(name: str) -> str:
    return SLOTS.get(name.strip(), name.strip())


def _value(value: str) -> str:
    return _STRAY.get(value.strip(), value.strip())
