"""The policy that Pang (2019) proposes in section 4.6: one tanh layer and a softmax over moves.

Shapes: B situations, F features, M moves.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from dialogue_pipeline.assistant.moves import Situation, all_moves
from dialogue_pipeline.assistant.replay import Trace, learnable, replay
from dialogue_pipeline.core import Act, Context, Decision, Domain
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.roles import PolicyStage
from dialogue_pipeline.models.base.voices import voice_symbols, voices_of
from dialogue_pipeline.models.layers.attention import masked
from dialogue_pipeline.models.policies.features import confidences, situation_symbols


class View(NamedTuple):
    features: Tensor  # [B, F]
    allowed: Tensor  # [B, M]


class MLPPolicy(PolicyStage):
    """Chooses among the moves that the mask allows. Fitting it imitates; `ReinforcedSystem` takes it further.

    Args:
        size: Size of the hidden layer.
        learning_rate: For Adam, when the policy is fitted alone.
        learning_rate_decay: Multiplies the learning rate after each epoch.
    """

    def __init__(self, size: int = 128, learning_rate: float = 3e-3, learning_rate_decay: float = 0.9) -> None:
        super().__init__()
        self.save_hyperparameters()

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        dialogues, domain = data.corpus.split("train"), data.corpus.domain
        self.voices = voices_of(dialogues)
        situations = (Situation(trace.before, domain) for trace in learnable(replay(dialogues, domain)))
        return {
            "voices": self.voices,
            "inputs": sorted({symbol for situation in situations for symbol in self._symbols(situation)}),
            "slots": list(domain.ontology.informable),
            "moves": [[move.type, move.slot] for move in all_moves(domain.ontology)],
        }

    def build(self, assets: dict[str, Any]) -> None:
        self.voices, self.slots = assets["voices"], assets["slots"]
        self.moves = [Act(*move) for move in assets["moves"]]
        self._inputs = {symbol: number for number, symbol in enumerate(assets["inputs"])}
        self._outputs = {move: number for number, move in enumerate(self.moves)}
        self.width = len(self._inputs) + len(confidences(Situation(Context(), self.domain), self.slots))
        size = self.hparams["size"]
        self.layers = nn.Sequential(nn.Linear(self.width, size), nn.Tanh(), nn.Linear(size, len(self.moves)))

    def view(self, situations: Sequence[Situation]) -> View:
        symbols = np.zeros((len(situations), len(self._inputs) + 1), np.float32)  # the last column takes unseen ones
        allowed = np.zeros((len(situations), len(self.moves)), bool)
        for row, situation in enumerate(situations):
            of_row, moves = symbols[row], allowed[row]
            for symbol in self._symbols(situation):
                of_row[self._inputs.get(symbol, -1)] = 1
            for move in situation.allowed():
                moves[self._outputs[move]] = True
        numbers = np.array([confidences(situation, self.slots) for situation in situations], np.float32)
        arrays = np.concatenate([symbols[:, :-1], numbers], 1), allowed
        device = self.device
        return View(*(torch.from_numpy(array).to(device) for array in arrays))

    def forward(self, view: View) -> Tensor:
        """[B, M] log probabilities."""
        return masked(self.layers(view.features).float(), view.allowed).log_softmax(1)

    def loss(self, batch: list[Trace]) -> Tensor:
        """Any allowed move that gives the logged acts is right. A turn with no such move teaches nothing."""
        situations = [Situation(trace.before, self.domain) for trace in batch]
        view = self.view(situations)
        right = np.zeros(view.allowed.shape, bool)
        for row, column in view.allowed.nonzero().tolist():
            logged = {Act(act.type, act.slot) for act in batch[row].turn.system_acts}
            right[row, column] = logged == set(situations[row].plan(self.moves[column]))
        targets = torch.from_numpy(right).to(self.device)
        return -masked(self(view), targets)[targets.any(1)].logsumexp(1).sum() / len(batch)

    @torch.no_grad()
    def decide(self, contexts: Sequence[Context], domain: Domain) -> list[Decision]:
        situations = [Situation(context, domain) for context in contexts]
        chosen = self(self.view(situations)).argmax(1).tolist() if situations else []
        return [situation.decision(self.moves[move]) for situation, move in zip(situations, chosen, strict=True)]

    def _symbols(self, situation: Situation) -> list[str]:
        return [*voice_symbols(situation.context.voice, self.voices), *situation_symbols(situation)]
