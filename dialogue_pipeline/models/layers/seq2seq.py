"""An LSTM encoder and an attention decoder.

Shapes: B sequences, S source steps, T target steps, H hidden size, L layers, V output vocabulary.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from dialogue_pipeline.models.layers.attention import AdditiveAttention
from dialogue_pipeline.models.layers.tokenizer import END, PAD, START

# Maps [B, T, V] logits, with the [B, T, H] decoder states and attention contexts, to the logits to use.
Adjustment = Callable[[Tensor, Tensor, Tensor], Tensor]


class Memory(NamedTuple):
    """What a decoder attends to."""

    states: Tensor  # [B, S, H]
    real: Tensor  # [B, S], False at padding
    summary: Tensor  # [B, H]


def pad(sequences: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    longest = max(map(len, sequences))
    padded = [[*sequence, *[PAD] * (longest - len(sequence))] for sequence in sequences]
    return torch.tensor(padded, dtype=torch.long, device=device)


def glorot_normal(module: nn.Module) -> None:
    for parameter in module.parameters():
        if parameter.dim() > 1:
            nn.init.xavier_normal_(parameter)


def run_lstm(lstm: nn.LSTM | nn.LSTMCell, *inputs: Any) -> Any:
    """On a CPU without bfloat16 instructions, an LSTM under autocast crashes."""
    with torch.autocast("cpu", enabled=False):
        return lstm(*inputs)


class Encoder(nn.Module):
    """Embeddings and a bidirectional LSTM."""

    def __init__(self, vocabulary_size: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, size)
        self.dropout = nn.Dropout(dropout)
        between = dropout if layers > 1 else 0.0
        self.lstm = nn.LSTM(size, size // 2, layers, batch_first=True, dropout=between, bidirectional=True)

    def forward(self, sequences: Sequence[Sequence[int]]) -> Memory:
        """Every sequence gets an end token, so an empty one is fine."""
        tokens = pad([[*sequence, END] for sequence in sequences], self.embedding.weight.device)
        lengths = torch.tensor([len(sequence) + 1 for sequence in sequences])
        embedded = self.dropout(self.embedding(tokens))
        states, (last, _) = run_lstm(self.lstm, pack_padded_sequence(embedded, lengths, True, enforce_sorted=False))
        return Memory(pad_packed_sequence(states, True)[0], tokens != PAD, torch.cat([last[-2], last[-1]], -1))


class Decoder(nn.Module):
    """An LSTM that attends to a memory: equations 3.17 to 3.21 of Pang (2019)."""

    def __init__(self, vocabulary_size: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, size)
        self.dropout = nn.Dropout(dropout)
        self.bridge = nn.Linear(size, layers * size)
        self.lstm = nn.LSTM(size, size, layers, batch_first=True, dropout=dropout if layers > 1 else 0.0)
        self.attention = AdditiveAttention(size)
        self.output = nn.Linear(2 * size, vocabulary_size)

    def loss(self, memory: Memory, targets: Sequence[Sequence[int]], adjust: Adjustment | None = None) -> Tensor:
        """[B] negative log likelihoods of the targets, each followed by the end token."""
        tokens = pad([[START, *target, END] for target in targets], memory.states.device)
        keys = self.attention.key(memory.states)
        logits, _ = self._steps(tokens[:, :-1], self._start(memory), memory, keys, adjust)
        losses = F.cross_entropy(logits.flatten(0, 1), tokens[:, 1:].flatten(), ignore_index=PAD, reduction="none")
        return losses.view(len(targets), -1).sum(1)

    def greedy(
        self,
        memory: Memory,
        limit: int,
        adjust: Adjustment | None = None,
        choose: Callable[[Tensor], Tensor] | None = None,
    ) -> list[list[int]]:
        """The likeliest token at each step, or the one that `choose` takes, up to the end token or the limit."""
        state, keys = self._start(memory), self.attention.key(memory.states)
        tokens = [torch.full((len(keys), 1), START, device=keys.device)]
        ended = torch.zeros_like(tokens[0], dtype=torch.bool)
        while len(tokens) <= limit and not ended.all():
            logits, state = self._steps(tokens[-1], state, memory, keys, adjust)
            tokens.append(choose(logits) if choose else logits.argmax(-1))
            ended |= tokens[-1] == END
        rows = torch.cat(tokens[1:], 1).tolist()
        return [row[: row.index(END)] if END in row else row for row in rows]

    def _start(self, memory: Memory) -> tuple[Tensor, Tensor]:
        cell = self.bridge(memory.summary).unflatten(-1, (self.lstm.num_layers, -1)).transpose(0, 1)
        cell = cell.contiguous().to(self.bridge.weight.dtype)
        return cell.tanh(), cell

    def _steps(
        self, tokens: Tensor, state: tuple[Tensor, Tensor], memory: Memory, keys: Tensor, adjust: Adjustment | None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        hidden, state = run_lstm(self.lstm, self.dropout(self.embedding(tokens)), state)
        context = self.attention(hidden, keys, memory.states, memory.real)
        logits = self.output(self.dropout(torch.cat([hidden, context], -1)))
        return (adjust(logits, hidden, context) if adjust else logits), state
