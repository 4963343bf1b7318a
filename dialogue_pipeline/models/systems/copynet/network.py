"""The layers of the copy network.

Shapes: D dialogues, S tokens of a dialogue, B replies, J their tokens, Q a dialogue's reply tokens in all,
H hidden size, V tokens with an embedding, X all tokens.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from dialogue_pipeline.models.layers.attention import masked
from dialogue_pipeline.models.layers.beam import State, beam_search
from dialogue_pipeline.models.layers.seq2seq import pad, run_lstm
from dialogue_pipeline.models.layers.tokenizer import END, PAD, START, UNKNOWN

Target = tuple[int, Sequence[int]]  # how many of the dialogue's tokens came before a reply, and the reply's own


class CopyLayers(nn.Module):
    """One softmax spans the vocabulary and the input positions. A token past the vocabulary can only be copied."""

    def __init__(self, vocabulary_size: int, types: int, size: int, dropout: float) -> None:
        super().__init__()
        self.embedding, self.types = nn.Embedding(vocabulary_size, size), nn.Embedding(types + 1, size, padding_idx=0)
        self.encoder, self.decoder = nn.LSTM(size, size, batch_first=True), nn.LSTM(size, size, batch_first=True)
        self.bridge, self.key = nn.Linear(size, 2 * size), nn.Linear(2 * size, size, bias=False)
        self.output, self.dropout = nn.Linear(2 * size, vocabulary_size), nn.Dropout(dropout)

    def loss(self, dialogues: Sequence[Sequence[int]], targets: Sequence[Sequence[Target]], types: Tensor) -> Tensor:
        """The mean per reply. The encoder reads one way, so one pass serves all replies of a dialogue."""
        tokens = pad(dialogues, types.device)
        states, keys = self._encode(tokens, types)
        flat = [(number, seen, reply) for number, of in enumerate(targets) for seen, reply in of]
        owners, seen = (torch.tensor(column, device=types.device) for column in list(zip(*flat, strict=True))[:2])
        replies = pad([[START, *reply, END] for _, _, reply in flat], types.device)
        start = tuple(part[None].contiguous() for part in self._start(states[owners, seen - 1]))
        hidden, _ = run_lstm(self.decoder, self._embed(replies[:, :-1], types), start)

        real, sizes = replies[:, 1:] != PAD, [sum(len(reply) + 1 for _, reply in of) for of in targets]
        per_token = hidden[real], replies[:, 1:][real], seen[:, None].expand_as(real)[real]
        queries, wanted, limits = (pad_sequence(list(part.split(sizes)), batch_first=True) for part in per_token)
        visible = torch.arange(tokens.shape[1], device=types.device) < limits[..., None]
        asked = wanted != PAD
        scores = masked(queries @ keys.mT, visible)
        context = scores.softmax(-1).to(states.dtype) @ states
        said, copied = self._probabilities(queries[asked], context[asked], scores[asked])
        known = wanted[asked] < said.shape[1]
        probability = said.gather(1, (wanted[asked] * known)[:, None]).squeeze(1) * known
        probability = probability + (copied * (tokens[:, None] == wanted[..., None])[asked]).sum(1)
        return -(probability + 1e-9).log().sum() / len(flat)

    def write(self, dialogues: Sequence[Sequence[int]], types: Tensor, limit: int) -> list[list[int]]:
        """The greedy reply to each dialogue so far."""
        tokens = pad(dialogues, types.device)
        states, keys = self._encode(tokens, types)

        def step(last: Tensor, state: State, owners: Tensor) -> tuple[Tensor, State]:
            _, after = run_lstm(self.decoder, self._embed(last, types)[:, None], tuple(part[None] for part in state))
            # Attending for finished replies too costs less than gathering the others' keys.
            queries = keys.new_zeros(len(keys), keys.shape[2]).index_copy(0, owners, after[0][0].to(keys.dtype))
            scores = masked((queries[:, None] @ keys.mT), tokens[:, None] != PAD)
            context = (scores.softmax(-1).to(states.dtype) @ states)[owners, 0]
            said, copied = self._probabilities(after[0][0], context, scores[owners, 0])
            total = nn.functional.pad(said, (0, len(types) - said.shape[1])).scatter_add(1, tokens[owners], copied)
            return (total + 1e-12).log(), (after[0][0], after[1][0])

        start = self._start(states[range(len(tokens)), [len(dialogue) - 1 for dialogue in dialogues]])
        return [best.tokens for best, *_ in beam_search(step, start, 1, limit)]

    def _embed(self, tokens: Tensor, types: Tensor) -> Tensor:
        """Adding a vector per entity type is what a one-hot type beside the embedding amounts to."""
        known = torch.where(tokens < self.embedding.num_embeddings, tokens, UNKNOWN)
        return self.dropout(self.embedding(known)) + self.types(types[tokens])

    def _encode(self, tokens: Tensor, types: Tensor) -> tuple[Tensor, Tensor]:
        embedded = self._embed(tokens, types)
        states = run_lstm(self.encoder, embedded)[0]
        return states, self.key(torch.cat([states, embedded], 2)) / states.shape[2] ** 0.25

    def _start(self, last: Tensor) -> State:
        hidden, cell = self.bridge(last).to(last.dtype).chunk(2, 1)
        return hidden.tanh(), cell.contiguous()

    def _probabilities(self, hidden: Tensor, context: Tensor, scores: Tensor) -> tuple[Tensor, ...]:
        logits = self.output(self.dropout(torch.cat([hidden, context], 1)))
        return torch.cat([logits, scores], 1).float().softmax(1).split([logits.shape[1], scores.shape[1]], 1)
