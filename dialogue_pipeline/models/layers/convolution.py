"""Several convolutional sentence encoders, computed together over sentences laid end to end.

Shapes: K encoders, B sentences, N their tokens in all, H hidden size.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.models.layers.tokenizer import END, PAD

LAYERS = 3


class Convolutions(nn.Module):
    """Three tanh layers of width 3, and max pooling."""

    def __init__(self, count: int, vocabulary_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.count, self.dropout = count, nn.Dropout1d(dropout)
        self.embedding = nn.Embedding(vocabulary_size, count * size)
        self.layers = nn.ParameterList(torch.empty(count, 3 * size, size) for _ in range(LAYERS))

    def forward(self, sentences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """[K, B, H] sentence vectors, and [K, N, 3H] activations. Each sentence is followed by two extra positions."""
        device = self.embedding.weight.device
        tokens = torch.tensor([token for sentence in sentences for token in (*sentence, END, PAD)], device=device)
        owners = torch.repeat_interleave(torch.tensor([len(sentence) + 2 for sentence in sentences], device=device))
        real = (tokens != PAD)[:, None]  # the gap keeps one sentence from seeing the next
        hidden = self.dropout(self.embedding(tokens)).unflatten(1, (self.count, -1)).transpose(0, 1) * real
        activations = []
        for weight in self.layers:
            padded = F.pad(hidden, (0, 0, 1, 1))
            hidden = torch.bmm(torch.cat([padded[:, :-2], hidden, padded[:, 2:]], 2), weight).tanh() * real
            activations.append(hidden)
        empty = hidden.new_zeros(self.count, len(sentences), hidden.shape[2])
        pooled = empty.scatter_reduce(1, owners[:, None].expand_as(hidden), hidden, "amax")
        return pooled, torch.cat(activations, 2)


def initialise_uniform(module: nn.Module, bound: float) -> None:
    for parameter in module.parameters():
        nn.init.uniform_(parameter, -bound, bound)
