"""The intent, policy and generation networks of Wen et al. (2017), and his language model.

Shapes: B turns, S slots that have a belief, J target steps, H hidden size, V tokens.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.models.layers.beam import Finished, State, beam_search
from dialogue_pipeline.models.layers.convolution import Convolutions
from dialogue_pipeline.models.layers.seq2seq import pad, run_lstm
from dialogue_pipeline.models.layers.tokenizer import END, PAD, START

MATCH_BINS = (0, 1, 2, 3, 5)
_LONGEST = 60


class TurnInput(NamedTuple):
    """What the network knows about one turn.

    Attributes:
        messages: The user's tokens, by turn. Only the baseline with turn recurrence reads more than the last.
        beliefs: Per slot, the mass on real values, on "dontcare" and on "not mentioned".
        matches: The bin of the number of matching rows.
        bonuses: What to add to the log probability of these tokens in a search.
    """

    messages: tuple[tuple[int, ...], ...]
    beliefs: tuple[tuple[float, float, float], ...]
    matches: int
    bonuses: tuple[tuple[int, float], ...] = ()


class Encoded(NamedTuple):
    action: Tensor  # [B, H], before its tanh. With attention, it still lacks the beliefs.
    beliefs: Tensor  # [B, S, H]
    keys: Tensor  # [B, S, H], the part of the attention that is the same at every step


class LanguageModel(nn.Module):
    def __init__(self, vocabulary_size: int, size: int) -> None:
        super().__init__()
        self.embedding, self.lstm = nn.Embedding(vocabulary_size, size), nn.LSTM(size, size, batch_first=True)
        self.output = nn.Linear(size, vocabulary_size)

    def forward(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        """[B] negative log likelihoods."""
        tokens = pad([[START, *sentence, END] for sentence in sentences], self.output.weight.device)
        return _likelihoods(self.output, run_lstm(self.lstm, self.embedding(tokens[:, :-1]))[0], tokens[:, 1:])


class NDMNetwork(nn.Module):
    def __init__(
        self, vocabulary_size: int, slots: int, size: int, dropout: float, cnn: bool, turns: bool, attention: bool
    ) -> None:
        super().__init__()
        self.slots, self.attention, self.dropout = slots, attention and slots > 0, nn.Dropout(dropout)
        self.convolutions = Convolutions(1, vocabulary_size, size, dropout) if cnn else None
        if not cnn:
            self.intent_embedding, self.intent = (
                nn.Embedding(vocabulary_size, size),
                nn.LSTM(size, size, batch_first=True),
            )
        self.turns = nn.LSTM(size, size, batch_first=True) if turns else None
        self.from_intent = nn.Linear(size, size * (1 + self.attention))
        if slots:
            self.from_beliefs = nn.Parameter(torch.empty(slots, 3, size * (1 + self.attention)))
            self.from_matches = nn.Embedding(len(MATCH_BINS) + 1, size * (1 + self.attention))
        if self.attention:
            self.query, self.score = nn.Linear(2 * size, size, bias=False), nn.Linear(size, 1, bias=False)
        self.embedding, self.cell = nn.Embedding(vocabulary_size, size), nn.LSTMCell(2 * size, size)
        self.output = nn.Linear(size, vocabulary_size)

    def loss(self, turn_inputs: Sequence[TurnInput], targets: Sequence[Sequence[int]]) -> Tensor:
        """The summed negative log likelihood. Longer targets come first, so finished ones drop out of the loop."""
        order = sorted(range(len(targets)), key=lambda number: -len(targets[number]))
        encoded = self._encode([turn_inputs[number] for number in order])
        tokens = pad([[START, *targets[number], END] for number in order], encoded.action.device)
        embedded, wanted = self.dropout(self.embedding(tokens[:, :-1])).unbind(1), tokens[:, 1:].T
        state, hidden = self._start(encoded), []
        for words, count in zip(embedded, (wanted != PAD).sum(1).tolist(), strict=True):
            if count < len(state[0]):
                encoded, state = Encoded(*(part[:count] for part in encoded)), tuple(part[:count] for part in state)
            state = self._step(words[:count], state, encoded)
            hidden.append(state[0])
        return F.cross_entropy(self.output(self.dropout(torch.cat(hidden))), wanted[wanted != PAD], reduction="sum")

    def search(self, turn_inputs: Sequence[TurnInput], width: int, word_bonus: float) -> list[list[Finished]]:
        """Bonuses steer the search, a turn's each once a sentence, but are not in the log probabilities returned."""
        encoded = self._encode(turn_inputs)
        bonuses = torch.zeros(len(turn_inputs), self.output.out_features, device=encoded.action.device)
        for row, turn_input in enumerate(turn_inputs):
            for token, bonus in turn_input.bonuses:
                bonuses[row, token] = bonus

        def step(tokens: Tensor, state: State, owners: Tensor) -> tuple[Tensor, State]:
            unclaimed = state[2].scatter(1, tokens[:, None], 0.0)
            after = self._step(self.embedding(tokens), state[:2], Encoded(*(part[owners] for part in encoded)))
            return self.output(after[0]).log_softmax(1) + unclaimed + word_bonus, (*after, unclaimed)

        beams = beam_search(step, (*self._start(encoded), bonuses), width, _LONGEST)

        def claimed(turn_input: TurnInput, tokens: list[int]) -> float:
            return word_bonus * (len(tokens) + 1) + sum(bonus for token, bonus in turn_input.bonuses if token in tokens)

        return [
            [Finished(tokens, score - claimed(turn_input, tokens)) for tokens, score in beam]
            for turn_input, beam in zip(turn_inputs, beams, strict=True)
        ]

    def _encode(self, turn_inputs: Sequence[TurnInput]) -> Encoded:
        device = self.output.weight.device
        messages = [message for turn_input in turn_inputs for message in turn_input.messages]
        if self.convolutions is not None:
            intents = self.convolutions(messages)[0][0]
        else:
            embedded = self.dropout(self.intent_embedding(pad([[*message, END] for message in messages], device)))
            intents = run_lstm(self.intent, embedded)[0][range(len(messages)), list(map(len, messages))]
        if self.turns is not None:
            lengths = [len(turn_input.messages) for turn_input in turn_inputs]
            history = nn.utils.rnn.pad_sequence(list(intents.split(lengths)), batch_first=True)
            intents = run_lstm(self.turns, history.float())[0][
                range(len(turn_inputs)), [length - 1 for length in lengths]
            ]
        action = self.from_intent(self.dropout(intents))
        if not self.slots:
            return Encoded(action, action, action)
        summary = torch.tensor([turn_input.beliefs for turn_input in turn_inputs], device=device)
        beliefs = torch.einsum("bsi,sih->bsh", summary, self.from_beliefs)
        action = action + self.from_matches(
            torch.tensor([turn_input.matches for turn_input in turn_inputs], device=device)
        )
        if not self.attention:
            return Encoded(action + beliefs.sum(1), beliefs, beliefs)
        (action, of_turn), (beliefs, of_slots) = action.chunk(2, 1), beliefs.chunk(2, 2)
        return Encoded(action, beliefs.tanh(), of_turn[:, None] + of_slots)

    def _start(self, encoded: Encoded) -> State:
        return (torch.zeros_like(encoded.action, dtype=self.output.weight.dtype),) * 2

    def _step(self, words: Tensor, state: State, encoded: Encoded) -> State:
        action = encoded.action
        if self.attention:
            weights = self.score((encoded.keys + self.query(torch.cat([words, state[0]], 1))[:, None]).tanh()).softmax(
                1
            )
            action = action + len(weights[0]) ** 0.5 * (weights * encoded.beliefs).sum(1)
        return run_lstm(self.cell, torch.cat([words, action.tanh().to(words.dtype)], 1), state)


def _likelihoods(output: nn.Linear, hidden: Tensor, wanted: Tensor) -> Tensor:
    real = wanted != PAD
    losses = F.cross_entropy(output(hidden[real]), wanted[real], reduction="none")
    return losses.new_zeros(wanted.shape).masked_scatter(real, losses).sum(1)
