"""Several bidirectional LSTMs over the same sentences, computed together and without padding.

Shapes: K LSTMs, B sentences, T their greatest length, N their tokens in all, U distinct tokens,
E embedding size, H hidden size of one direction.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn


class Packed(NamedTuple):
    """Sentences laid out step by step: all first tokens, then all second ones, longer sentences first.

    Attributes:
        distinct: [U] The token ids that occur.
        tokens: [2, N] Indices into `distinct`, reading forwards and reading backwards.
        mirror: [N] Where the backward reading meets each token.
        owner: [B, N] True where the token belongs to the sentence.
        positions: [B, T] Where each sentence's tokens are.
        real: [B, T] True at a token, False at padding.
        sizes: How many sentences reach each step.
    """

    distinct: Tensor
    tokens: Tensor
    mirror: Tensor
    owner: Tensor
    positions: Tensor
    real: Tensor
    sizes: list[int]


def pack(sentences: Sequence[Sequence[int]], device: torch.device) -> Packed:
    lengths = np.array([len(sentence) for sentence in sentences])
    steps = np.arange(lengths.max())
    real = steps < lengths[:, None]
    sizes = real.sum(0)
    rank = np.argsort(np.argsort(-lengths, kind="stable"))
    positions = np.where(real, np.cumsum(sizes) - sizes + rank[:, None], 0)
    sentence, step = real.nonzero()
    order = np.argsort(positions[sentence, step])
    distinct, tokens = np.unique([token for sentence in sentences for token in sentence], return_inverse=True)
    tokens, mirror = tokens[order], positions[sentence, lengths[sentence] - 1 - step][order]
    owner = np.arange(len(sentences))[:, None] == sentence[order]
    arrays = distinct, np.stack([tokens, tokens[mirror]]), mirror, owner, positions, real
    return Packed._make([*(torch.from_numpy(array).to(device) for array in arrays), sizes.tolist()])


class LSTMWeights(NamedTuple):
    """Gates are in the order input, forget, output, candidate. The second axis is the direction."""

    input: Tensor  # [K, 2, E, 4H]
    recurrent: Tensor  # [K, 2, H, 4H]
    bias: Tensor  # [K, 2, 1, 4H]

    def split(self) -> list["LSTMWeights"]:
        """One set of weights per LSTM."""
        return [LSTMWeights(*parts) for parts in zip(*(weight.split(1) for weight in self), strict=True)]


class LSTMBank(nn.Module):
    """The weights of K bidirectional LSTMs, for `run_lstms`."""

    def __init__(self, count: int, input_size: int, hidden_size: int) -> None:
        super().__init__()
        bound = hidden_size**-0.5
        self.input, self.recurrent, self.bias = (
            nn.Parameter(torch.empty(count, 2, rows, 4 * hidden_size).uniform_(-bound, bound))
            for rows in (input_size, hidden_size, 1)
        )

    @property
    def weights(self) -> LSTMWeights:
        return LSTMWeights(self.input, self.recurrent, self.bias)


def run_lstms(weights: LSTMWeights, embedded: Tensor, packed: Packed) -> Tensor:
    """[K, N, 2H] states, given the [U, E] embeddings of `packed.distinct`. Each distinct token is projected once."""
    input, recurrent, bias = (weight.flatten(0, 1) for weight in weights)
    directions, distinct = len(input), len(embedded)
    projected = torch.baddbmm(bias, embedded.expand(directions, -1, -1), input)
    offsets = torch.arange(directions, device=embedded.device).view(-1, 2, 1) * distinct
    gates = projected.flatten(0, 1).index_select(0, (packed.tokens + offsets).flatten()).unflatten(0, (directions, -1))
    # A cell state sums many small steps, which half precision would lose.
    with torch.autocast(embedded.device.type, enabled=False):
        states = _Recurrence.apply(gates.to(recurrent.dtype), recurrent, packed.sizes)
    forwards, backwards = states.unflatten(0, (-1, 2)).unbind(1)
    return torch.cat([forwards, backwards.index_select(1, packed.mirror)], -1)


class _Recurrence(torch.autograd.Function):
    """The loop over steps. Autograd would build a full gradient of the recurrent weights at every step."""

    @staticmethod
    def forward(ctx: Any, gates: Tensor, recurrent: Tensor, sizes: list[int]) -> Tensor:
        size = recurrent.shape[1]
        activations: list[Tensor] = []
        cells: list[Tensor] = []
        states: list[Tensor] = []
        for count, step in zip(sizes, gates.split(sizes, 1), strict=True):
            active = torch.bmm(states[-1][:, :count], recurrent).add_(step) if states else step.clone()
            active[..., : 3 * size].sigmoid_()
            input, forget, output, candidate = active.chunk(4, -1)
            cell = input * candidate.tanh_()
            cells.append(cell.addcmul_(forget, cells[-1][:, :count]) if cells else cell)
            states.append(cell.tanh().mul_(output))
            activations.append(active)
        ctx.save_for_backward(recurrent)
        ctx.steps = sizes, activations, cells, states
        return torch.cat(states, 1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        (recurrent,), (sizes, activations, cells, states) = ctx.saved_tensors, ctx.steps
        d_states = gradients[0].clone(memory_format=torch.contiguous_format).split(sizes, 1)
        d_gates: list[Tensor] = []
        d_later_cell = None
        for step in reversed(range(len(sizes))):
            input, forget, output, candidate = activations[step].chunk(4, -1)
            squashed = cells[step].tanh()
            d_cell = d_states[step] * output * (1 - squashed * squashed)
            if d_later_cell is not None:
                d_cell[:, : sizes[step + 1]] += d_later_cell
            earlier_cell = cells[step - 1][:, : sizes[step]] if step else torch.zeros_like(d_cell)
            parts = [
                d_cell * candidate * input * (1 - input),
                d_cell * earlier_cell * forget * (1 - forget),
                d_states[step] * squashed * output * (1 - output),
                d_cell * input * (1 - candidate * candidate),
            ]
            d_gates.insert(0, torch.cat(parts, -1))
            d_later_cell = d_cell * forget
            if step:
                d_states[step - 1][:, : sizes[step]] += torch.bmm(d_gates[0], recurrent.mT)
        d_all = torch.cat(d_gates, 1)
        earlier_states = torch.cat([state[:, :count] for state, count in zip(states, [*sizes[1:], 0], strict=True)], 1)
        return d_all, torch.bmm(earlier_states.mT, d_all[:, sizes[0] :]), None
