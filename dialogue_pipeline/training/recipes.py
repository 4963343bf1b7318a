"""A recipe lists configs to fit in order. Running it is `fit` and `test` for each."""

import logging
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.outputs import checksum, is_own, write_bytes
from dialogue_pipeline.files.reading import parse_yaml, read_bytes
from dialogue_pipeline.models.base.checkpoint import find_checkpoint
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.tables.description import DOMAIN_FILE
from dialogue_pipeline.training.configs import find_yaml
from dialogue_pipeline.training.folder import RunFolder, is_first_process, reserve_once
from dialogue_pipeline.training.lightning import StageCLI

log = logging.getLogger(__name__)

TRACKER = "tracker"
SIMULATED_USERS = 2000


class Step(Struct, forbid_unknown_fields=True):
    """One fit.

    Attributes:
        config: A shipped config's name, or a path from the recipe's folder.
        checkpoints: Settings that take the checkpoint of an earlier stage, and that stage's name.
        settings: Further settings, as on the command line.
    """

    name: str
    config: str
    checkpoints: dict[str, str] = {}
    settings: dict[str, Any] = {}


class Recipe(Struct, forbid_unknown_fields=True):
    stages: list[Step]


def read_recipe(name: str) -> list[Step]:
    path = find_yaml(name, "recipes")
    steps = parse_yaml(path, Recipe).stages
    if not steps:
        raise InputError(f"{path}: no stages. List at least one, with its name and config.")
    for number, step in enumerate(steps):
        earlier = [other.name for other in steps[:number]]
        if step.name in earlier or not step.name.isidentifier():
            raise InputError(f"{path}: give the stage {step.name!r} a name of its own, in letters, digits and _.")
        if unknown := set(step.checkpoints.values()) - set(earlier):
            raise InputError(f"{path}: stage {step.name} needs {min(unknown)}, which must be listed before it.")
        step.config = str(find_yaml(step.config, "configs", path.parent))
    return steps


def train(
    recipe: str,
    out: Path,
    settings: dict[str, str | None],
    tracker: str | None = None,
    tracker_only: bool = False,
    description: bytes | None = None,
) -> Stage:
    """Fit and test each stage: the last in `out`, the others in a subfolder each. Returns the last, tested.

    Args:
        settings: Command-line options for every stage, or with a stage's name and a dot in front, for that one.
        tracker: A checkpoint to use in place of the recipe's tracker stage.
        tracker_only: Stop after the tracker.
        description: How the table was read, to be saved as domain.yaml.
    """
    steps, folder = read_recipe(recipe), RunFolder(out)
    names = [step.name for step in steps]
    if (tracker or tracker_only) and TRACKER not in names:
        raise InputError(f"The recipe {recipe} has no stage named {TRACKER}. Choose another recipe.")
    if tracker and (tracker_only or names[-1] == TRACKER):
        raise InputError("With --tracker there is nothing left to train. Use evaluate to score it.")
    if tracker_only:
        steps = steps[: names.index(TRACKER) + 1]
    checkpoints = {TRACKER: find_checkpoint(tracker).resolve()} if tracker else {}
    steps = [step for step in steps if step.name not in checkpoints]
    folders = {step.name: folder if step is steps[-1] else RunFolder(out / step.name) for step in steps}
    checkpoints |= {name: of.model for name, of in folders.items()}

    commands = {}
    for step in steps:
        given = {"name": step.name, "group": folder.path.name, "out": folders[step.name].path} | step.settings
        given |= {"simulate": SIMULATED_USERS} if step is steps[-1] else {}
        given |= {key: checkpoints[name] for key, name in step.checkpoints.items()}
        given |= {key: value for key, value in settings.items() if key.partition(".")[0] not in names}
        given |= {k.partition(".")[2]: v for k, v in settings.items() if k.partition(".")[0] == step.name}
        commands[step.name] = ["--config", step.config, *command_line(given)]
        StageCLI.check(commands[step.name])  # a slip in the last stage should not wait for the first to train

    overwrite = "overwrite" in settings
    outputs = [path for of in folders.values() for path in (*of.outputs("fit"), *of.outputs("test", of is folder))]
    if description is not None and not _must_describe(folder, description, overwrite):
        description = None
    with reserve_once(outputs):
        again = folder.is_tested
        if again and not overwrite:
            raise folder.refuse("a finished run")
        if is_first_process():
            for of in folders.values() if again else ():  # a rerun can then tell the old stages from the new
                of.outdate()
            if description is not None:
                write_bytes(folder.path / DOMAIN_FILE, description)
        for step in steps:
            inputs = {name: checksum(checkpoints[name]) for name in step.checkpoints.values()}
            model = _fit_and_test(commands[step.name], Path(recipe).stem, inputs, again, step is steps[-1])
    return model


def _must_describe(folder: RunFolder, description: bytes, overwrite: bool) -> bool:
    """Whether the folder lacks this domain.yaml. Raises if it has another, which must stay."""
    file = folder.path / DOMAIN_FILE
    if not file.exists():
        return True
    if read_bytes(file) == description:
        return False
    if not is_own(file):
        raise InputError(
            f"{file} differs from this reading of the table, and may hold your edits. "
            "Train from it with --data, move it, or choose another --out."
        )
    if not overwrite:
        raise folder.refuse("a run on another reading of a table")
    return True


def _fit_and_test(args: list[str], recipe: str, inputs: dict[str, str], again: bool, last: bool) -> Stage:
    """The tested model. One from the same settings, data and `inputs` is kept, unless all is to be trained `again`."""
    with closing(StageCLI("fit", args)) as fit:
        folder, fit.inputs = fit.folder, inputs
        if not again and folder.is_fitted and folder.holds(folder.model, fit.identity):
            log.info("%s is already trained.", fit.name)
        else:
            log.info("Training %s: %s.", fit.name, type(fit.stage).__name__)
            fit.stage.run["recipe"] = recipe
            fit.fit()
        if not is_first_process():
            return fit.stage
        model = Stage.load_from_checkpoint(folder.model, trust=True)  # this command has just made or checked it
        if last or not folder.is_tested:
            with closing(StageCLI("test", [*args, "--data.simulated=0"], model, fit.logger)) as test:
                test.score()
        return model


def command_line(options: dict[str, Any]) -> list[str]:
    """The options as arguments. None marks a flag."""
    texts = {k: v if isinstance(v, str | Path | None) else msgspec.json.encode(v).decode() for k, v in options.items()}
    return [f"--{key}" if text is None else f"--{key}={text}" for key, text in texts.items()]
