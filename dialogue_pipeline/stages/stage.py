"""The LightningModule that every learned stage and system extends."""

import os
import random
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import torch
from pytorch_lightning import LightningModule
from torch import Tensor

import dialogue_pipeline
from dialogue_pipeline.domain import Dialogue, Domain, InputError
from dialogue_pipeline.metrics.ratios import Ratios
from dialogue_pipeline.rules.replay import Trace
from dialogue_pipeline.stages import checkpoint as format
from dialogue_pipeline.stages.data import CorpusDataModule
from dialogue_pipeline.stages.devices import check_precision
from dialogue_pipeline.stages.lineage import fit_settings

PREDICTED = "predicted"
Traces = dict[str, list[Trace]]


class Stage(LightningModule):
    """Builds its layers from the training corpus or from a checkpoint, and scores itself on whole dialogues.

    A subclass writes `survey`, `build`, `loss`, `trace` and `metrics`.

    Attributes:
        roles: The stages of a turn that this model predicts.
        monitor: The figure by which to choose a checkpoint and stop early, and whether to take its "min" or "max".
        examples_per_loss: How many validation examples fit in memory at once.
        assets: Plain data that the layers depend on, such as a tokenizer. None until the stage is built.
        domain: The ontology and database of the training corpus.
        run: The data, seed and settings of the training.
        results: The latest scores, by condition and key.
        own_names: While scoring, the model's name for each slot that the corpus's users can ask about.
        memo: Encodings that depend only on the weights. It is emptied whenever they may have changed.
    """

    roles: ClassVar[tuple[str, ...]] = ("tracker", "policy", "generator")
    monitor: ClassVar[tuple[str, str]] = ("val/loss", "min")
    examples_per_loss: ClassVar[int] = 512
    domain: Domain

    def __init__(self) -> None:
        super().__init__()
        self.assets: dict[str, Any] | None = None
        self.run: dict[str, Any] = {}
        self.results: dict[str, dict[str, float]] = {}
        self.memo: dict[Any, Any] = {}
        self.origin = type(self).__name__
        self._scores: dict[str, list[Ratios]] = {}
        self.register_load_state_dict_post_hook(_forget)

    def survey(self, data: CorpusDataModule) -> dict[str, Any]:
        """The assets, from the training split and the domain."""
        raise NotImplementedError

    def build(self, assets: dict[str, Any]) -> None:
        """Create the layers."""
        raise NotImplementedError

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

    # Building and storing

    def prepare(self, data: CorpusDataModule) -> Self:
        """Build the layers for this corpus, unless they exist. `fit` calls it."""
        corpus = data.corpus
        if self.assets is None:
            self.domain = corpus.domain
            self.assets = self.survey(data)
            self.build(self.assets)
        else:
            self.domain = self.domain.extended_to(corpus.domain, self.origin, corpus.source, their_rows=True)
        return self

    def settings(self) -> dict[str, Any]:
        return dict(self.hparams)

    def restore(self, spec: format.Spec, domain: Domain) -> None:
        self.domain, self.assets = domain, spec["assets"]
        self.build(spec["assets"])

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint[format.KEY] = {
            "format": format.FORMAT,
            "version": dialogue_pipeline.__version__,
            "model": format.describe(self),
            "domain": self.domain.json,
            "run": self.run,
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """The layers follow the checkpoint, never today's data."""
        name = (self._trainer and self.trainer.ckpt_path) or self.origin
        entry = format.manifest(checkpoint, name)
        stored, ours = entry["model"]["class_path"], format.describe(self)["class_path"]
        if stored != ours:
            raise InputError(f"{name} holds a {stored}, not a {ours}. Name the checkpoint of this model.")
        self.restore(entry["model"], Domain.from_json(entry["domain"]))
        self.run = self.run | entry["run"]

    @classmethod
    def load_from_checkpoint(  # type: ignore[override]
        cls, checkpoint_path: str | os.PathLike, map_location: Any = "cpu", *, trust: bool = False
    ) -> Self:
        """The model in that checkpoint or run folder, in evaluation mode.

        Args:
            map_location: The device to put it on.
            trust: Allow the checkpoint to import classes from outside this package.
        """
        file = format.find_checkpoint(checkpoint_path)
        checkpoint = format.read_checkpoint(file)
        try:
            # Initial weights are overwritten, so making them must not advance the caller's random numbers.
            with torch.random.fork_rng(devices=[]):
                model = format.instantiate(checkpoint[format.KEY]["model"], trust, file)
                if not isinstance(model, cls):
                    raise InputError(f"{file} holds a {type(model).__name__}, but a {cls.__name__} is needed here.")
                model.origin = str(file)
                model.on_load_checkpoint(checkpoint)
            model.load_state_dict(checkpoint["state_dict"])
        except InputError:
            raise
        except (AttributeError, KeyError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(f"{file}: the checkpoint is damaged ({error!r:.200}). Get or train it again.") from error
        return model.to(map_location).eval()

    def train(self, mode: bool = True) -> Self:
        self.memo.clear()
        return super().train(mode)

    def _apply(self, *args: Any, **kwargs: Any) -> Self:
        """Every move to another device or precision comes through here."""
        self.memo.clear()
        return super()._apply(*args, **kwargs)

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
        data = self.data
        self.scoring_domain = self.domain.extended_to(
            data.corpus.domain, self.origin, data.corpus.source, their_rows=data.database is not None
        )
        self._scores, self.results = {}, {}
        ontology = self.scoring_domain.ontology
        ours = {ontology.label(slot): slot for slot in ontology.requestable}
        theirs = data.corpus.domain.ontology
        self.own_names = {
            slot: slot if slot in ontology.requestable else ours.get(theirs.label(slot), slot)
            for slot in theirs.requestable or ontology.requestable
        }

    def on_test_start(self) -> None:
        self.on_validation_start()

    def on_predict_start(self) -> None:
        self.on_validation_start()

    def predict_step(self, batch: list[Dialogue], batch_idx: int) -> Traces:
        renamed = {old: new for old, new in self.own_names.items() if old != new}
        return self.trace([dialogue.renamed(renamed) for dialogue in batch] if renamed else batch, self.scoring_domain)

    def test_step(self, batch: list[Dialogue], batch_idx: int) -> Traces:
        traces = self.predict_step(batch, batch_idx)
        for condition, of_condition in traces.items():
            if condition not in self._scores:
                self._scores[condition] = [metric.to(self.device) for metric in self.metrics(self.scoring_domain)]
            for metric in self._scores[condition]:
                metric.update(of_condition)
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

    def gather_results(self) -> dict[str, dict[str, float]]:
        """The results, once all batches are scored. Callbacks save them before any logger has the chance to fail."""
        self.results = self.results or {
            condition: {key: value for metric in metrics for key, value in self._computed(metric).items()}
            for condition, metrics in self._scores.items()
        }
        return self.results

    def _publish(self, prefix: str) -> None:
        for condition, scores in self.gather_results().items():
            for key, value in scores.items():
                name = f"{prefix}/{key}" if condition == PREDICTED else f"{prefix}/{condition}/{key}"
                self.log(name, value, prog_bar=name == self.monitor[0], sync_dist=True)

    def counts_by_dialogue(self) -> dict[str, dict[str, list[float]]]:
        """Each dialogue's numerator and denominator for those of the latest results that are plain ratios."""
        return {
            key: {id: counts[key] for id, counts in metric.by_dialogue.items()}
            for metric in self._scores[PREDICTED]
            for key in metric.keys
            if key in self.results[PREDICTED]
        }

    def _computed(self, metric: Ratios) -> dict[str, float]:
        """Summed over this Trainer's processes, which after a distributed fit may be fewer than torch's."""
        metric.counts = self.trainer.strategy.reduce(metric.counts, reduce_op="sum")
        return metric.compute()


def _forget(stage: Stage, incompatible_keys: Any) -> None:
    stage.memo.clear()
