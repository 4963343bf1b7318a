"""CamRest676 (Wen et al. 2017): typed Wizard-of-Oz dialogues."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.assistant.acts_from_text import system_acts, user_acts
from dialogue_pipeline.core import Act, Decision, Dialogue, Domain, InputError, Intent, Say, Slot, Task, Turn
from dialogue_pipeline.corpora.cache import Parsed
from dialogue_pipeline.corpora.cambridge import DATABASE, SLOTS, WEN, restaurants
from dialogue_pipeline.corpora.downloads import Download
from dialogue_pipeline.files.reading import parse_json, read_bytes
from dialogue_pipeline.tables.new_rows import load_database

DOWNLOADS = (
    Download(f"{WEN}data/CamRest676.json", "ee197af04792060be4cda3079d79c177664d4329080717b8c1600f328fb9d5b1"),
    Download(f"{WEN}resource/CamRestOTGY.json", "d600473a747e300711a7fb0e42be7351ad180496c215d5052ff7ebb9a2a285bc"),
    Download(
        f"{WEN}resource/CamRestHDCSemiDict.json", "44b455b50ce36000bd108d654aa56df210691251603b538e0079831db5534368"
    ),
    DATABASE,
)
MARK = DOWNLOADS[0].name


class _Ontology(Struct):
    informable: dict[str, list[str]]
    requestable: dict[str, object]


class _Label(Struct):
    act: str
    slots: list[tuple[str, str]]


class _User(Struct):
    transcript: str
    slu: list[_Label]


class _Wizard(Struct):
    sent: str


class _Turn(Struct):
    usr: _User
    sys: _Wizard


class _Goal(Struct, rename="kebab"):
    constraints: list[tuple[str, str]]
    request_slots: list[str]
    text: str = ""


class _Dialogue(Struct):
    dialogue_id: int
    dial: list[_Turn]
    goal: _Goal
    finished: bool


def find_files(folder: Path) -> list[Path]:
    return [folder / download.name for download in DOWNLOADS]


def parse(folder: Path, files: list[Path]) -> Parsed:
    """Three fifths train, in file order. Wen's own lists of words for slots and values join ours."""
    corpus, described, lexicon, table = files
    given = parse_json(read_bytes(described), _Ontology, described)
    said = parse_json(read_bytes(lexicon), dict[str, list[str]], lexicon)
    ontology = restaurants(
        given.informable, dict.fromkeys(_slot(s) for s in (*given.informable, *given.requestable, "name"))
    )
    labels = {_slot(name): said.get(name, []) for name in (*given.informable, *given.requestable)}
    slots = (_with_wens_words(slot, labels.get(slot.name, []), said) for slot in ontology.slots)
    ontology = replace(ontology, slots=tuple(slots))
    domain = load_database(table, ontology).domain
    dialogues = tuple(_dialogue(d, domain) for d in parse_json(read_bytes(corpus), list[_Dialogue], corpus))
    for dialogue in dialogues:
        if len(dialogue.turns) < 2 or any(turn.goals.keys() - ontology.informable.keys() for turn in dialogue.turns):
            raise InputError(
                f"{corpus}, dialogue {dialogue.id}: no turns, or a slot that {described.name} lacks. Correct it."
            )
    train, dev = len(dialogues) * 3 // 5, len(dialogues) * 4 // 5
    return Parsed(ontology, {"train": dialogues[:train], "dev": dialogues[train:dev], "test": dialogues[dev:]})


def _with_wens_words(slot: Slot, labels: list[str], said: dict[str, list[str]]) -> Slot:
    synonyms = {v: tuple(dict.fromkeys((*slot.synonyms.get(v, ()), *said.get(v, ())))) for v in slot.values}
    return replace(slot, aliases=(*slot.aliases, *labels), synonyms=synonyms)


def _dialogue(given: _Dialogue, domain: Domain) -> Dialogue:
    """The user speaks first, and the wizard last."""
    turns: list[Turn] = []
    goals: dict[str, str] = {}
    text, decision, entity = "", Decision((Act(Say.WELCOME),)), None
    for index, turn in enumerate(given.dial):
        pairs = [(label.act, *pair) for label in turn.usr.slu for pair in label.slots]
        earlier, goals = goals, {_slot(s): value for act, s, value in pairs if act == Intent.INFORM and s != "slot"}
        requests = tuple(dict.fromkeys(_slot(value) for _, slot, value in pairs if slot == "slot"))
        said = user_acts(turn.usr.transcript, goals, earlier, requests)
        turns.append(Turn(index, decision.acts, text, turn.usr.transcript, said, goals, requests, faulty=not index))
        text, entity = turn.sys.sent, decision.entity or entity
        decision = system_acts(text, goals, entity, domain)
    turns.append(Turn(len(turns), decision.acts, text, "", (), goals, (), unanswered=True))
    goal = given.goal
    task = Task(dict(goal.constraints), tuple(map(_slot, goal.request_slots)), goal.text, finished=given.finished)
    return Dialogue(str(given.dialogue_id), tuple(turns), task)


def _slot(name: str) -> str:
    return SLOTS.get(name, name)
