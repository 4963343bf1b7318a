"""The LightningModule that every learned stage and system extends."""

import os
import random
from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor

from dialogue_pipeline.core import Dialogue, Domain, InputError
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.devices import check_precision
from dialogue_pipeline.models.base.lineage import fit_settings
from dialogue_pipeline.models.base.scoring import PREDICTED, Results, Scoring, Traces
from dialogue_pipeline.models.base.stored import StoredModule
from dialogue_pipeline.models.metrics.ratios import Ratios


class Stage(StoredModule):
    """Lightning's hooks for fitting a model on examples and scoring it on whole dialogues.

    A subclass writes `make_assets`, `build`, `loss`, `trace` and `metrics`.

    Attributes:
        roles: The stages of a turn that this model predicts.
        monitor: The figure by which to choose a checkpoint and stop early, and whether to take its "min" or "max".
        examples_per_loss: How many validation examples fit in memory at once.
        scoring: The latest pass over a split.
        results: Its scores, by condition and key.
    """

    roles: ClassVar[tuple[str, ...]] = ("tracker", "policy", "generator")
    monitor: ClassVar[tuple[str, str]] = ("val/loss", "min")
    examples_per_loss: ClassVar[int] = 512
    scoring: Scoring

    def __init__(self) -> None:
        super().__init__()
        self.results: Results = {}

    def loss(self, batch: list[Any]) -> Tensor:
        """The mean loss of a training batch."""
        raise NotImplementedError

    def trace(self, dialogues: Sequence[Dialogue], domain: Domain) -> Traces:
        """The dialogues as this model handles them, by condition. The model's own is `PREDICTED`."""
        raise NotImplementedError

    def metrics(self, domain: Domain) -> list[Ratios]:
        raise NotImplementedError

    def validation_examples(self, dialogues: Sequence[Dialogue]) -> Sequence[Any]:
        return self.data.examples(dialogues)

    # Fitting

    @property
    def data(self) -> CorpusDataModule:
        data = self.trainer.datamodule  # type: ignore[attr-defined]
        if not isinstance(data, CorpusDataModule):
            raise InputError(f"{type(self).__name__} needs its DataModule: pass datamodule= to the Trainer.")
        return data

    def setup(self, stage: str) -> None:
        check_precision(self.trainer.precision)
        if stage == "fit":
            self.prepare(self.data)
            seed = os.environ.get("PL_GLOBAL_SEED")
            self.run |= {"data": self.data.record(), "seed": None if seed is None else int(seed)}
            self.run["settings"] = fit_settings(self, self.run, self.data.settings())

    def on_fit_start(self) -> None:
        self.train()  # Lightning keeps the mode that it finds, and a loaded model is in evaluation mode

    def on_train_epoch_start(self) -> None:
        """Each epoch has random numbers of its own, so a resumed fit gets the same ones as an unbroken fit."""
        if self.run["seed"] is not None:
            random.seed(f"{self.run['seed']} {self.current_epoch} {self.global_rank}")
            torch.manual_seed(random.getrandbits(63))

    def training_step(self, batch: list[Any], batch_idx: int) -> Tensor | None:
        loss = self.loss(batch)
        self.log("train/loss", loss, prog_bar=True, batch_size=len(batch))
        return loss if loss.requires_grad else None  # a system of rules has nothing to learn

    def configure_optimizers(self) -> Any:
        # Lightning cannot clip gradients for a fused optimiser under mixed precision.
        fused = not (self.trainer.gradient_clip_val and "mixed" in self.trainer.precision)
        trained = [parameter for parameter in self.parameters() if parameter.requires_grad]
        if not trained:
            return None
        optimizer = torch.optim.Adam(
            trained, self.hparams["learning_rate"], eps=self.hparams.get("epsilon", 1e-8), fused=fused
        )
        return [optimizer], [torch.optim.lr_scheduler.ExponentialLR(optimizer, self.hparams["learning_rate_decay"])]

    # Scoring

    def on_validation_start(self) -> None:
        if self.assets is None:
            raise InputError(f"This {type(self).__name__} is untrained. Fit it first, or pass ckpt_path.")
        corpus, their_rows = self.data.corpus, self.data.database is not None
        domain = self.domain.extended_to(corpus.domain, self.origin, corpus.source, their_rows)
        self.scoring = Scoring(domain, corpus.domain)
        self.results = {}

    def on_test_start(self) -> None:
        self.on_validation_start()

    def on_predict_start(self) -> None:
        self.on_validation_start()

    def predict_step(self, batch: list[Dialogue], batch_idx: int) -> Traces:
        return self.trace(self.scoring.in_own_names(batch), self.scoring.domain)

    def test_step(self, batch: list[Dialogue], batch_idx: int) -> Traces:
        traces = self.predict_step(batch, batch_idx)
        self.scoring.add(traces, lambda: [metric.to(self.device) for metric in self.metrics(self.scoring.domain)])
        return traces

    def validation_step(self, batch: list[Dialogue], batch_idx: int) -> Traces:
        if self.monitor[0] == "val/loss" and self.trainer.state.fn == "fit":
            examples = list(self.validation_examples(batch))
            parts = [examples[n : n + self.examples_per_loss] for n in range(0, len(examples), self.examples_per_loss)]
            loss = sum(self.loss(part) * len(part) for part in parts) / max(1, len(examples))
            self.log("val/loss", loss, prog_bar=True, batch_size=len(examples), sync_dist=True)
        return self.test_step(batch, batch_idx)

    def on_validation_epoch_end(self) -> None:
        self._publish("val")

    def on_test_epoch_end(self) -> None:
        self._publish(self.data.prefix)

    def gather_results(self) -> Results:
        """The results, once all batches are scored. Callbacks save them before any logger has the chance to fail."""
        self.results = self.results or self.scoring.compute(self.trainer.strategy)
        return self.results

    def _publish(self, prefix: str) -> None:
        for condition, scores in self.gather_results().items():
            for key, value in scores.items():
                name = f"{prefix}/{key}" if condition == PREDICTED else f"{prefix}/{condition}/{key}"
                self.log(name, value, prog_bar=name == self.monitor[0], sync_dist=True)
