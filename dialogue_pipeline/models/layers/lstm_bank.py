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
        positions: [B, T] Where each sentence's tokens are.
        real: [B, T] True at a token, False at padding.
        sizes: How many sentences reach each step.
    """

    distinct: Tensor
    tokens: Tensor
    mirror: Tensor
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
    arrays = distinct, np.stack([tokens, tokens[mirror]]), mirror, positions, real
    return Packed._make([*(torch.from_numpy(array).to(device) for array in arrays), sizes.tolist()])


class LSTMWeights(NamedTuple):
    """Gates are in the order input, forget, output, candidate. The second axis is the direction."""

    input: Tensor  # [K, 2, E, 4H]
    recurrent: Tensor  # [K, 2, H, 4H]
    bias: Tensor  # [K, 2, 1, 4H]

    def split(self) -> list[LSTMWeights]:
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


def project(weights: LSTMWeights, embedded: Tensor) -> Tensor:
    """[2K, U, 4H] what each of the [U, E] embeddings adds to the gates."""
    input = weights.input.flatten(0, 1)
    return torch.bmm(embedded.expand(len(input), -1, -1), input).add_(weights.bias.flatten(0, 1))


def run_lstms(weights: LSTMWeights, projected: Tensor, packed: Packed) -> Tensor:
    """[K, N, 2H] states, given the projections of `packed.distinct`."""
    recurrent, device = weights.recurrent.flatten(0, 1), projected.device
    offsets = torch.arange(len(recurrent), device=device).view(-1, 2, 1) * projected.shape[1]
    rows = (packed.tokens + offsets).flatten(0, 1)
    # A cell state sums many small steps, which half precision would lose.
    with torch.autocast(device.type, enabled=False):
        states = _Recurrence.apply(projected.flatten(0, 1).to(recurrent.dtype), recurrent, rows, packed.sizes)
    forwards, backwards = states.unflatten(0, (-1, 2)).unbind(1)
    return torch.cat([forwards, backwards.index_select(1, packed.mirror)], -1)


class _Recurrence(torch.autograd.Function):
    """The loop over steps. Autograd would build a full gradient of the recurrent weights at every step.

    It takes tanh(x) as 2 sigmoid(2x) - 1, which on a CPU is several times as fast.
    """

    @staticmethod
    def forward(ctx: Any, projected: Tensor, recurrent: Tensor, rows: Tensor, sizes: list[int]) -> Tensor:
        directions, size, _ = recurrent.shape
        states = recurrent.new_empty(*rows.shape, size)
        steps: list[tuple[Tensor, ...]] = []
        state: Tensor | None = None
        cell: Tensor | None = None
        for count, of_step, out in zip(sizes, rows.split(sizes, 1), states.split(sizes, 1), strict=True):
            gates = projected.index_select(0, of_step.flatten()).view(directions, count, -1)
            input, forget, output, half_candidate = gates.chunk(4, -1)
            if state is not None:
                gates.baddbmm_(state[:, :count], recurrent)
            half_candidate.add_(half_candidate)
            gates.sigmoid_()
            earlier = None if cell is None else cell[:, :count]
            cell = torch.addcmul(-input, input, half_candidate, value=2)
            if earlier is not None:
                cell.addcmul_(forget, earlier)
            half_squashed = (cell + cell).sigmoid_()
            state = torch.addcmul(-output, output, half_squashed, value=2, out=out)
            if any(ctx.needs_input_grad):
                steps.append((gates, cell, half_squashed))
        ctx.save_for_backward(recurrent, rows, states)
        ctx.steps = sizes, steps, projected.shape
        return states

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        (recurrent, rows, states), (sizes, steps, shape) = ctx.saved_tensors, ctx.steps
        d_states = gradients[0].clone(memory_format=torch.contiguous_format).split(sizes, 1)
        d_all = states.new_empty(*rows.shape, shape[1])
        d_later_cell = None
        for step, d_gates in reversed(list(enumerate(d_all.split(sizes, 1)))):
            (gates, _, half_squashed), count = steps[step], sizes[step]
            input, forget, output, half_candidate = gates.chunk(4, -1)
            d_cell = _slope(half_squashed).mul_(output).mul_(d_states[step]).mul_(4)
            if d_later_cell is not None:
                d_cell[:, : sizes[step + 1]] += d_later_cell
            d_input, d_forget, d_output, d_candidate = d_gates.chunk(4, -1)
            torch.addcmul(-d_cell, d_cell, half_candidate, value=2, out=d_input)
            torch.mul(d_cell, steps[step - 1][1][:, :count] if step else 0, out=d_forget)
            torch.addcmul(-d_states[step], d_states[step], half_squashed, value=2, out=d_output)
            torch.mul(d_cell, 4 * input, out=d_candidate)
            d_gates.mul_(_slope(gates))
            d_later_cell = d_cell.mul_(forget)
            if step:
                d_states[step - 1][:, :count] += torch.bmm(d_gates, recurrent.mT)
        pairs = zip(states.split(sizes, 1), [*sizes[1:], 0], strict=True)
        earlier_states = torch.cat([state[:, :count] for state, count in pairs], 1)
        d_projected = d_all.new_zeros(shape).index_add_(0, rows.flatten(), d_all.flatten(0, 1))
        return d_projected, torch.bmm(earlier_states.mT, d_all[:, sizes[0] :]), None, None


def _slope(sigmoid: Tensor) -> Tensor:
    return torch.addcmul(sigmoid, sigmoid, sigmoid, value=-1)
