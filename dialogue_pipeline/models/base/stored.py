"""Building a model's layers, from the training corpus or from a checkpoint."""

import os
from typing import Any, Self

import torch
from pytorch_lightning import LightningModule

import dialogue_pipeline
from dialogue_pipeline.core import Domain, InputError
from dialogue_pipeline.models.base import checkpoint as format
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.tables.stored import domain_json, read_domain_json


class StoredModule(LightningModule):
    """A module whose layers depend on data, and whose checkpoint is enough to build it again.

    Attributes:
        assets: Plain data that the layers depend on, such as a tokenizer. None until they are built.
        domain: The ontology and table of the training corpus.
        run: The data, seed and settings of the training.
        origin: What to call the model in an error: its checkpoint, or else its class.
    """

    domain: Domain

    def __init__(self) -> None:
        super().__init__()
        self.assets: dict[str, Any] | None = None
        self.run: dict[str, Any] = {}
        self.origin = type(self).__name__

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        """The assets, from the training split and the domain."""
        raise NotImplementedError

    def build(self, assets: dict[str, Any]) -> None:
        """Create the layers."""
        raise NotImplementedError

    def prepare(self, data: CorpusDataModule) -> Self:
        """Build the layers for this corpus, unless they exist. `fit` calls it."""
        corpus = data.corpus
        if self.assets is None:
            self.domain = corpus.domain
            self.assets = self.make_assets(data)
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
            "domain": domain_json(self.domain),
            "run": self.run,
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """The layers follow the checkpoint, never today's data."""
        name = (self._trainer and self.trainer.ckpt_path) or self.origin
        entry = format.manifest(checkpoint, name)
        stored, ours = entry["model"]["class_path"], format.describe(self)["class_path"]
        if stored != ours:
            raise InputError(f"{name} holds a {stored}, not a {ours}. Name the checkpoint of this model.")
        spec = format.upgraded(entry["model"]) if entry["format"] == 1 else entry["model"]
        self.restore(spec, read_domain_json(entry["domain"]))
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
