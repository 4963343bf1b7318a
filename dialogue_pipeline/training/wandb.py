"""Weights & Biases: a logger that stays on the machine unless told otherwise, and tables for it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pytorch_lightning import Callback, Trainer
from pytorch_lightning.loggers import WandbLogger

from dialogue_pipeline.assistant.replay import Trace, by_dialogue
from dialogue_pipeline.models.base.scoring import PREDICTED

_DATA_FOLDER = "WANDB_DATA_DIR"


def wandb_logger(folder: str | Path, name: str, group: str | None = None, online: bool = False) -> WandbLogger:
    """A run under `folder`/wandb. It is sent only with `online` or WANDB_MODE=online, and never prompts."""
    mode = "online" if online else os.environ.get("WANDB_MODE") or "offline"
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    if mode != "online":
        os.environ.setdefault("WANDB_SILENT", "true")
    Path(folder).mkdir(parents=True, exist_ok=True)
    project = os.environ.get("WANDB_PROJECT") or "dialogue-pipeline"
    logger = WandbLogger(name, folder, project=project, group=group, mode=mode, settings={"console": "off"})
    logger._wandb_init.pop("anonymous", None)  # Lightning passes this option, which wandb has dropped and warns about
    return logger


class SampleDialogues(Callback):
    """After `test`, logs the first dialogues beside the corpus's, and the scores under each condition."""

    def __init__(self, count: int = 10) -> None:
        self.count = count
        self.rows: list[list[Any]] = []

    def on_test_batch_end(
        self, trainer: Trainer, model: Any, outputs: Any, batch: Any, batch_idx: int, dataloader_idx: int = 0
    ) -> None:
        if batch_idx == 0:
            self.rows = [_row(trace) for turns in by_dialogue(outputs[PREDICTED])[: self.count] for trace in turns]

    def on_test_end(self, trainer: Trainer, model: Any) -> None:
        keys = list(model.results[PREDICTED])
        conditions = [[name, *map(scores.get, keys)] for name, scores in model.results.items()]
        for logger in trainer.loggers:
            if isinstance(logger, WandbLogger):
                with _staged_in(Path(logger.save_dir or ".", "wandb").resolve()):
                    logger.log_table("sample_dialogues", list(_COLUMNS), self.rows)
                    logger.log_table("conditions", ["condition", *keys], conditions)


@contextmanager
def _staged_in(folder: Path) -> Iterator[None]:
    """W&B keeps a copy of each table until its run is sent: in the home folder, unless this variable names another."""
    chosen = _DATA_FOLDER in os.environ
    os.environ.setdefault(_DATA_FOLDER, str(folder))
    try:
        yield
    finally:
        if not chosen:
            del os.environ[_DATA_FOLDER]


_COLUMNS = "dialogue", "turn", "acts", "response", "logged response", "user", "goals", "labelled goals"


def _row(trace: Trace) -> list[Any]:
    turn, acts = trace.turn, " ".join(map(str, trace.decided.acts))
    said = [trace.response, turn.system_text, turn.transcript]
    return [trace.dialogue.id, turn.index, acts, *said, str(trace.state.goals), str(turn.goals)]
