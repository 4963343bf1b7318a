"""Reinforcement of a pipeline's policy against simulated users."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.assistant.moves import Situation
from dialogue_pipeline.core import Context, Decision, Dialogue, Domain, Generator, InputError, Policy, Tracker
from dialogue_pipeline.models.base.scoring import Traces
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.models.policies.mlp import MLPPolicy, View
from dialogue_pipeline.models.systems.data import EpisodeDataModule
from dialogue_pipeline.models.systems.pipeline import PipelineSystem
from dialogue_pipeline.simulation.channel import Channel
from dialogue_pipeline.simulation.episodes import SUCCESS_REWARD, play, reward
from dialogue_pipeline.simulation.goals import Goals

_USUAL_RETURN = 0.6  # as a share of the reward for success. An untrained critic then starts near it, and not at 0.
_LEAST_LOG = -30  # a masked move's log probability is about minus infinity, which times 0 would be NaN
_SPOKEN_PER_TYPED = 3  # recogniser errors are where a policy has most to learn


class ReinforcedSystem(PipelineSystem):
    """Improves an `MLPPolicy` by policy gradient with a learned baseline. Tracker and generator stay as they are.

    It trains on `EpisodeDataModule`. The users' acts reach the policy with the mistakes that the tracker makes on
    the dev split: on transcripts, and in a spoken corpus on recogniser output too.

    Args:
        tracker: As in `PipelineSystem`. All three stages may name the checkpoint of one pipeline.
        policy: An `MLPPolicy`, usually fitted by imitation.
        generator: A trained generator, or one that needs no training.
        entropy: Weight of the bonus that keeps the policy exploring.
        validation_dialogues: Simulated dialogues per validation, with the dev split's tasks.
        learning_rate: For Adam.
        learning_rate_decay: Multiplies the learning rate after each epoch.
        trust: Let the stages' checkpoints import classes from outside this package.
    """

    monitor = ("val/reward", "max")
    frozen = ("tracker", "generator")

    def __init__(
        self,
        tracker: Tracker | str | Path | dict[str, Any],
        policy: Policy | str | Path | dict[str, Any],
        generator: Generator | str | Path | dict[str, Any],
        entropy: float = 0.02,
        validation_dialogues: int = 2000,
        learning_rate: float = 3e-3,
        learning_rate_decay: float = 0.85,
        trust: bool = False,
    ) -> None:
        super().__init__(tracker, policy, generator, learning_rate, learning_rate_decay, trust)
        self.hparams.update(entropy=entropy, validation_dialogues=validation_dialogues)
        if not isinstance(self.policy, MLPPolicy):
            raise InputError(f"ReinforcedSystem trains an MLPPolicy, not a {type(self.policy).__name__}.")

    @property
    def actor(self) -> MLPPolicy:
        assert isinstance(self.policy, MLPPolicy)
        return self.policy

    def build(self, assets: dict[str, Any]) -> None:
        self.critic = nn.Sequential(nn.Linear(self.actor.width + 1, 64), nn.Tanh(), nn.Linear(64, 1))

    def on_fit_start(self) -> None:
        Stage.on_fit_start(self)
        if not isinstance(self.data, EpisodeDataModule):
            raise InputError("ReinforcedSystem trains on simulated dialogues. Use EpisodeDataModule.")
        corpus, dev = self.data.corpus, self.data.corpus.split("dev")
        with torch.no_grad():
            self._channels = [Channel(self.tracker, dev, self.domain, "transcript")]
            if all(turn.speech for dialogue in dev for turn in dialogue.turns):
                spoken = "asr-live" if self.data.input == "asr-live" else "asr"
                self._channels += _SPOKEN_PER_TYPED * [Channel(self.tracker, dev, self.domain, spoken)]  # type: ignore[arg-type]
        self._goals = {split: Goals(self.domain, corpus.split(split)) for split in ("train", "dev")}

    def loss(self, batch: list[Any]) -> Tensor:
        """One dialogue per item of the batch."""
        views: list[View] = []
        moves: list[Tensor] = []
        steps: list[tuple[int, int]] = []  # each decision's dialogue, and how many turns that had taken

        def explore(numbers: list[int], contexts: list[Context]) -> list[Decision]:
            situations = [Situation(context, self.domain) for context in contexts]
            views.append(self.actor.view(situations))
            with torch.no_grad():
                moves.append(self.actor(views[-1]).exp().multinomial(1))
            steps.extend((number, len(views)) for number in numbers)
            return [
                s.decision(self.actor.moves[move]) for s, (move,) in zip(situations, moves[-1].tolist(), strict=True)
            ]

        users = play(explore, self._goals["train"], self._channels, len(batch), random.Random(random.random()))
        self.log("train/reward", sum(map(reward, users)) / len(users), prog_bar=True, batch_size=len(users))
        if not steps:
            return sum(parameter.sum() for parameter in self.parameters() if parameter.requires_grad) * torch.zeros(())
        view = View(*map(torch.cat, zip(*views, strict=True)))
        known = [(reward(users[number]) + spent, spent) for number, spent in steps]
        returns, spent = (torch.tensor(known, device=self.device) / SUCCESS_REWARD).unbind(1)
        expected = self.critic(torch.cat([view.features, spent[:, None]], 1)).float().squeeze(1) + _USUAL_RETURN
        log_probabilities = self.actor(view)
        entropy = -(log_probabilities.exp() * log_probabilities.clamp(min=_LEAST_LOG)).sum(1).mean()
        advantages = (returns - expected).detach()
        spread = advantages.square().mean().sqrt() + 1e-3  # so that steps keep their size as the critic improves
        gain = (log_probabilities.gather(1, torch.cat(moves)).squeeze(1) * advantages).mean() / spread
        return F.mse_loss(expected, returns) - gain - self.hparams["entropy"] * entropy

    def trace(self, dialogues: Sequence[Dialogue], domain: Domain) -> Traces:
        """While fitting, the corpus is not scored: imitating it is no longer the aim."""
        return {} if self.trainer.state.fn == "fit" else super().trace(dialogues, domain)

    def on_validation_epoch_end(self) -> None:
        if self.trainer.state.fn != "fit":
            return super().on_validation_epoch_end()
        users = play(
            lambda _, contexts: self.actor.decide(contexts, self.domain),
            self._goals["dev"],
            self._channels,
            self.hparams["validation_dialogues"],
            random.Random(0),
        )
        figures = {
            "val/reward": map(reward, users),
            "val/sim_success": (user.outcome == "success" for user in users),
            "val/sim_turns": (user.turns for user in users),
        }
        self.log_dict({name: sum(each) / len(users) for name, each in figures.items()}, sync_dist=True)
