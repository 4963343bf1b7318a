"""The layers of the match tracker, which all values share.

Shapes: T turns, S slots, C candidates (one plausible value of one slot in one turn each), I types of user act,
H hidden size. A group is the candidates of one slot in one turn.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.core import Intent
from dialogue_pipeline.models.trackers.match.examples import CERTAIN, IMPOSSIBLE, ROLES, Inputs, Labels

_FLOOR = 1e-6  # keeps the loss of a goal with no belief finite
_BOUND_WEIGHT = 2.0  # bounds are rare, and a missed one gives a wrong offer
_RARE = -3.0  # the logit with which each act starts: most are absent from most turns
_KEEP_BIAS = 2.0  # an untrained network keeps 88% of each belief, as most turns leave most goals alone
_MAX_CLAIM = 30  # a logit whose exponential still fits in a float, summed over any group
_CONSTANT_BELIEFS = {IMPOSSIBLE: 0.0, CERTAIN: 1.0}  # for a candidate that the turn before did not have


class Encoded(NamedTuple):
    """What the turns say, whatever came before them. The last three are logits."""

    candidates: Tensor  # [C, H]
    groups: Tensor  # [C]
    roles: Tensor  # [C, roles]
    requests: Tensor  # [T, S]
    intents: Tensor  # [T, I]


class MatchNetwork(nn.Module):
    def __init__(self, wording: Sequence[bool], slots: int, intents: int, size: int, dropout: float) -> None:
        """`wording` tells for each symbol whether it stands for words. Only those are dropped in training."""
        super().__init__()
        self.wording = np.array(wording)
        self.slots, self.size, self.dropout = slots, size, dropout
        self.embedding = nn.Parameter(torch.randn(len(wording), size) * 0.02)
        self.turn_to_slots = nn.Linear(size, slots * size)
        self.turn_to_any_slot = nn.Linear(size, size, bias=False)
        # Checkpoints know the layers by these names, in which a row is a candidate.
        self.slot_to_row = nn.Linear(size, size)
        self.compare = nn.Linear(2 * size, size)
        self.roles, self.requests, self.intents = (
            nn.Linear(size, len(ROLES)),
            nn.Linear(size, 1),
            nn.Linear(size, intents),
        )
        self.row_to_step = nn.Linear(size, 2 * size)
        self.belief_to_step = nn.Linear(2, size, bias=False)
        self.step_output = nn.Linear(size, 2)
        for head in self.roles, self.requests, self.intents:
            nn.init.constant_(head.bias, _RARE)

    def encode(self, inputs: Inputs) -> Encoded:
        kept, weights = inputs.symbols > 0, inputs.weights
        if self.training:
            wording = self.wording[inputs.symbols]
            kept &= ~wording | (torch.rand(len(kept)).numpy() >= self.dropout)
            weights = np.where(wording, weights / (1 - self.dropout), weights)
        offsets = np.concatenate([[0], np.cumsum(kept)])[np.cumsum(inputs.sizes) - inputs.sizes]
        bags = F.embedding_bag(
            self._tensor(inputs.symbols[kept].astype(np.int64)),
            self.embedding,
            self._tensor(offsets),
            mode="sum",
            per_sample_weights=self._tensor(weights[kept]),
        )
        by_level = self._tensor(np.argsort(inputs.levels, kind="stable"))
        turns, slots, candidates = bags.index_select(0, by_level).split(
            np.bincount(inputs.levels, minlength=3).tolist()
        )
        groups = self._tensor(
            np.repeat(np.arange(len(turns)) * self.slots, inputs.candidate_counts) + inputs.candidate_slots
        )

        turns = F.dropout(turns.relu(), self.dropout, self.training)
        per_slot = self.turn_to_slots(turns).view(-1, self.slots, self.size) + self.turn_to_any_slot(turns)[:, None]
        slots = (slots + per_slot.flatten(0, 1)).relu()
        candidates = (candidates + self.slot_to_row(slots).index_select(0, groups)).relu()
        rivals = candidates.new_zeros(slots.shape).scatter_reduce(
            0, groups[:, None].expand_as(candidates), candidates, "amax"
        )
        candidates = self.compare(torch.cat([candidates, rivals.index_select(0, groups)], 1)).relu()
        requests = self.requests(slots).view(-1, self.slots)
        return Encoded(self.row_to_step(candidates), groups, self.roles(candidates), requests, self.intents(turns))

    def step(self, candidates: Tensor, groups: Tensor, count: int, beliefs: Tensor) -> Tensor:
        """[C] beliefs after a turn. Each value keeps a share of its own, and the rest of the group's is dealt anew."""

        def total(values: Tensor) -> Tensor:
            return values.new_zeros(count, *values.shape[1:]).index_add(0, groups, values).index_select(0, groups)

        own, as_goal = candidates.float().chunk(2, 1)
        scaled = 2 * beliefs, (beliefs + 1e-4).log() / 4  # each then spans about two units
        held = self.belief_to_step(torch.stack(scaled, 1))
        hidden = (own + held + total(as_goal * beliefs[:, None])).relu()
        keep, claim = self.step_output(hidden).float().unbind(1)
        kept, claim = beliefs * (keep + _KEEP_BIAS).sigmoid(), claim.clamp(-_MAX_CLAIM, _MAX_CLAIM).exp()
        free, claims = total(torch.stack([beliefs - kept, claim], 1)).unbind(1)
        return kept + free * claim / claims

    def loss(self, inputs: Inputs, labels: Labels) -> Tensor:
        """The mean per turn."""
        encoded = self.encode(inputs)
        return (self._goal_loss(encoded, labels) + self._act_loss(encoded, labels)) / len(labels.requests)

    def _goal_loss(self, encoded: Encoded, labels: Labels) -> Tensor:
        """All dialogues advance together, one turn position at a time, each from the beliefs of the one before."""
        order = np.argsort(labels.positions, kind="stable")
        sizes = np.bincount(labels.positions)  # of each position's share of the candidates
        starts = np.repeat(np.cumsum(sizes) - sizes, sizes)  # for each sorted candidate, where its position's begin
        groups = _numbered_within_position(encoded.groups.cpu().numpy()[order], starts)
        sources = _earlier_places(labels.earlier, order, starts)
        group_counts = (groups[np.cumsum(sizes) - 1] + 1).tolist()

        constants = self._tensor(np.array(list(_CONSTANT_BELIEFS.values()), np.float32))
        arrays = encoded.candidates.index_select(0, self._tensor(order)), self._tensor(groups), self._tensor(sources)
        positions = zip(group_counts, *(array.split(sizes.tolist()) for array in arrays), strict=True)
        beliefs = [constants[:0]]
        for count, candidates, their_groups, their_sources in positions:
            before = torch.cat([constants, beliefs[-1]]).index_select(0, their_sources)
            beliefs.append(self.step(candidates, their_groups, count, before))
        return -(torch.cat(beliefs)[self._tensor(labels.right[order])] + _FLOOR).log().sum()

    def _act_loss(self, encoded: Encoded, labels: Labels) -> Tensor:
        loss = encoded.roles.new_zeros((), dtype=torch.float32)
        for logits, targets in (
            (encoded.roles[self._tensor(labels.mentioned)], labels.roles[labels.mentioned]),
            (encoded.requests, labels.requests),
            (encoded.intents, labels.intents),
        ):
            loss = loss + F.binary_cross_entropy_with_logits(logits, self._tensor(targets).float(), reduction="sum")
        bounds = slice(-len(Intent.BOUNDS), None)
        of_true_bounds = encoded.roles[:, bounds][self._tensor(labels.roles[:, bounds])]
        return loss - _BOUND_WEIGHT * F.logsigmoid(of_true_bounds).sum()

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.embedding.device)


def _numbered_within_position(groups: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The groups of the sorted candidates, numbered from 0 at each position."""
    running = np.cumsum(np.diff(groups, prepend=-1) != 0)
    return running - running[starts]


def _earlier_places(earlier: np.ndarray, order: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For each sorted candidate, the place of its earlier belief: among the constants, or those that follow them."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - starts + len(_CONSTANT_BELIEFS)
    sources = places[np.arange(len(order)) - earlier.clip(min=0)]
    for place, marker in enumerate(_CONSTANT_BELIEFS):
        sources[earlier == marker] = place
    return sources[order]
