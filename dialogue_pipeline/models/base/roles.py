"""How a tracker, a policy and a generator are scored alone: with the labels in place of the other two."""

from collections.abc import Sequence
from typing import cast

from dialogue_pipeline.assistant.replay import replay, with_generator, with_policy
from dialogue_pipeline.core import Dialogue, Domain, Generator, Policy, Tracker
from dialogue_pipeline.models.base.scoring import PREDICTED, Traces
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.models.metrics.acts import ActScores
from dialogue_pipeline.models.metrics.ratios import Ratios
from dialogue_pipeline.models.metrics.responses import ResponseScores
from dialogue_pipeline.models.metrics.tracking import TrackingScores


class TrackerStage(Stage):
    """A learned tracker. Subclasses write `track`."""

    roles = ("tracker",)
    monitor = ("val/joint_goal", "max")

    def trace(self, dialogues: Sequence[Dialogue], domain: Domain) -> Traces:
        return {PREDICTED: replay(dialogues, domain, cast(Tracker, self), self.data.input)}

    def metrics(self, domain: Domain) -> list[Ratios]:
        return [TrackingScores(domain)]


class PolicyStage(Stage):
    """A learned policy. Subclasses write `decide`."""

    roles = ("policy",)

    def trace(self, dialogues: Sequence[Dialogue], domain: Domain) -> Traces:
        return {PREDICTED: with_policy(replay(dialogues, domain), cast(Policy, self), domain)}

    def metrics(self, domain: Domain) -> list[Ratios]:
        return [ActScores(domain)]


class GeneratorStage(Stage):
    """A learned generator. Subclasses write `generate`."""

    roles = ("generator",)

    def trace(self, dialogues: Sequence[Dialogue], domain: Domain) -> Traces:
        return {PREDICTED: with_generator(replay(dialogues, domain), cast(Generator, self), domain)}

    def metrics(self, domain: Domain) -> list[Ratios]:
        return [ResponseScores(domain)]
