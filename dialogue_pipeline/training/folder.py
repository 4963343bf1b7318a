"""The folder of one fit: its checkpoints, and what it takes to continue after an interruption."""

import io
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint
from pytorch_lightning.plugins.io import TorchCheckpointIO

from dialogue_pipeline.corpora.files import write_bytes
from dialogue_pipeline.domain import InputError
from dialogue_pipeline.stages.checkpoint import KEY, MODEL_FILE, read_checkpoint
from dialogue_pipeline.stages.stage import Stage


class RunFolder:
    """While a fit runs, the folder has best.ckpt and last.ckpt. At its end, the best becomes model.ckpt."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.model, self.best, self.last = (self.path / name for name in (MODEL_FILE, "best.ckpt", "last.ckpt"))

    def callbacks(self, model: Stage, patience: int) -> list[Callback]:
        figure, mode = model.monitor
        shared: dict[str, Any] = {
            "dirpath": self.path,
            "enable_version_counter": False,
        }
        return [
            _EarlyStopping(figure, patience=patience, mode=mode, check_on_train_epoch_end=False),
            ModelCheckpoint(
                filename=self.best.stem,
                monitor=figure,
                mode=mode,
                save_weights_only=True,
                save_on_train_epoch_end=False,
                **shared,
            ),
            ModelCheckpoint(filename=self.last.stem, save_on_train_epoch_end=True, **shared),
        ]

    def holds(self, checkpoint: Path, run: dict[str, Any]) -> bool:
        """Whether that checkpoint exists, and comes from the same settings and data."""
        if not checkpoint.exists():
            return False
        stored = read_checkpoint(checkpoint)[KEY]["run"]
        return all(stored.get(key) == run[key] for key in ("config", "data"))

    def refuse(self, what: str) -> InputError:
        return InputError(f"{self.path} already holds {what}. Choose another --out, or pass --overwrite to replace it.")

    def finish(self, trainer: Trainer) -> None:
        """The model gets its name before last.ckpt goes, so that an interruption here loses nothing."""
        if not trainer.strategy.broadcast(self.best.exists()):
            trainer.save_checkpoint(self.best, weights_only=True)
        if trainer.is_global_zero:
            write_bytes(self.model, self.best.read_bytes())
            self.clear()
        trainer.strategy.barrier()

    def clear(self) -> None:
        for checkpoint in (self.last, self.best, *self.path.glob(".*.part")):
            checkpoint.unlink(missing_ok=True)


class WholeCheckpoints(TorchCheckpointIO):
    """Lightning drafts a checkpoint in the temporary folder, from where moving it may be a copy that stops halfway."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        content = io.BytesIO()
        torch.save(checkpoint, content)
        write_bytes(path, content.getvalue())


class _EarlyStopping(EarlyStopping):
    def on_train_start(self, trainer: Trainer, model: Any) -> None:
        """A run that was interrupted just after it had stopped stays stopped."""
        trainer.should_stop = self.stopped_epoch > 0
