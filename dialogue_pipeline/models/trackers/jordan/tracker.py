"""The belief trackers of Wen et al. (2017), "A Network-based End-to-End Trainable Task-oriented Dialogue System".

Each informable slot has a Jordan-type recurrent network, and each requestable slot a binary one without recurrence.

Shapes: K trackers, T turns, V values of a slot, M mentions, H hidden size.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.assistant.keywords import cued_intents
from dialogue_pipeline.core import DONTCARE, Context, Domain, Reading, Utterance
from dialogue_pipeline.language.slot_tokens import all_tokens, splitter
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.memo import Memoising
from dialogue_pipeline.models.base.roles import TrackerStage
from dialogue_pipeline.models.layers.convolution import initialise_uniform
from dialogue_pipeline.models.layers.tokenizer import Tokenizer
from dialogue_pipeline.models.trackers.data import HeardDialogue
from dialogue_pipeline.models.trackers.jordan.features import CNNFeatures, NGramFeatures, ngrams

_LEAST_BELIEF = 1e-4
_GAIN = 4.0  # rescales two layers, whose weights would otherwise need thousands of steps to grow


class JordanTracker(TrackerStage, Memoising):
    """Reads the user's best hypothesis and the system's previous sentence. It trains on `DialogueDataModule`.

    Wen's trackers know nothing of the user's acts, so a goodbye and the like are read from cue words.

    Args:
        features: "cnn" or "ngram".
        size: Size of embeddings and hidden layers.
        dropout: The share of words, or of n-gram features, that training drops.
        vocabulary_size: The most pieces that the tokenizer may have.
        learning_rate: For Adam.
        learning_rate_decay: Multiplies the learning rate after each epoch.
    """

    monitor = ("val/loss", "min")

    def __init__(
        self,
        features: Literal["cnn", "ngram"] = "cnn",
        size: int = 50,
        dropout: float = 0.1,
        vocabulary_size: int = 1500,
        learning_rate: float = 5e-3,
        learning_rate_decay: float = 0.85,
    ) -> None:
        super().__init__()
        self.save_hyperparameters()

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        ontology, split = data.corpus.domain.ontology, splitter(data.corpus.domain)
        turns = [turn for dialogue in data.corpus.split("train") for turn in dialogue.turns]
        sides = [split(turn.transcript) for turn in turns], [split(turn.system_text) for turn in turns]
        assets: dict[str, Any] = {"slots": list(ontology.informable), "requestable": list(ontology.requestable)}
        if self.hparams["features"] == "cnn":
            texts = (" ".join(word.token for word in sentence) for side in sides for sentence in side)
            return assets | {"tokenizer": Tokenizer.train(texts, self.hparams["vocabulary_size"], all_tokens(ontology))}
        uses = (Counter(text for sentence in side for text, _ in ngrams(sentence)) for side in sides)
        return assets | {"ngrams": [[text for text, count in of.most_common(4000) if count > 2] for of in uses]}

    def build(self, assets: dict[str, Any]) -> None:
        self.slots, self.requestable = assets["slots"], assets["requestable"]
        count, size, dropout = len(self.slots) + len(self.requestable), self.hparams["size"], self.hparams["dropout"]
        sides: list[CNNFeatures | NGramFeatures]
        if "ngrams" in assets:
            sides = [NGramFeatures(count, known, size, dropout) for known in assets["ngrams"]]
        else:
            sides = [CNNFeatures(count, Tokenizer(assets["tokenizer"]), size, dropout) for _ in range(2)]
        self.extractors = nn.ModuleList(sides)  # of the user's sentence, and of the system's
        # W_s, in the parts that meet the sentence vectors, the slot's and the value's positions, and the beliefs.
        self.from_sentence = nn.Parameter(torch.empty(2, count, size, size))
        self.from_slot = nn.Parameter(torch.empty(2, count, sides[0].local_size, size))
        self.from_value = nn.Parameter(torch.empty(2, len(self.slots), sides[0].local_size, size))
        self.from_beliefs = nn.Parameter(torch.empty(len(self.slots), 2, size))
        self.bias, self.output = nn.Parameter(torch.empty(count, 1, size)), nn.Parameter(torch.empty(count, size))
        self.output_bias = nn.Parameter(torch.empty(count))
        initialise_uniform(self, 0.15)

    def _values(self, domain: Domain) -> list[dict[str, int]]:
        if self.memo.get("domain") is not domain:
            listed = ((*domain.ontology.informable.get(slot, ()), DONTCARE) for slot in self.slots)
            self.memo.update(domain=domain, values=[{value: n for n, value in enumerate(of)} for of in listed])
        return self.memo["values"]

    def _read(self, said: Sequence[tuple[str, str]], domain: Domain) -> tuple[list[Tensor], Tensor]:
        """For each turn's two sentences: per slot, [T, V, H] inputs to its hidden layer; and the request logits."""
        split, values, names = splitter(domain), self._values(domain), [*self.slots, *self.requestable]
        shared: Any = self.bias
        own = [self.bias.new_zeros(len(said), len(of_slot), self.bias.shape[2]) for of_slot in values]
        for side, extractor in enumerate(self.extractors):
            sentences = [split(pair[side]) for pair in said]
            mentions = [
                (t, n, word) for t, of in enumerate(sentences) for n, word in enumerate(of) if word.slot or word.value
            ]
            of_slots = [
                (k, t, n) for t, n, w in mentions for k, slot in enumerate(names) if w.slot == slot and not w.value
            ]
            of_values = [
                [
                    (k, t, n, values[k][w.value])
                    for t, n, w in mentions
                    if w.slot in (slot, None) and w.value in values[k]
                ]
                for k, slot in enumerate(self.slots)
            ]
            pooled, local = extractor(sentences, [*of_slots, *(place[:3] for of in of_values for place in of)])
            at_slots, *at_values = local.split([len(of_slots), *map(len, of_values)])
            rows = self._long([k * len(said) + t for k, t, _ in of_slots])
            summed = local.new_zeros(len(names) * len(said), local.shape[1]).index_add(0, rows, at_slots)
            shared = (
                shared
                + pooled @ self.from_sentence[side]
                + summed.unflatten(0, (len(names), -1)) @ self.from_slot[side]
            )
            for k, (places, features) in enumerate(zip(of_values, at_values, strict=True)):
                where = self._long([t for _, t, _, _ in places]), self._long([value for *_, value in places])
                own[k] = own[k].index_put(
                    where, (features @ self.from_value[side, k]).to(own[k].dtype), accumulate=True
                )
        requests = (shared.sigmoid() * self.output[:, None]).sum(2).T + self.output_bias
        return [of_slot + shared[k, :, None] for k, of_slot in enumerate(own)], requests[:, len(self.slots) :]

    def _step(self, slot: int, inputs: Tensor, beliefs: Tensor) -> Tensor:
        """[T, V + 1] log beliefs, from those before the turn. The last is "not mentioned", whose logit is fixed."""
        recurrent = torch.stack([beliefs[:, :-1], beliefs[:, -1:].expand(-1, inputs.shape[1])], 2)
        hidden = (inputs + _GAIN * recurrent @ self.from_beliefs[slot]).sigmoid()
        return (
            F.pad(_GAIN * (hidden - 0.5) @ self.output[slot] + self.output_bias[slot] - 4, (0, 1))
            .float()
            .log_softmax(1)
        )

    def loss(self, batch: list[HeardDialogue]) -> Tensor:
        batch = sorted(batch, key=lambda heard: -len(heard.dialogue.turns))
        heard = [list(zip(h.dialogue.turns, h.utterances, strict=True)) for h in batch]
        steps = [[of[position] for of in heard if position < len(of)] for position in range(len(heard[0]))]
        turns = [turn for step in steps for turn, _ in step]
        inputs, requests = self._read(
            [(said.best, turn.system_text) for step in steps for turn, said in step], self.domain
        )
        asked = requests.new_tensor([[slot in turn.requests for slot in self.requestable] for turn in turns])
        loss = F.binary_cross_entropy_with_logits(requests, asked, reduction="sum")
        for k, (slot, values) in enumerate(zip(self.slots, self._values(self.domain), strict=True)):
            logs = [F.pad(requests.new_full((len(batch), len(values)), -torch.inf), (0, 1))]
            for of_step in inputs[k].split(list(map(len, steps))):
                logs.append(self._step(k, of_step, logs[-1][: len(of_step)].exp()))
            targets = self._long([values.get(turn.goals.get(slot, ""), len(values)) for turn in turns])
            loss = loss + F.nll_loss(torch.cat(logs[1:]), targets, reduction="sum")
        return loss / len(turns)

    @torch.no_grad()
    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        texts = [utterance.best for utterance in utterances]
        inputs, requests = self._read([(text, c.text) for text, c in zip(texts, contexts, strict=True)], domain)
        beliefs: list[dict[str, dict[str, float]]] = [{} for _ in contexts]
        for k, (slot, values) in enumerate(zip(self.slots, self._values(domain), strict=True)):
            before = torch.zeros(len(contexts), len(values) + 1)
            for row, context in zip(before.numpy(), contexts, strict=True):
                for value, p in context.state.beliefs.get(slot, {}).items():
                    row[values.get(value, -1)] = p
                row[-1] = max(0, 1 - row[:-1].sum())
            top = self._step(k, inputs[k], before.to(self.device))[:, :-1].exp().topk(min(len(values), 8))
            names = list(values)
            for belief, ps, columns in zip(beliefs, top.values.tolist(), top.indices.tolist(), strict=True):
                if slot in domain.ontology.informable:
                    belief[slot] = {names[c]: p for p, c in zip(ps, columns, strict=True) if p > _LEAST_BELIEF}
        return [
            Reading(belief, dict(zip(self.requestable, asked, strict=True)), dict.fromkeys(cued_intents(text), 1.0))
            for belief, asked, text in zip(beliefs, requests.float().sigmoid().tolist(), texts, strict=True)
        ]

    def _long(self, numbers: list[int]) -> Tensor:
        return torch.tensor(numbers, dtype=torch.long, device=self.device)
