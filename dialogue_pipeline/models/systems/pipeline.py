"""Tracker, policy and generator as one model: Pang (2019), section 4.2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from dialogue_pipeline.assistant.pipeline import Pipeline, listen
from dialogue_pipeline.assistant.replay import Trace, learnable, replay, with_generator, with_policy
from dialogue_pipeline.core import (
    Context,
    Dialogue,
    Domain,
    Generator,
    Policy,
    Tracker,
    Utterance,
)
from dialogue_pipeline.models.base.composite import Composite, stage_for
from dialogue_pipeline.models.base.data import DIALOGUES_PER_SCORING_BATCH, CorpusDataModule
from dialogue_pipeline.models.base.scoring import PREDICTED, Traces
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.models.metrics.acts import ActScores
from dialogue_pipeline.models.metrics.ratios import Ratios
from dialogue_pipeline.models.metrics.responses import ResponseScores, TaskScores
from dialogue_pipeline.models.metrics.tracking import TrackingScores


class PipelineSystem(Composite):
    """Freezes a trained tracker, and trains policy and generator jointly on its output.

    Each stage is an object, the path of its checkpoint, or a mapping with `class_path` and `init_args`. The two
    losses are summed under one optimiser, and the generator reads the logged acts.

    Args:
        tracker: A trained tracker, or one that needs no training.
        policy: Trained here if it is a learned stage.
        generator: Trained here if it is a learned stage.
        learning_rate: For Adam.
        learning_rate_decay: Multiplies the learning rate after each epoch.
        trust: Let the stages' checkpoints import classes from outside this package.
    """

    def __init__(
        self,
        tracker: Tracker | str | Path | dict[str, Any],
        policy: Policy | str | Path | dict[str, Any],
        generator: Generator | str | Path | dict[str, Any],
        learning_rate: float = 5e-4,
        learning_rate_decay: float = 1.0,
        trust: bool = False,
    ) -> None:
        super().__init__()
        self.save_hyperparameters({"learning_rate": learning_rate, "learning_rate_decay": learning_rate_decay})
        self.tracker: Tracker = stage_for("tracker", tracker, trust)
        self.policy: Policy = stage_for("policy", policy, trust)
        self.generator: Generator = stage_for("generator", generator, trust)
        self._tracked: dict[str, list[Trace]] = {}

    def prepare(self, data: CorpusDataModule) -> Self:
        self.domain = data.corpus.domain
        return super().prepare(data)

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        return {}

    def build(self, assets: dict[str, Any]) -> None:
        """All its layers are those of its parts."""

    def on_fit_start(self) -> None:
        """The frozen tracker reads the training and dev dialogues once, for all epochs."""
        super().on_fit_start()
        dialogues = (*self.data.corpus.split("train"), *self.data.corpus.split("dev"))
        self._tracked = {}
        with torch.no_grad():
            for start in range(0, len(dialogues) * (self.trainer.max_epochs != 0), DIALOGUES_PER_SCORING_BATCH):
                batch = dialogues[start : start + DIALOGUES_PER_SCORING_BATCH]
                for trace in replay(batch, self.domain, self.tracker, self.data.input):
                    self._tracked.setdefault(trace.dialogue.id, []).append(trace)

    def on_fit_end(self) -> None:
        self._tracked = {}

    def loss(self, batch: list[Trace]) -> Tensor:
        tracked = [self._tracked[trace.dialogue.id][trace.position] for trace in batch]
        learners = [stage for stage in (self.policy, self.generator) if isinstance(stage, Stage)]
        return sum((stage.loss(tracked) for stage in learners), torch.zeros((), device=self.device))

    def validation_examples(self, dialogues: Sequence[Dialogue]) -> list[Trace]:
        return learnable(self._remembered(dialogues))

    def trace(self, dialogues: Sequence[Dialogue], domain: Domain) -> Traces:
        """Pang's four conditions; while fitting, only the first."""

        def spoken(traces: list[Trace]) -> list[Trace]:
            return with_generator(traces, self.generator, domain)

        if self.trainer.state.fn == "fit":
            return {PREDICTED: spoken(with_policy(self._remembered(dialogues), self.policy, domain))}
        tracked, labelled = replay(dialogues, domain, self.tracker, self.data.input), replay(dialogues, domain)
        return {
            PREDICTED: spoken(with_policy(tracked, self.policy, domain)),
            "gold_state": spoken(with_policy(labelled, self.policy, domain)),
            "gold_acts": spoken(tracked),
            "gold_both": spoken(labelled),
        }

    @torch.inference_mode()
    def listen(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Context]:
        return listen(self.tracker, contexts, utterances, domain)

    @torch.inference_mode()
    def answer(self, contexts: Sequence[Context], domain: Domain) -> list[tuple[Context, str]]:
        return Pipeline(self.tracker, self.policy, self.generator).answer(contexts, domain)

    def metrics(self, domain: Domain) -> list[Ratios]:
        return [TrackingScores(domain), ActScores(domain), ResponseScores(domain), TaskScores(domain)]

    def _remembered(self, dialogues: Sequence[Dialogue]) -> list[Trace]:
        return [trace for dialogue in dialogues for trace in self._tracked.get(dialogue.id, ())]
