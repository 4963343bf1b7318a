"""The DataModule that every stage's own extends, and the two that need add nothing to it."""

import hashlib
import inspect
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import torch
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader, DistributedSampler

from dialogue_pipeline.assistant.replay import learnable, replay
from dialogue_pipeline.core import Corpus, Dialogue, Input, InputError, Split
from dialogue_pipeline.corpora.sources import load_corpus, portable, with_simulated
from dialogue_pipeline.files.urls import hide_passwords
from dialogue_pipeline.models.base.checkpoint import is_plain
from dialogue_pipeline.tables.stored import domain_json

Source = str | Path | Corpus

DIALOGUES_PER_SCORING_BATCH = 256


class CorpusDataModule(LightningDataModule):
    """Lists of examples for training, and lists of whole dialogues for scoring.

    Batches hold plain values. A model turns them into tensors with the same code that it uses in chat.

    Args:
        source: What `load_corpus` takes, or a `Corpus`.
        database: A table to use in place of the corpus's own.
        input: What the tracker hears: transcripts, all recogniser output, or only the live recogniser's.
        batch_size: Examples per training step.
        split: The split that `test` and `predict` use.
        simulated: Add simulated dialogues to the training split until it has this many of them.
    """

    def __init__(
        self,
        source: Source = "demo",
        database: str | Path | None = None,
        input: Input = "transcript",
        batch_size: int = 30,
        split: Split = "test",
        simulated: int = 0,
    ) -> None:
        super().__init__()
        if input not in get_args(Input):
            raise InputError(f"input is {input!r}. Choose from {', '.join(get_args(Input))}.")
        self.source, self.database = (hide_passwords(s) if isinstance(s, str) else s for s in (source, database))
        self.input = input
        self.batch_size, self.split, self.simulated = batch_size, split, simulated

    @cached_property
    def corpus(self) -> Corpus:
        corpus = self.source if isinstance(self.source, Corpus) else load_corpus(self.source, self.database)
        return with_simulated(corpus, self.simulated)

    @property
    def prefix(self) -> str:
        """What the names of `test`'s figures start with in a logger."""
        return "val" if self.split == "dev" else self.split

    def record(self) -> dict[str, Any]:
        """Which data this is, for checkpoints and results."""
        corpus = self.corpus
        return {
            "source": portable(corpus.source),
            "input": self.input,
            "hashes": corpus.hashes | {"domain": hashlib.sha256(domain_json(corpus.domain).encode()).hexdigest()},
            "simulated": all(dialogue.simulated for dialogues in corpus.splits.values() for dialogue in dialogues),
        }

    def settings(self) -> dict[str, Any]:
        """The arguments that shape training. `record` stands for those that say where the data lies."""
        own = (kind for kind in type(self).__mro__ if issubclass(kind, CorpusDataModule))
        names = {name for kind in own for name in inspect.signature(kind).parameters} - {"source", "database", "split"}
        return {name: value for name, value in vars(self).items() if name in names and is_plain(value)}

    def examples(self, dialogues: Sequence[Dialogue]) -> Sequence[Any]:
        """What to train on. By default, the logged replies with the labelled states."""
        return learnable(replay(dialogues, self.corpus.domain))

    def epoch(self, examples: Sequence[Any]) -> Sequence[Any]:
        return examples

    def collate(self, examples: list[Any]) -> list[Any]:
        return examples

    def train_dataloader(self) -> DataLoader:
        examples: Any = self.epoch(self.examples(self.corpus.split("train")))
        ranks = (self.trainer.world_size, self.trainer.global_rank) if self.trainer else (1, 0)
        # This sampler's order follows from the seed and the epoch alone, so a resumed fit sees the same batches.
        order: DistributedSampler = DistributedSampler(examples, *ranks, seed=int(os.environ.get("PL_GLOBAL_SEED", 0)))
        return DataLoader(
            examples, batch_size=self.batch_size, sampler=order, collate_fn=self.collate, generator=torch.Generator()
        )

    def val_dataloader(self) -> DataLoader:
        return self._dialogues("dev")

    def test_dataloader(self) -> DataLoader:
        return self._dialogues(self.split)

    def predict_dataloader(self) -> DataLoader:
        return self._dialogues(self.split)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch

    def _dialogues(self, split: Split) -> DataLoader:
        dialogues: Any = self.corpus.split(split)
        return DataLoader(dialogues, batch_size=DIALOGUES_PER_SCORING_BATCH, collate_fn=list)


class PolicyDataModule(CorpusDataModule):
    """Each logged decision, with the labelled state that it answered."""


class GeneratorDataModule(CorpusDataModule):
    """Each logged sentence, with the acts that it expressed."""
