"""Attention over padded sequences. In every mask, True marks what may be attended to."""

import torch
from torch import Tensor, nn


def masked(scores: Tensor, allowed: Tensor) -> Tensor:
    """The scores with the lowest number of their precision wherever `allowed` is False."""
    return scores.masked_fill(~allowed, torch.finfo(scores.dtype).min)


class AdditiveAttention(nn.Module):
    """Equations 3.17 to 3.19 of Pang (2019). Shapes: B sequences, S source steps, T target steps, H hidden size."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.key = nn.Linear(size, size, bias=False)
        self.query = nn.Linear(size, size)
        self.score = nn.Linear(size, 1, bias=False)

    def forward(self, queries: Tensor, keys: Tensor, values: Tensor, real: Tensor) -> Tensor:
        """[B, T, H] contexts. `keys` is `self.key(values)`, which a decoder computes once for all its steps."""
        scores = self.score(torch.tanh(keys[:, None] + self.query(queries)[:, :, None])).squeeze(-1)
        return masked(scores, real[:, None]).softmax(-1).to(values.dtype) @ values
