"""The commands that fit and score."""

import logging
from pathlib import Path
from typing import Any

from dialogue_pipeline.cli.tables import print_scores
from dialogue_pipeline.corpora.sources import load_corpus
from dialogue_pipeline.evaluation.challenge import RecordedTracker
from dialogue_pipeline.language.normalise import printable
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.training import recipes
from dialogue_pipeline.training.lightning import StageCLI

log = logging.getLogger(__name__)
for name in ("pytorch_lightning", "lightning_fabric"):
    logging.getLogger(name).setLevel(logging.WARNING)


def lightning(command: str, args: list[str], model: Stage | None = None) -> None:
    cli = StageCLI(command, args, model)
    cli.run()
    if cli.trainer.is_global_zero:
        _report({} if command == "fit" else cli.stage.results, cli.folder.path)


def train(
    data: str,
    folder: Path,
    recipe: str,
    input: str,
    database: str | None,
    tracker: str | None,
    seed: int,
    settings: dict[str, Any],
    description: bytes | None,
    **flags: bool,
) -> None:
    tracker_only = description is None and not load_corpus(data, database).has_system_side
    if tracker_only:
        log.warning("%s has no system side, so only the tracker is trained and scored.", data)
    shared = _given({"data.source": data, "data.input": input, "data.database": database, "seed_everything": seed})
    model = recipes.train(recipe, folder, shared | _given(flags) | settings, tracker, tracker_only, description)
    if model.results:
        _report(model.results, folder)


def evaluate(
    model: str,
    data: str | None,
    split: str,
    input: str | None,
    database: str | None,
    out: str | None,
    settings: dict[str, Any],
    **flags: bool,
) -> None:
    recorded = None
    if model.lower().endswith((".json", ".json.gz")):
        data = data or "dstc2"
        recorded = RecordedTracker(model, load_corpus(data).domain)
        out = out or str(Path("runs", Path(model).name.partition(".")[0]))
    options = {"data.source": data, "data.split": split, "data.input": input, "data.database": database}
    options = _given({"ckpt_path": model, "out": out} | options | flags) | settings
    lightning("test", recipes.command_line(options), recorded)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """Without the options that were left out. None now marks a flag."""
    return {k: None if v is True else v for k, v in options.items() if v is not None and v is not False}


def _report(results: dict[str, dict[str, float]], folder: Path) -> None:
    if results:
        print_scores(results)
    print(f"Saved in {printable(str(folder))}")
