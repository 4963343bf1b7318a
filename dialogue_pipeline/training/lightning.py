"""LightningCLI for any stage or system."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import torch
import yaml
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.cli import LightningArgumentParser, LightningCLI
from pytorch_lightning.loggers import Logger, WandbLogger
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from dialogue_pipeline.core import InputError
from dialogue_pipeline.corpora.sources import short_name
from dialogue_pipeline.evaluation.simulated import SimulatedUsers
from dialogue_pipeline.evaluation.writer import ResultWriter
from dialogue_pipeline.files.outputs import write_bytes
from dialogue_pipeline.files.urls import hide_passwords
from dialogue_pipeline.models.base.checkpoint import find_checkpoint
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.devices import check_precision, default_accelerator
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.training.configs import with_shipped_configs
from dialogue_pipeline.training.folder import RunFolder, WholeCheckpoints, reserve_once
from dialogue_pipeline.training.ranges import check_ranges
from dialogue_pipeline.training.wandb import SampleDialogues, wandb_logger

_TRAINER_DEFAULTS = {"num_sanity_val_steps": 0, "devices": 1, "log_every_n_steps": 20, "enable_model_summary": False}


class StageCLI(LightningCLI):
    """Parses the arguments of one subcommand, which `run` then carries out.

    Scoring takes the model from its checkpoint, and by default the data that it was trained on.

    Args:
        command: "fit", "validate", "test" or "predict".
        args: The rest of the command line.
        model: A model to score in place of a checkpoint.
        logger: The logger of the stage's fit, so that its test joins the same run.
    """

    def __init__(self, command: str, args: list[str], model: Stage | None = None, logger: Logger | None = None) -> None:
        self.command, self.model, self._logger = command, model, logger
        self.inputs: dict[str, str] = {}  # in a recipe, the checksums of the earlier stages that this one builds on
        super().__init__(
            args=with_shipped_configs(args),
            run=False,
            seed_everything_default=0,
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
            save_config_callback=None,
            parser_kwargs={"prog": f"dialogue-pipeline {command}", "description": None, "exit_on_error": False},
        )

    @classmethod
    def check(cls, args: list[str]) -> None:
        """Raise if those are not valid arguments for `fit`."""
        cls("check", args)

    def add_core_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_lightning_class_args(Trainer, "trainer")
        parser.set_defaults({f"trainer.{key}": value for key, value in _TRAINER_DEFAULTS.items()})
        parser.add_lightning_class_args(Stage, "model", subclass_mode=True, required=self.command in ("fit", "check"))
        parser.add_lightning_class_args(CorpusDataModule, "data", subclass_mode=True, required=False)

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        add = parser.add_argument
        add("--ckpt_path", type=str | None, help="The checkpoint or run folder to score, or a last.ckpt to resume.")
        add("--out", type=str | None, help="Where results go. Default: runs/NAME to fit, else beside the checkpoint.")
        add("--name", type=str | None, help="The W&B run's name. Default: the model's class.")
        add("--group", type=str | None, help="The W&B group. Default: the name of the output folder.")
        add("--patience", type=int, default=3, help="Stop after this many epochs without a gain on dev.")
        add(
            "--simulate", type=int, default=0, help="After a system's test, score it against this many simulated users."
        )
        add("--overwrite", action="store_true", help="Replace a run that is in the output folder.")
        add("--online", action="store_true", help="Send the run to Weights & Biases.")
        add("--trust", action="store_true", help="Let checkpoints import classes from outside this package.")

    def parse_arguments(self, parser: LightningArgumentParser, args: Any) -> None:
        self.config = parser.parse_args(args)
        check_ranges(self.config.as_dict())
        if self.command in ("fit", "check"):
            if self.config.trust and "model.init_args.trust" in self.config:
                self.config.model.init_args.trust = True
            return
        if self.model is None:
            self.model = self._trained_model(args)
        trained_on = self.model.run.get("data", {})
        defaults = [f"--data.{key}={trained_on[key]}" for key in ("source", "input") if key in trained_on]
        self.config = parser.parse_args([*defaults, *args])
        self.config.model = None
        self.config.trainer.update(1, "devices").update(1, "num_nodes").update("auto", "strategy")

    def _trained_model(self, args: list[str]) -> Stage:
        if self.config.ckpt_path is None:
            raise InputError(f"{self.command} needs a trained model. Pass --ckpt_path with a checkpoint or run folder.")
        if setting := next((arg for arg in args if arg.startswith("--model.")), None):
            raise InputError(f"{setting}: a model's settings come from its checkpoint. Fit again to change them.")
        return Stage.load_from_checkpoint(self.config.ckpt_path, trust=self.config.trust)

    def _parse_ckpt_path(self) -> None:
        """Lightning would take settings from the checkpoint behind the user's back."""

    def instantiate_classes(self) -> None:
        if self.command == "check":
            return
        config = self.config
        for key in "data.init_args.source", "data.init_args.database":  # a config file may have a URL
            if isinstance(config.get(key), str):
                config[key] = hide_passwords(config[key])
        self.settings = yaml.safe_load(self.parser.dump(config, skip_none=True))
        self.config_init = self.parser.instantiate_classes(config)
        self.stage: Stage = self.model or self.config_init.model
        self.datamodule: CorpusDataModule = self.config_init.get("data") or CorpusDataModule()
        _ = self.datamodule.corpus  # bad data should fail before anything is written
        self.name = config.name or type(self.stage).__name__
        self.folder = RunFolder(Path(config.out) if config.out else self._default_folder())

    def _default_folder(self) -> Path:
        if self.command == "fit":
            return Path("runs", self.name)
        data, model = self.datamodule, Path(self.stage.origin)
        split = "dev" if self.command == "validate" else data.split
        return model.parent / f"{self.command}-{short_name(data.corpus.source)}-{split}-{data.input}"

    def run(self) -> None:
        with reserve_once(self.folder.outputs(self.command, self.config.simulate > 0)), closing(self):
            self.fit() if self.command == "fit" else self.score()

    @property
    def identity(self) -> dict[str, Any]:
        """What decides the result of a fit."""
        config = {key: self.settings.get(key) for key in ("seed_everything", "trainer", "model", "data", "patience")}
        return {"config": config, "data": self.datamodule.record(), "inputs": self.inputs}

    def fit(self) -> None:
        """Fit, or continue the same fit where it was interrupted."""
        folder, model, checkpoint = self.folder, self.stage, self.config.ckpt_path
        if checkpoint is not None:
            checkpoint = find_checkpoint(checkpoint)
        elif folder.holds(folder.last, self.identity):
            checkpoint = folder.last
        elif not self.config.overwrite and folder.last.exists():
            raise folder.refuse("an unfinished run with other settings")
        if not self.config.overwrite and folder.model.exists() and checkpoint != folder.last:
            raise folder.refuse("a finished run")
        model.prepare(self.datamodule)
        model.run |= self.identity
        self._make_trainer(folder.callbacks(model, self.config.patience))
        if checkpoint is None and self.trainer.is_global_zero:
            folder.clear()
        with _blaming_trainer_settings(MisconfigurationException):
            self.trainer.fit(model, datamodule=self.datamodule, ckpt_path=checkpoint, weights_only=True)
        if not self.trainer.fast_dev_run:  # type: ignore[attr-defined]
            folder.finish(self.trainer)

    def score(self) -> None:
        users = SimulatedUsers(self.folder.path, self.config.simulate)
        self._make_trainer([users, ResultWriter(self.folder.path), SampleDialogues()])
        options = {"return_predictions": False} if self.command == "predict" else {"verbose": False}
        with _blaming_trainer_settings(MisconfigurationException):
            getattr(self.trainer, self.command)(self.stage, datamodule=self.datamodule, **options)

    def close(self) -> None:
        """Lightning leaves a W&B run open, and the next stage would join it."""
        if isinstance(self._logger, WandbLogger) and self._logger._experiment is not None:
            self._logger.experiment.finish()
            self._logger._experiment = None

    @property
    def logger(self) -> Logger | None:
        return self._logger

    def _make_trainer(self, callbacks: list[Callback]) -> None:
        config, given = self.config, self.config_init.trainer
        if given.logger is None and self._logger is None:
            group = config.group or self.stage.run.get("group") or self.folder.path.name
            self.stage.run["group"] = group
            self._logger = wandb_logger(self.folder.path, self.name, group, config.online)
        extra: dict[str, Any] = {"callbacks": [*_listed(given.callbacks), *callbacks]}
        extra["plugins"] = [*_listed(given.plugins), WholeCheckpoints()]
        extra["logger"] = self._logger if given.logger is None else given.logger
        extra["default_root_dir"] = self.folder.path
        extra["accelerator"] = default_accelerator() if given.accelerator == "auto" else given.accelerator
        if self.command != "fit":
            extra["enable_checkpointing"] = False
        elif given.precision is None and given.accelerator != "cpu" and torch.cuda.is_available():
            extra["precision"] = "bf16-mixed" if torch.cuda.is_bf16_supported(False) else "16-mixed"
        if (given.max_epochs or 0) > 0 and given.check_val_every_n_epoch:  # the last epoch must have a score
            extra["check_val_every_n_epoch"] = math.gcd(given.max_epochs, given.check_val_every_n_epoch)
        check_precision(given.precision)
        with _blaming_trainer_settings(MisconfigurationException, ModuleNotFoundError, ValueError):
            self.trainer = self.instantiate_trainer(**extra)
        if self.trainer.is_global_zero:
            write_bytes(self.folder.settings_file(self.command), yaml.safe_dump(self.settings).encode())
            for logger in self.trainer.loggers if self.command == "fit" else ():
                logger.log_hyperparams(self.settings | {"recipe": self.stage.run.get("recipe")})


@contextmanager
def _blaming_trainer_settings(*errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise InputError(f"A --trainer setting cannot be used here: {error}") from None


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [] if given is None else [given]
