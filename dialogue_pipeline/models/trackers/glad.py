"""GLAD: Zhong, Xiong and Socher (2018), "Global-Locally Self-Attentive Dialogue State Tracker".

Equation numbers are those of Pang (2019). Requests and the user's act types count as two more slots.

Shapes: S slots, R exchanges (one hypothesis of one turn each), B distinct sentences, T their greatest length,
N their tokens in all, A distinct system acts, V values of a slot, D twice the hidden size.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.assistant.update import THRESHOLD
from dialogue_pipeline.core import DONTCARE, Act, Context, Domain, Reading, Utterance
from dialogue_pipeline.language.normalise import normalise
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.memo import Memoising
from dialogue_pipeline.models.base.roles import TrackerStage
from dialogue_pipeline.models.layers.attention import masked
from dialogue_pipeline.models.layers.batching import map_distinct, number_distinct
from dialogue_pipeline.models.layers.dropout import Dropout
from dialogue_pipeline.models.layers.lstm_bank import LSTMBank, Packed, pack, project, run_lstms
from dialogue_pipeline.models.layers.tokenizer import END, Tokenizer
from dialogue_pipeline.models.trackers.data import TurnExample

Exchange = tuple[str, tuple[str, ...]]  # what the user said, and the system acts before it, as normalised text

SENTINEL = ""
MAX_TOKENS = 128
_EXCHANGES_PER_BATCH = 128
_REMEMBERED_ACTS = 4096


class GlobalLocalEncoder(nn.Module):
    """One LSTM and one self-attention that all slots share (index 0), and one of each per slot."""

    def __init__(self, slots: int, embedding_size: int, hidden_size: int, dropout: float) -> None:
        super().__init__()
        self.lstms = LSTMBank(1 + slots, embedding_size, hidden_size)
        # The bias of 3.4 cancels in the softmax.
        self.attention = nn.Parameter(torch.randn(1 + slots, 2 * hidden_size) * (2 * hidden_size) ** -0.5)
        self.mixture = nn.Parameter(torch.zeros(slots, 1, 1))
        self.dropout = Dropout(dropout)

    def forward(self, embedding: nn.Module, packed: Packed, table: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """[S, N, D] encodings and [S, B, D] contexts of the same sentences for every slot.

        `table` is the projection of the whole vocabulary, if there is one.
        """
        if table is None:
            table = project(self.lstms.weights, embedding(packed.distinct))
        else:
            packed = packed._replace(tokens=packed.distinct[packed.tokens])
        states = run_lstms(self.lstms.weights, table, packed)  # 3.1, 3.2
        shared, local = states.split([1, len(states) - 1])
        return self._mix(shared, local, packed, slice(None))

    def each_for_its_slot(self, embedding: nn.Module, packs: Sequence[Packed]) -> list[Tensor]:
        """[V, D] contexts of each slot's own sentences."""
        shared, *locals_ = self.lstms.weights.split()
        contexts = []
        for slot, (local, packed) in enumerate(zip(locals_, packs, strict=True)):
            embedded = embedding(packed.distinct)
            by_shared, by_local = (run_lstms(lstm, project(lstm, embedded), packed) for lstm in (shared, local))
            contexts.append(self._mix(by_shared, by_local, packed, slice(slot, slot + 1))[1][0])
        return contexts

    def _mix(self, shared: Tensor, local: Tensor, packed: Packed, slots: slice) -> tuple[Tensor, Tensor]:
        beta = self.mixture[slots].sigmoid()
        encodings = self.dropout(torch.lerp(shared, local, beta))  # 3.3
        scorers = torch.stack([self.attention[:1].expand(len(beta), -1), self.attention[1:][slots]], 1)
        scores = scorers @ encodings.mT  # 3.4
        by_shared, by_local = masked(scores[:, :, packed.positions], packed.real).softmax(-1).unbind(1)  # 3.5
        weights = beta * by_local + (1 - beta) * by_shared  # 3.7, taken before the sum of 3.6
        rows = packed.positions + encodings.shape[1] * torch.arange(len(beta), device=beta.device)[:, None, None]
        weights = weights.flatten(0, 1).to(encodings.dtype)
        contexts = F.embedding_bag(rows.flatten(0, 1), encodings.flatten(0, 1), mode="sum", per_sample_weights=weights)
        return encodings, self.dropout(contexts.unflatten(0, (len(beta), -1)))


class GLADTracker(TrackerStage, Memoising):
    """Scores every value of every slot against the user's words and the system's previous acts.

    The defaults are the paper's.

    Args:
        embedding_size: Size of a token's embedding, which is trained from random.
        hidden_size: Size of one direction of each LSTM.
        dropout: Applied to embeddings, encodings and contexts.
        vocabulary_size: The most pieces that the tokenizer may have.
        learning_rate: For Adam.
        learning_rate_decay: Multiplies the learning rate after each epoch.
    """

    def __init__(
        self,
        embedding_size: int = 400,
        hidden_size: int = 200,
        dropout: float = 0.2,
        vocabulary_size: int = 3000,
        learning_rate: float = 1e-3,
        learning_rate_decay: float = 1.0,
    ) -> None:
        super().__init__()
        self.save_hyperparameters()

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        corpus = data.corpus
        ontology = corpus.domain.ontology
        turns = [turn for dialogue in corpus.split("train") for turn in dialogue.turns]
        self.slots, self.requestable = list(ontology.informable), list(ontology.requestable)
        self.intents = sorted({intent for turn in turns for intent in turn.intents})
        texts = [normalise(turn.transcript) for turn in turns]
        texts += [text for acts in {turn.system_acts for turn in turns} for text in self.act_texts(acts)]
        texts += [text for of_slot in self.value_texts(corpus.domain) for text in of_slot]
        tokenizer = Tokenizer.train(texts, self.hparams["vocabulary_size"])
        return {"slots": self.slots, "requestable": self.requestable, "intents": self.intents, "tokenizer": tokenizer}

    def build(self, assets: dict[str, Any]) -> None:
        self.slots, self.requestable, self.intents = assets["slots"], assets["requestable"], assets["intents"]
        self.tokenizer = Tokenizer(assets["tokenizer"])
        size, hidden, dropout = (self.hparams[name] for name in ("embedding_size", "hidden_size", "dropout"))
        self.embedding = nn.Sequential(nn.Embedding(len(self.tokenizer), size), Dropout(dropout))
        self.utterance_encoder, self.act_encoder, self.value_encoder = (
            GlobalLocalEncoder(len(self.slots) + 2, size, hidden, dropout) for _ in range(3)
        )
        self.utterance_scorer = nn.Linear(2 * hidden, 1)
        self.utterance_weight = nn.Parameter(torch.ones(()))

    # From acts and values to text and tokens

    def values(self, domain: Domain) -> list[list[str]]:
        """What is scored, slot by slot."""
        ontology = domain.ontology
        informable = [[*ontology.informable.get(slot, ()), DONTCARE] for slot in self.slots]
        return [*informable, self.requestable, self.intents]

    def value_texts(self, domain: Domain) -> list[list[str]]:
        names = [*self.slots, "request", "act"]
        return [
            [normalise(f"{name} {value}") for value in values]
            for name, values in zip(names, self.values(domain), strict=True)
        ]

    def act_texts(self, acts: Sequence[Act]) -> tuple[str, ...]:
        """Facts that nobody can wish for, such as a phone number, are left out."""
        texts = (f"{act.type} {act.slot or ''} {(act.slot in self.slots and act.value) or ''}" for act in acts)
        return (*dict.fromkeys(map(normalise, texts)), SENTINEL)

    def tokens(self, text: str) -> list[int]:
        return [*self.tokenizer.encode(text)[:MAX_TOKENS], END]

    def _pack(self, texts: Sequence[str]) -> Packed:
        return pack([self.tokens(text) for text in texts], self.device)

    # The network

    def forward(self, exchanges: Sequence[Exchange], domain: Domain) -> Tensor:
        """[R, all slots' V] logits."""
        sentences, sentence_of_exchange = number_distinct(text for text, _ in exchanges)
        packed = self._pack(sentences)
        encodings, contexts = self.utterance_encoder(self.embedding, packed, self._folded_embeddings())
        index = torch.tensor(sentence_of_exchange, device=self.device)
        from_acts = self._attend_to_acts(contexts[:, index], [acts for _, acts in exchanges])
        token_scores = self.utterance_scorer(encodings)  # 3.11, taken before the sum of 3.10

        logits = []
        for values, *of_slot in zip(self._encode_values(domain), encodings, token_scores, from_acts, strict=True):
            encoded, scores, act_context = of_slot
            affinity = F.embedding(packed.positions, encoded @ values.T)  # 3.8
            weights = masked(affinity, packed.real[..., None]).softmax(1)  # 3.9
            by_utterance = (weights * F.embedding(packed.positions, scores)).sum(1)
            logits.append(act_context @ values.T + self.utterance_weight * by_utterance[index])  # 3.15, 3.16
        return torch.cat(logits, 1)

    @torch.no_grad()
    def attention(self, text: str, slot: str, value: str) -> list[tuple[str, float]]:
        """Each piece of the text, with the weight that this value gives it (3.9)."""
        number, text = self.slots.index(slot), normalise(text)
        encodings, _ = self.utterance_encoder(self.embedding, self._pack([text]))
        encoded = self._encode_values(self.domain)[number][self.values(self.domain)[number].index(value)]
        pieces = [self.tokenizer.decode([token]) for token in self.tokens(text)]
        return list(zip(pieces, (encodings[number] @ encoded).softmax(0).tolist(), strict=True))

    def _attend_to_acts(self, contexts: Tensor, acts_of_exchange: list[tuple[str, ...]]) -> Tensor:
        """[S, R, D]: equations 3.12 to 3.14."""
        acts, columns = number_distinct(act for of_exchange in acts_of_exchange for act in of_exchange)
        present = np.zeros((len(acts_of_exchange), len(acts)), dtype=bool)
        present[np.repeat(np.arange(len(acts_of_exchange)), list(map(len, acts_of_exchange))), columns] = True
        encoded = self._encode_acts(acts)
        return masked(contexts @ encoded.mT, torch.from_numpy(present).to(self.device)).softmax(-1) @ encoded

    @property
    def _may_remember(self) -> bool:
        return not (self.training or torch.is_grad_enabled())

    def _folded_embeddings(self) -> Tensor | None:
        """Once the weights are fixed, the embeddings and the LSTMs' input weights are one table."""
        if self._may_remember and "table" not in self.memo:
            weights = self.utterance_encoder.lstms.weights
            self.memo["table"] = project(weights, self.embedding[0].get_parameter("weight")).to(weights.bias.dtype)
        return self.memo["table"] if self._may_remember else None

    def _encode_acts(self, acts: list[str]) -> Tensor:
        """[S, A, D]"""
        if not self._may_remember:
            return self.act_encoder(self.embedding, self._pack(acts))[1]
        known = self.memo.get("acts", {})
        if len(known) > _REMEMBERED_ACTS:
            known = {}
        if new := [act for act in acts if act not in known]:
            known.update(zip(new, self.act_encoder(self.embedding, self._pack(new))[1].unbind(1), strict=True))
            self.memo["acts"] = known
        return torch.stack([known[act] for act in acts], 1)

    def _encode_values(self, domain: Domain) -> list[Tensor]:
        """[V, D] per slot."""
        remembered_for, encoded = self.memo.get("values", (None, []))
        if remembered_for is not domain or not self._may_remember:
            packs = [self._pack(texts) for texts in self.value_texts(domain)]
            encoded = self.value_encoder.each_for_its_slot(self.embedding, packs)
            if self._may_remember:
                self.memo["values"] = domain, encoded
        return encoded

    # Training and tracking

    def loss(self, batch: list[TurnExample]) -> Tensor:
        pairs = ((slot, value) for slot, values in enumerate(self.values(self.domain)) for value in values)
        column = {pair: number for number, pair in enumerate(pairs)}
        targets = np.zeros((len(batch), len(column)), dtype=np.float32)
        for exchange, example in enumerate(batch):
            labels = [*([example.informs.get(slot)] for slot in self.slots), example.requests, example.intents]
            given = ((slot, value or "") for slot, values in enumerate(labels) for value in values)
            targets[exchange, [column[pair] for pair in given if pair in column]] = 1
        logits = self([(example.text, self.act_texts(example.acts)) for example in batch], self.domain)
        loss = F.binary_cross_entropy_with_logits(logits, torch.from_numpy(targets).to(self.device), reduction="sum")
        return loss / len(batch)

    @torch.no_grad()
    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        """Scores are averaged over an n-best list. Per slot, the best value above 0.5 overwrites the goal."""
        values = self.values(domain)
        exchanges, owners, weights = [], [], []
        for number, (context, utterance) in enumerate(zip(contexts, utterances, strict=True)):
            acts = self.act_texts(context.acts)
            for hypothesis in utterance.hypotheses:
                exchanges.append((normalise(hypothesis.text), acts))
                owners.append(number)
                weights.append(hypothesis.probability)
        scores = np.zeros((len(contexts), sum(map(len, values))))
        if exchanges:
            found = map_distinct(
                lambda b: self(b, domain).float().sigmoid().cpu().numpy(), exchanges, _EXCHANGES_PER_BATCH
            )
            np.add.at(scores, owners, np.stack(found) * np.array(weights)[:, None])

        *informed, requested, intended = np.split(scores.clip(max=1), np.cumsum(list(map(len, values)))[:-1], 1)
        beliefs: list[dict[str, dict[str, float]]] = [{} for _ in contexts]
        for slot, of_slot, probabilities in zip(self.slots, values, informed, strict=False):
            best = probabilities.argmax(1)
            for number in (
                np.flatnonzero(probabilities.max(1) > THRESHOLD).tolist() if slot in domain.ontology.informable else ()
            ):
                beliefs[number][slot] = {of_slot[best[number]]: float(probabilities[number, best[number]])}
        return [
            Reading(
                belief,
                dict(zip(self.requestable, asked, strict=True)),
                dict(zip(self.intents, did, strict=True)),
                {slot: domain.ontology[slot].wish_for(goal) for slot in belief for goal in belief[slot]},
            )
            for belief, asked, did in zip(beliefs, requested.tolist(), intended.tolist(), strict=True)
        ]
