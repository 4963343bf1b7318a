"""The folder of one fit: its checkpoints, and what it takes to continue after an interruption."""

import io
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint
from pytorch_lightning.plugins.io import TorchCheckpointIO
from pytorch_lightning.utilities import rank_zero_only

from dialogue_pipeline.core import InputError
from dialogue_pipeline.evaluation.files import METRICS_FILE, PREDICTIONS_FILE, SIMULATION_FILES, TEST_FILES
from dialogue_pipeline.files.outputs import note_about, remove_own, reserve, write_bytes, writing
from dialogue_pipeline.models.base.checkpoint import KEY, MODEL_FILE, read_checkpoint
from dialogue_pipeline.models.base.stage import Stage

_BEST, _LAST = "best.ckpt", "last.ckpt"
_OUTPUTS = {"fit": (MODEL_FILE, _BEST, _LAST), "validate": (), "test": TEST_FILES, "predict": (PREDICTIONS_FILE,)}


def is_first_process() -> bool:
    """Under DDP every process runs the whole command, and the first alone writes. No Trainer need exist yet."""
    return rank_zero_only.rank == 0 and os.environ.get("NODE_RANK", "0") == "0"  # type: ignore[attr-defined]


def reserve_once(paths: Iterable[Path]) -> AbstractContextManager[None]:
    return reserve(paths if is_first_process() else ())


class RunFolder:
    """While a fit runs, the folder has best.ckpt and last.ckpt. At its end, the best becomes model.ckpt."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.model, self.best, self.last = (self.path / name for name in (MODEL_FILE, _BEST, _LAST))
        self._outdated = note_about(self.model, "outdated")

    def settings_file(self, command: str) -> Path:
        return self.path / f"{command}.yaml"

    def outputs(self, command: str, simulates: bool = False) -> list[Path]:
        """The files that one of Lightning's commands may write."""
        names = (*_OUTPUTS[command], *(SIMULATION_FILES if simulates and command == "test" else ()))
        return [*(self.path / name for name in names), self.settings_file(command)]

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

    @property
    def is_fitted(self) -> bool:
        """Whether it has a model, which no fit has set out to replace."""
        return self.model.exists() and not self.last.exists() and not self._outdated.exists()

    @property
    def is_tested(self) -> bool:
        return self.is_fitted and (self.path / METRICS_FILE).exists()

    def outdate(self) -> None:
        """The model is to be trained again. It stays usable until then."""
        if self.model.exists():
            with writing(self.path):
                self._outdated.touch()

    def holds(self, checkpoint: Path, identity: dict[str, Any]) -> bool:
        """Whether that checkpoint exists, and comes from the same settings, data and earlier stages."""
        if not checkpoint.exists():
            return False
        stored = read_checkpoint(checkpoint)[KEY]["run"]
        return all(stored.get(key) == value for key, value in identity.items())

    def refuse(self, what: str) -> InputError:
        return InputError(f"{self.path} already holds {what}. Choose another --out, or pass --overwrite to replace it.")

    def finish(self, trainer: Trainer) -> None:
        """The model gets its name before last.ckpt goes, so that an interruption here loses nothing."""
        if not trainer.strategy.broadcast(self.best.exists()):
            trainer.save_checkpoint(self.best, weights_only=True)
        if trainer.is_global_zero:
            if self.model.exists():  # its results would pass for the new model's
                for result in self.outputs("test", simulates=True):
                    remove_own(result)
            write_bytes(self.model, self.best.read_bytes())
            self._outdated.unlink(missing_ok=True)
            self.clear()
        trainer.strategy.barrier()

    def clear(self) -> None:
        remove_own(self.last)
        remove_own(self.best)


class WholeCheckpoints(TorchCheckpointIO):
    """Lightning drafts a checkpoint in the temporary folder, from where moving it may be a copy that stops halfway."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        content = io.BytesIO()
        torch.save(checkpoint, content)
        write_bytes(path, content.getvalue())

    def remove_checkpoint(self, path: Any) -> None:
        remove_own(Path(path))


class _EarlyStopping(EarlyStopping):
    def on_train_start(self, trainer: Trainer, model: Any) -> None:
        """A run that was interrupted just after it had stopped stays stopped."""
        trainer.should_stop = self.stopped_epoch > 0
