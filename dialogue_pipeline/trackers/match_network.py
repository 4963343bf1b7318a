"""The layers of the match tracker, which all values share.

Shapes: T turns, S slots, R rows (one plausible value of one slot in one turn each), I types of user act,
H hidden size. A group is the rows of one slot in one turn.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.domain import Intent
from dialogue_pipeline.trackers.match_examples import CERTAIN, IMPOSSIBLE, ROLES, Inputs, Labels

_FLOOR = 1e-6
_BOUND_WEIGHT = 2.0


class Encoded(NamedTuple):
    """What the turns say, whatever came before them. The last three are logits."""

    rows: Tensor  # [R, H]
    groups: Tensor  # [R]
    roles: Tensor  # [R, roles]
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
            nn.init.constant_(head.bias, -3.0)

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
        turns, slots, rows = bags.index_select(0, by_level).split(np.bincount(inputs.levels, minlength=3).tolist())
        groups = self._tensor(np.repeat(np.arange(len(turns)) * self.slots, inputs.row_counts) + inputs.row_slots)

        turns = F.dropout(turns.relu(), self.dropout, self.training)
        per_slot = self.turn_to_slots(turns).view(-1, self.slots, self.size) + self.turn_to_any_slot(turns)[:, None]
        slots = (slots + per_slot.flatten(0, 1)).relu()
        rows = (rows + self.slot_to_row(slots).index_select(0, groups)).relu()
        rivals = rows.new_zeros(slots.shape).scatter_reduce(0, groups[:, None].expand_as(rows), rows, "amax")
        rows = self.compare(torch.cat([rows, rivals.index_select(0, groups)], 1)).relu()
        requests = self.requests(slots).view(-1, self.slots)
        return Encoded(self.row_to_step(rows), groups, self.roles(rows), requests, self.intents(turns))

    def step(self, rows: Tensor, groups: Tensor, count: int, beliefs: Tensor) -> Tensor:
        """[R] beliefs after a turn. Each value keeps a share of its own, and the rest of the group's is dealt anew."""

        def total(values: Tensor) -> Tensor:
            return values.new_zeros(count, *values.shape[1:]).index_add(0, groups, values).index_select(0, groups)

        own, as_goal = rows.float().chunk(2, 1)
        held = self.belief_to_step(torch.stack([2 * beliefs, (beliefs + 1e-4).log() / 4], 1))
        hidden = (own + held + total(as_goal * beliefs[:, None])).relu()
        keep, claim = self.step_output(hidden).float().unbind(1)
        kept, claim = beliefs * (keep + 2).sigmoid(), claim.clamp(-30, 30).exp()
        free, claims = total(torch.stack([beliefs - kept, claim], 1)).unbind(1)
        return kept + free * claim / claims

    def loss(self, inputs: Inputs, labels: Labels) -> Tensor:
        """The mean per turn. The rows of all dialogues advance together, one position at a time."""
        encoded = self.encode(inputs)
        order = np.argsort(labels.positions, kind="stable")
        counts = np.bincount(labels.positions)
        place = np.empty_like(order)  # of each row among those of its position, after two constants
        place[order] = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts) + 2
        earlier = place[np.arange(len(order)) - labels.earlier.clip(min=0)]
        earlier = np.select([labels.earlier == IMPOSSIBLE, labels.earlier == CERTAIN], [0, 1], earlier)
        groups = np.cumsum(np.diff(encoded.groups.cpu().numpy()[order], prepend=-1) != 0)
        groups -= np.repeat(groups[np.cumsum(counts) - counts], counts)

        constants = self._tensor(np.array([0, 1], np.float32))
        steps = [constants[:0]]
        parts = encoded.rows.index_select(0, self._tensor(order)), self._tensor(groups), self._tensor(earlier[order])
        last_groups = groups[np.cumsum(counts) - 1].tolist()
        for last, rows, of_rows, sources in zip(last_groups, *(p.split(counts.tolist()) for p in parts), strict=True):
            steps.append(self.step(rows, of_rows, last + 1, torch.cat([constants, steps[-1]]).index_select(0, sources)))

        loss = -(torch.cat(steps)[self._tensor(labels.right[order])] + _FLOOR).log().sum()
        for logits, targets in (
            (encoded.roles[self._tensor(labels.mentioned)], labels.roles[labels.mentioned]),
            (encoded.requests, labels.requests),
            (encoded.intents, labels.intents),
        ):
            loss = loss + F.binary_cross_entropy_with_logits(logits, self._tensor(targets).float(), reduction="sum")
        bounds = labels.roles[:, -len(Intent.BOUNDS) :]  # these are rare, and a missed one gives a wrong offer
        loss = loss - _BOUND_WEIGHT * F.logsigmoid(encoded.roles[:, -bounds.shape[1] :][self._tensor(bounds)]).sum()
        return loss / len(labels.requests)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.embedding.device)
