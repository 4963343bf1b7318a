"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any, get_args

import dialogue_pipeline
from dialogue_pipeline.core import Input, InputError, Split

LIGHTNING_COMMANDS = {
    "fit": "LightningCLI: fit one stage or system",
    "validate": "LightningCLI: score a checkpoint on dev",
    "test": "LightningCLI: score a checkpoint on test",
    "predict": "LightningCLI: write a checkpoint's predictions",
}
_SOURCE = "demo, dstc2, woz, camrest676, a database URL, or the path of a corpus, a table or a domain.yaml"
_DATABASE = "a table, a database URL or a domain.yaml to use in place of the original table"
_OVERRIDES = (
    "Any other setting can follow: --trainer.max_epochs 2 or --data.batch_size 16 for every stage, "
    "--tracker.model.dropout 0.1 for one."
)


def parse(args: list[str]) -> dict[str, Any]:
    """The options of a command. "run" names the module and function that take the others."""
    known, rest = _parser().parse_known_args(args)
    options = vars(known)
    if "settings" in options:
        options["settings"] = _settings(rest)
    elif rest:
        raise InputError(f"Unknown option {rest[0]}. See dialogue-pipeline {args[0]} --help.")
    return options


def _settings(args: list[str]) -> dict[str, str | None]:
    settings: dict[str, str | None] = {}
    waiting = None
    for arg in args:
        if arg.startswith("--"):
            key, equals, value = arg[2:].partition("=")
            settings[key], waiting = (value, None) if equals else (None, key)
        elif waiting:
            settings[waiting], waiting = arg, None
        else:
            raise InputError(f"{arg}: expected an option, such as --data {arg}.")
    return settings


def _positive(text: str) -> int:
    if not text.isdigit() or not int(text):
        raise ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def _add_address(add: Any) -> None:
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", metavar="N", type=_positive, default=8000)
    add("--allow", metavar="NAME", action="append", default=[], help="accept this Host or Origin too; may be repeated")


def _parser() -> ArgumentParser:
    parser = ArgumentParser("dialogue-pipeline", description=dialogue_pipeline.__doc__)
    parser.add_argument("--version", action="version", version=dialogue_pipeline.__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, run: str, about: str, model: str | None = None, settings: bool = False) -> Any:
        epilog = _OVERRIDES if name == "train" else None
        sub = commands.add_parser(name, help=about, description=about, epilog=epilog, allow_abbrev=False)
        sub.set_defaults(run=run, **({"settings": {}} if settings else {}))
        if model:
            sub.add_argument("model", metavar="MODEL", help=model)
        if model or settings:
            sub.add_argument("--database", metavar="TABLE", help=_DATABASE)
            sub.add_argument("--trust", action="store_true", help="let checkpoints import classes from other packages")
        return sub.add_argument

    checkpoint = "a checkpoint, or the folder that holds model.ckpt"

    add = command("train", "sources:train", "fit and score every stage of a recipe", settings=True)
    add("--data", metavar="SOURCE", default="demo", help=f"{_SOURCE} (default: %(default)s)")
    add("--recipe", metavar="NAME|FILE", default="grounded", help="what to train (default: %(default)s)")
    add("--input", choices=get_args(Input), default="transcript", help="what the tracker hears")
    add("--name", metavar="COLUMN", help="the column that names each row of a table")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, or the key of a JSON file, that holds the table")
    add("--query", metavar="SQL", help="the table of a database, or a SELECT")
    add("--encoding", metavar="NAME", help="that of a text file, such as cp1251 (default: UTF-8, or else cp1252)")
    add("--dry-run", action="store_true", help="show how the source is read, and stop")
    add("--tracker", metavar="CKPT", help="use this trained tracker")
    add("--seed", metavar="N", type=int, default=0)
    add("--out", metavar="DIR", help="default: runs/SOURCE")
    add("--overwrite", action="store_true", help="replace a run that is in DIR")
    add("--online", action="store_true", help="send the runs to Weights & Biases")

    add = command(
        "evaluate", "training:evaluate", "score a model", f"{checkpoint}; or a tracker's output (.json)", True
    )
    add("--data", metavar="SOURCE", help=f"{_SOURCE} (default: what the model was trained on)")
    add("--split", choices=get_args(Split), default="test")
    add("--input", choices=get_args(Input), help="what the tracker hears (default: as in training)")
    add("--out", metavar="DIR", help="default: a folder beside the model")
    add("--online", action="store_true", help="send the run to Weights & Biases")

    add = command("chat", "chat:chat", "talk to a model, one message a line", checkpoint)
    add("--json", dest="as_json", action="store_true", help="print one reply object a line")
    add("--explain", action="store_true", help="show the state and the acts behind each reply")

    add = command("simulate", "simulation:simulate", "score a model against simulated users", checkpoint)
    add("--data", metavar="SOURCE", help="whose tasks and sentences to use (default: what the model was trained on)")
    add("--split", choices=get_args(Split), default="test")
    add("--input", choices=get_args(Input), help="what the tracker hears (default: as in training)")
    add("--dialogues", metavar="N", type=_positive, default=2000)
    add("--seed", metavar="N", type=int, default=0)
    add("--out", metavar="DIR", help="default: a folder beside the model")

    add = command("export", "sources:export", "write any source as a JSON Lines corpus")
    add("source", metavar="SOURCE", nargs="?", help=_SOURCE)
    add("--data", metavar="SOURCE", help="the same")
    add("--database", metavar="TABLE", help=_DATABASE)
    add("--out", metavar="FILE", help="default: SOURCE.jsonl")
    add("--overwrite", action="store_true", help="replace FILE, if it is an earlier export and unchanged")

    add = command("compare", "comparison:compare", "compare finished runs, or report on a rating study")
    add("runs", metavar="DIR", nargs="+", help="folders that hold metrics.json; or the file of a study")
    add("--out", metavar="DIR", default="runs/compare", help="default: %(default)s")

    add = command("serve", "web:serve", "serve a model over HTTP, or a rating study of two", checkpoint)
    add("rival", metavar="MODEL_B", nargs="?", help="the second model of a study")
    add("--study", metavar="FILE", help="the SQLite file for a study's conversations and ratings")
    add("--workers", metavar="N", type=_positive, default=1)
    _add_address(add)

    add = command("collect", "web:collect", "collect Wizard-of-Oz dialogues in the browser")
    add("--data", metavar="TABLE", help="what the dialogues are about (default: as before, or demo)")
    add("--out", metavar="FILE", default="collection.db", help="the SQLite file for them (default: %(default)s)")
    add("--lease", metavar="SECONDS", type=_positive, default=600, help="how long a person may hold a turn")
    _add_address(add)

    for name, about in LIGHTNING_COMMANDS.items():
        commands.add_parser(name, help=about)
    return parser
