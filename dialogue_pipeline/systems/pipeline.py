"""Tracker, policy and generator as one model: Pang (2019), section 4.2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from dialogue_pipeline.domain import (
    Context,
    Dialogue,
    Domain,
    Generator,
    InputError,
    Policy,
    Tracker,
    Utterance,
)
from dialogue_pipeline.metrics.acts import ActScores
from dialogue_pipeline.metrics.ratios import Ratios
from dialogue_pipeline.metrics.responses import ResponseScores, TaskScores
from dialogue_pipeline.metrics.tracking import TrackingScores
from dialogue_pipeline.rules.replay import Trace, learnable, replay, with_generator, with_policy
from dialogue_pipeline.rules.step import act, listen
from dialogue_pipeline.stages.checkpoint import Spec, describe, instantiate
from dialogue_pipeline.stages.data import DIALOGUES_PER_SCORING_BATCH, CorpusDataModule
from dialogue_pipeline.stages.stage import PREDICTED, Stage, Traces

ROLES: dict[str, type] = {"tracker": Tracker, "policy": Policy, "generator": Generator}


class PipelineSystem(Stage):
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

    @property
    def stages(self) -> dict[str, Any]:
        return {role: getattr(self, role) for role in ROLES}

    @property
    def frozen(self) -> list[str]:
        """The roles that are not trained here."""
        return ["tracker"]

    def settings(self) -> dict[str, Any]:
        return super().settings() | {role: describe(stage) for role, stage in self.stages.items()}

    def prepare(self, data: CorpusDataModule) -> Self:
        for role, stage in self.stages.items():
            if role in self.frozen:
                freeze(stage, role, data)
            elif isinstance(stage, Stage):
                stage.prepare(data)
        self.domain, self.assets = data.corpus.domain, {}
        self.settings()  # a stage that cannot be stored should fail now, not after training
        return self

    def restore(self, spec: Spec, domain: Domain) -> None:
        self.domain, self.assets = domain, {}
        for role, stage in self.stages.items():
            if isinstance(stage, Stage):
                stage.restore(spec["init_args"][role], domain)
        self._freeze()

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self._freeze()
        return self

    def _freeze(self) -> None:
        for role in self.frozen:
            freeze(self.stages[role], role)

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

    def listen(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Context]:
        return listen(self.tracker, contexts, utterances, domain)

    def answer(self, contexts: Sequence[Context], domain: Domain) -> list[tuple[Context, str]]:
        decided = act(self.policy, contexts, domain)
        return list(zip(decided, self.generator.generate(decided, domain), strict=True))

    def metrics(self, domain: Domain) -> list[Ratios]:
        return [TrackingScores(domain), ActScores(domain), ResponseScores(domain), TaskScores(domain)]

    def _remembered(self, dialogues: Sequence[Dialogue]) -> list[Trace]:
        return [trace for dialogue in dialogues for trace in self._tracked.get(dialogue.id, ())]


def freeze(stage: Any, role: str, data: CorpusDataModule | None = None) -> None:
    """Stop a stage from learning. Given the data, first make sure that it was trained, and for the same slots."""
    if data is not None and isinstance(stage, Stage):
        if stage.assets is None:
            raise InputError(f"The {role} must be trained already. Fit one, and pass its checkpoint.")
        ours, theirs = (set(domain.ontology.slots) for domain in (stage.domain, data.corpus.domain))
        if ours != theirs:
            raise InputError(
                f"{stage.origin} comes from another ontology: its slots are {', '.join(sorted(ours))}, but "
                f"{data.corpus.source} has {', '.join(sorted(theirs))}. Use a {role} that was trained on this data."
            )
        stage.prepare(data)
    if isinstance(stage, nn.Module):
        stage.requires_grad_(False).eval()


def stage_for(role: str, given: Any, trust: bool) -> Any:
    """The stage that a setting stands for: itself, a checkpoint that holds it, or its class and arguments."""
    stage = given
    if isinstance(given, str | Path):
        stage = Stage.load_from_checkpoint(given, trust=trust)
        if hasattr(stage, role):
            system, stage = stage, getattr(stage, role)
            if isinstance(stage, Stage):
                stage.origin, stage.run = str(given), system.run
    elif isinstance(given, dict) and "class_path" in given:
        stage = instantiate(given, True, f"The {role} setting")
    if not isinstance(stage, ROLES[role]):
        name = given if isinstance(given, str | Path) else f"The {role} setting"
        raise InputError(f"{name} holds a {type(stage).__name__}, which is not a {role}. Name a {role}.")
    return stage
