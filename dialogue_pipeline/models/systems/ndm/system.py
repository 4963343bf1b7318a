"""Wen et al. (2017), "A Network-based End-to-End Trainable Task-oriented Dialogue System"."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

import torch
from msgspec.structs import replace
from torch import Tensor

from dialogue_pipeline.assistant.contexts import read_memory
from dialogue_pipeline.assistant.fill import choose_entity
from dialogue_pipeline.assistant.replay import Trace
from dialogue_pipeline.core import DONTCARE, Context, Domain, Reading, Tracker, Utterance
from dialogue_pipeline.language.cues import MAX_CHARACTERS
from dialogue_pipeline.language.delex import lexicalise
from dialogue_pipeline.language.normalise import finish
from dialogue_pipeline.language.slot_tokens import ANY_VALUE, all_tokens, slot_token, splitter, value_token
from dialogue_pipeline.models.base.composite import Composite, stage_for
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.layers.batching import map_distinct
from dialogue_pipeline.models.layers.beam import Finished
from dialogue_pipeline.models.layers.convolution import initialise_uniform
from dialogue_pipeline.models.layers.tokenizer import Tokenizer
from dialogue_pipeline.models.metrics.bleu import WenBleu
from dialogue_pipeline.models.metrics.ratios import Ratios
from dialogue_pipeline.models.metrics.responses import ResponseScores
from dialogue_pipeline.models.metrics.tracking import TrackingScores
from dialogue_pipeline.models.systems.end_to_end import EndToEndSystem, Response
from dialogue_pipeline.models.systems.ndm.network import MATCH_BINS, LanguageModel, NDMNetwork, TurnInput

_REMEMBERED_TURNS = 8
_USUAL_LENGTH = 15
_TURNS_PER_BATCH = 256


class NDM(Composite, EndToEndSystem):
    """Freezes a trained tracker. The rest trains on labelled beliefs, and runs on the tracker's.

    Args:
        tracker: As in `PipelineSystem`.
        state: What the policy network sees beside the user's message: "beliefs"; "goals", without the request
            trackers; and for the two baselines "nothing", or earlier "turns". The baselines use the tracker only to
            fill in values.
        encoder: The intent network.
        attention: Attend to the slots' beliefs while generating.
        weighted: Rank the beam by length-normalised likelihood, less the language model's, plus Wen's reward.
        language_weight: The weight of the language model in that ranking.
        reward_weight: The weight of the reward.
        beam: The beam's width.
        word_bonus: Per token, in the search alone. Ranking is by the mean per token, so long sentences must last.
        size: Size of embeddings and hidden layers.
        dropout: Applied to embeddings, the intent, and before the output.
        vocabulary_size: The most pieces that the tokenizer may have.
        learning_rate: For Adam.
        learning_rate_decay: Multiplies the learning rate after each epoch.
        trust: Let the tracker's checkpoint import classes from outside this package.
    """

    parts = ("tracker",)

    def __init__(
        self,
        tracker: Tracker | str | Path | dict[str, Any],
        state: Literal["beliefs", "goals", "nothing", "turns"] = "beliefs",
        encoder: Literal["lstm", "cnn"] = "lstm",
        attention: bool = True,
        weighted: bool = True,
        language_weight: float = 0.1,
        reward_weight: float = 1.5,
        beam: int = 10,
        word_bonus: float = 0.8,
        size: int = 50,
        dropout: float = 0.2,
        vocabulary_size: int = 1200,
        learning_rate: float = 1e-2,
        learning_rate_decay: float = 0.9,
        trust: bool = False,
    ) -> None:
        super().__init__()
        self.save_hyperparameters(ignore=["tracker", "trust"])
        self.tracker: Tracker = stage_for("tracker", tracker, trust)

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        ontology, split = data.corpus.domain.ontology, splitter(data.corpus.domain)
        said = (text for d in data.corpus.split("train") for t in d.turns for text in (t.transcript, t.system_text))
        texts, state = (" ".join(word.token for word in split(text)) for text in said), self.hparams["state"]
        uses = Counter(
            (f"{before.token} {word.token}", word.text)
            for d in data.corpus.split("train")
            for turn in d.turns
            for before, word in pairwise(split(turn.system_text))
            if word.slot and not word.value
        )
        return {
            "slot_words": dict(pair for pair, _ in reversed(uses.most_common())),
            "goals": ontology.searchable if state in ("beliefs", "goals") else [],
            "requests": list(ontology.requestable) if state == "beliefs" else [],
            "tokens": all_tokens(ontology),
            "tokenizer": Tokenizer.train(texts, self.hparams["vocabulary_size"], all_tokens(ontology)),
        }

    def build(self, assets: dict[str, Any]) -> None:
        self.goals, self.requests, self.tokens = assets["goals"], assets["requests"], set(assets["tokens"])
        self.slot_words = assets["slot_words"]
        self.tokenizer, given = Tokenizer(assets["tokenizer"]), self.hparams
        kinds = given["encoder"] == "cnn", given["state"] == "turns", given["attention"]
        slots = len(self.goals) + len(self.requests)
        self.network = NDMNetwork(len(self.tokenizer), slots, given["size"], given["dropout"], *kinds)
        self.language_model = LanguageModel(len(self.tokenizer), given["size"]) if given["weighted"] else None
        for module in filter(None, (self.network, self.language_model)):
            initialise_uniform(module, 0.3)
        if self.network.convolutions:  # three wide layers of such weights would start saturated, and never learn
            initialise_uniform(self.network.convolutions.layers, given["size"] ** -0.5)

    def loss(self, batch: list[Trace]) -> Tensor:
        said = ([turn.transcript for turn in trace.dialogue.turns[: trace.position]] for trace in batch)
        turn_inputs = [
            self._turn_input(trace.before, texts, self.domain) for trace, texts in zip(batch, said, strict=True)
        ]
        targets = [self._encode(trace.turn.system_text, self.domain) for trace in batch]
        loss = self.network.loss(turn_inputs, targets)
        return (loss + (self.language_model(targets).sum() if self.language_model else 0)) / len(batch)

    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        """The memory holds the tracker's own, and what the user has said."""
        memories = [_memory(context) for context in contexts]
        inner = [replace(context, memory=own) for context, (own, _) in zip(contexts, memories, strict=True)]
        readings = []
        for reading, (_, said), heard in zip(
            self.tracker.track(inner, utterances, domain), memories, utterances, strict=True
        ):
            said = [*said, heard.best[:MAX_CHARACTERS]]
            readings.append(replace(reading, memory=[reading.memory, said[-self._depth :]]))
        return readings

    @torch.no_grad()
    def write(self, contexts: Sequence[Context], domain: Domain) -> list[Response]:
        turn_inputs = [
            self._turn_input(c, _memory(c)[1], domain)._replace(bonuses=self._bonuses(c, domain)) for c in contexts
        ]
        written = []
        for context, ranked in zip(contexts, map_distinct(self._search, turn_inputs, _TURNS_PER_BATCH), strict=True):
            candidates = tuple(self.tokenizer.decode_words(h.tokens, self.tokens) for h in ranked[:5])
            entity = _pointer(context, domain)
            said = candidates[0].split()  # a slot is named as it most often was after the same word
            worded = [*said[:1], *(self.slot_words.get(f"{a} {b}", b) for a, b in pairwise(said))]
            written.append(Response(_filled(" ".join(worded), context, entity, domain), entity, candidates))
        return written

    def metrics(self, domain: Domain) -> list[Ratios]:
        """On a corpus of wizards' replies, BLEU is counted in Wen's way. The baselines have no task figures."""
        wizards = self.data.corpus.split(self.data.split)[0].turns[-1].unanswered
        own: list[Ratios] = (
            [TrackingScores(domain), *super().metrics(domain)] if self.goals else [ResponseScores(domain)]
        )
        return [*own, WenBleu(domain)] if wizards else own

    @property
    def _depth(self) -> int:
        return _REMEMBERED_TURNS if self.hparams["state"] == "turns" else 1

    def _encode(self, text: str, domain: Domain) -> tuple[int, ...]:
        return tuple(self.tokenizer.encode_words(word.token for word in splitter(domain)(text)))

    def _turn_input(self, context: Context, said: Sequence[str], domain: Domain) -> TurnInput:
        state, beliefs = context.state, []
        for slot in self.goals:
            belief = state.beliefs.get(slot, {})
            total, indifferent = sum(belief.values()), belief.get(DONTCARE, 0.0)
            beliefs.append((round(total - indifferent, 1), round(indifferent, 1), round(1.0 - total, 1)))
        for slot in self.requests:
            asked = round(state.request_beliefs.get(slot, 0.0), 1)
            beliefs.append((asked, 0.0, 1.0 - asked))
        messages = tuple(self._encode(text, domain) for text in said[-self._depth :] or [""])
        return TurnInput(messages, tuple(beliefs), bisect_left(MATCH_BINS, len(domain.matches(state))) * bool(beliefs))

    def _search(self, turn_inputs: list[TurnInput]) -> list[list[Finished]]:
        """Ranked by log p(m|u)/J; in weighted decoding, less λ·log p(m)/J and plus the reward."""
        beams = self.network.search(turn_inputs, self.hparams["beam"], self.hparams["word_bonus"])
        found = list({tuple(hypothesis.tokens) for beam in beams for hypothesis in beam})
        model, weight = self.language_model, self.hparams["language_weight"] * self.hparams["weighted"]
        surprises = map_distinct(lambda b: model(b).tolist(), found, _TURNS_PER_BATCH) if model else [0.0] * len(found)
        surprise = dict(zip(found, surprises, strict=True))

        def score(turn_input: TurnInput, hypothesis: Finished) -> float:
            tokens, log_probability = hypothesis
            reward = sum(bonus for token, bonus in turn_input.bonuses if token in tokens) / _USUAL_LENGTH
            return (log_probability + weight * surprise[tuple(tokens)]) / (len(tokens) + 1) + reward

        return [
            sorted(beam, key=partial(score, turn_input), reverse=True)
            for turn_input, beam in zip(turn_inputs, beams, strict=True)
        ]

    def _bonuses(self, context: Context, domain: Domain) -> tuple[tuple[int, float], ...]:
        """Wen's reward, on the scale of a whole sentence. Beyond his, an answer is rewarded for naming its row."""
        state, weight = context.state, self.hparams["reward_weight"] * self.hparams["weighted"] * _USUAL_LENGTH
        rewards = {value_token(s): -0.5 if state.goals.get(s, DONTCARE) == DONTCARE else 0.05 for s in self.goals}
        for slot in (slot for slot in self.requests if slot in state.requests):
            rewards |= {value_token(slot): 0.2, slot_token(slot): 0.2, value_token(domain.ontology.name_slot): 0.2}
        return tuple((self.tokenizer.symbol(token), weight * reward) for token, reward in rewards.items() if weight)


def _memory(context: Context) -> tuple[Any, list[str]]:
    return read_memory(context, tuple[Any, list[str]], (None, []))


def _pointer(context: Context, domain: Domain) -> str | None:
    """Wen's entity pointer stays only while its row matches."""
    entity, matches = choose_entity(context, domain, domain.query(context.state)), domain.matches(context.state)
    return entity if entity in matches else next(iter(matches), entity)


def _filled(template: str, context: Context, entity: str | None, domain: Domain) -> str:
    """Values come from the row or, where nothing matches, from the wishes. A token with no value stays as it is."""
    ontology, goals = domain.ontology, context.state.goals
    wishes = {slot: value for slot, value in goals.items() if value != DONTCARE}
    row = dict(domain.database.get(entity))
    values = row if value_token(ontology.name_slot) in template else row | wishes
    fillings = {value_token(slot): value for slot, value in (wishes | values).items()}
    fillings |= {slot_token(slot): ontology.label(slot) for slot in ontology.names} | {ANY_VALUE: "any"}
    return lexicalise(
        finish(" ".join("I" + w[1:] if w.partition("'")[0] == "i" else w for w in template.split())), fillings
    )
