"""Eric and Manning (2017), "A Copy-Augmented Sequence-to-Sequence Architecture Gives Good Performance on
Task-Oriented Dialogue".

One encoder-decoder reads the dialogue so far. It reaches the database by saying `api_call` with its constraints,
after which the matching rows join its input.
"""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import Any

import torch
from msgspec.structs import replace
from torch import Tensor

from dialogue_pipeline.assistant.contexts import read_memory
from dialogue_pipeline.assistant.keywords import KeywordTracker
from dialogue_pipeline.core import DONTCARE, Context, Dialogue, Domain, Reading, Say, Utterance, plain_wishes
from dialogue_pipeline.language.delex import lexicalise
from dialogue_pipeline.language.normalise import finish
from dialogue_pipeline.language.slot_tokens import splitter
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.voices import voice_symbols, voices_of
from dialogue_pipeline.models.layers.batching import map_distinct
from dialogue_pipeline.models.layers.tokenizer import UNKNOWN, Tokenizer
from dialogue_pipeline.models.systems.copynet.network import CopyLayers, Target
from dialogue_pipeline.models.systems.end_to_end import EndToEndSystem, Response

_USER, _SYSTEM, _CALL, _RESULTS, _ENTITY = _MARKS = "[user]", "[system]", "[api_call]", "[results]", "[entity]"
_LONGEST_REPLY = 50
_LONGEST_HISTORY = 700
_TURNS_PER_BATCH = 64

Entity = tuple[str, str]


class CopyNetwork(EndToEndSystem):
    """Each entity is one token, which carries its slot as its type. It trains on `EndToEndDataModule`.

    The network has no state to show. For the reply check alone, keyword rules track one beside it.

    Args:
        size: Size of embeddings and LSTM states.
        dropout: Applied to embeddings and before the output.
        rows: The most rows that one database call returns.
        vocabulary_size: The most pieces that the tokenizer may have, entities aside.
        learning_rate: For Adam.
        learning_rate_decay: Multiplies the learning rate after each epoch.
    """

    roles = ("generator",)
    examples_per_loss = 16

    def __init__(
        self,
        size: int = 128,
        dropout: float = 0.15,
        rows: int = 12,
        vocabulary_size: int = 1000,
        learning_rate: float = 4e-3,
        learning_rate_decay: float = 0.8,
    ) -> None:
        super().__init__()
        self.save_hyperparameters()

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        domain, dialogues = data.corpus.domain, data.corpus.split("train")
        said = {text for d in dialogues for turn in d.turns for text in (turn.transcript, turn.system_text)}
        found = [word for text in said for word in splitter(domain)(text)]
        texts = (" ".join(_ENTITY if w.slot and w.value else w.text for w in splitter(domain)(text)) for text in said)
        return {
            "slots": domain.ontology.names,
            "voices": voices_of(dialogues),
            "entities": sorted({(word.slot, word.value) for word in found if word.slot and word.value}),
            "tokenizer": Tokenizer.train(texts, self.hparams["vocabulary_size"], _MARKS),
        }

    def build(self, assets: dict[str, Any]) -> None:
        self.slots, self.voices, self.tokenizer = assets["slots"], assets["voices"], Tokenizer(assets["tokenizer"])
        self.entities: list[Entity] = [(slot, value) for slot, value in assets["entities"]]
        self._voice_ids = {
            symbol: n for n, voice in enumerate(self.voices) for symbol in voice_symbols(voice, self.voices)
        }
        self._first_entity = len(self.tokenizer) + len(self.voices)
        sizes = self._first_entity + len(self.entities), len(self.slots), self.hparams["size"]
        self.network = CopyLayers(*sizes, self.hparams["dropout"])
        self._numbered: tuple[Domain | None, dict[Entity, int]] = None, {}

    def loss(self, batch: list[Dialogue]) -> Tensor:
        """A database call is made up wherever the logged system turns to the table with wishes that have changed."""
        histories, targets = [], []
        for dialogue in batch:
            history, called = self._opening(dialogue.voice), None
            goals: dict[str, str] = {}
            replies: list[Target] = []
            for turn in dialogue.turns:
                if goals != called and any(act.type in (Say.OFFER, Say.NO_MATCH) for act in turn.system_acts):
                    called, call = goals, self._call(goals, self.domain)
                    replies.append((len(history), call))
                    history += call + self._results(call, self.domain)
                reply = self._encode(turn.system_text, self.domain)
                replies += [(len(history), reply)] * (not turn.faulty)
                history += self._exchange(turn.system_text, turn.transcript, self.domain)
                goals = turn.goals
            replies = [target for target in replies if target[0] <= _LONGEST_HISTORY]
            if replies:
                histories.append(history[: replies[-1][0]])
                targets.append(replies)
        return self.network.loss(histories, targets, self._types(self.domain))

    @torch.no_grad()
    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        """The memory is the dialogue's tokens, with the calls that the network itself made and their results."""
        histories = [
            self._history(c, domain) + self._exchange(c.text, heard.best, domain)
            for c, heard in zip(contexts, utterances, strict=True)
        ]
        openings = self._decode(histories, domain, 1 + len(domain.ontology.searchable))
        for history, call in zip(histories, openings, strict=True):
            if call[:1] == [self.tokenizer.symbol(_CALL)]:
                history += call + self._results(call, domain)
        readings = KeywordTracker().track(contexts, utterances, domain)
        return [replace(r, memory=history[-_LONGEST_HISTORY:]) for r, history in zip(readings, histories, strict=True)]

    @torch.no_grad()
    def write(self, contexts: Sequence[Context], domain: Domain) -> list[Response]:
        replies = self._decode([self._history(context, domain) for context in contexts], domain, _LONGEST_REPLY)
        entities, written = list(self._ids(domain)), []
        for context, reply in zip(contexts, replies, strict=True):
            parts, values = [], {}
            for is_entity, run in groupby(reply, lambda token: token >= self._first_entity):
                tokens = list(run)
                parts.append(self.tokenizer.decode_words([t for t in tokens if t < len(self.tokenizer)], _MARKS))
                for token in tokens if is_entity else ():
                    parts.append(key := f"[{token}]")
                    values[key] = domain.spelled(*entities[token - self._first_entity])
            written.append(Response(lexicalise(finish(" ".join(parts)), values), context.entity))
        return written

    def _ids(self, domain: Domain) -> dict[Entity, int]:
        """The tokens of the entities: first those that training saw, then the rest of this domain's."""
        if self._numbered[0] is not domain:
            known = domain.ontology.informable
            listed = ((s, value) for s in self.slots for value in (*known.get(s, ()), *domain.database.distinct(s)))
            entities = dict.fromkeys((*self.entities, *listed))
            self._numbered = domain, {entity: n for n, entity in enumerate(entities, self._first_entity)}
        return self._numbered[1]

    def _types(self, domain: Domain) -> Tensor:
        types = [0] * self._first_entity + [1 + self.slots.index(slot) for slot, _ in self._ids(domain)]
        return torch.tensor(types, device=self.device)

    def _encode(self, text: str, domain: Domain) -> list[int]:
        ids, tokens = self._ids(domain), []
        for _, said, slot, value in splitter(domain)(text):
            tokens += [ids.get((slot, value), UNKNOWN)] if slot and value else self.tokenizer.pieces_of(said)
        return tokens

    def _opening(self, voice: str | None) -> list[int]:
        voices = [len(self.tokenizer) + self._voice_ids[symbol] for symbol in voice_symbols(voice, self.voices)]
        return [*voices, self.tokenizer.symbol(_SYSTEM)]

    def _exchange(self, system: str, user: str, domain: Domain) -> list[int]:
        user_mark, system_mark = map(self.tokenizer.symbol, (_USER, _SYSTEM))
        return [*self._encode(system, domain), user_mark, *self._encode(user, domain), system_mark]

    def _history(self, context: Context, domain: Domain) -> list[int]:
        limit = self._first_entity + len(self._ids(domain))
        return [t for t in read_memory(context, list[int], []) if 0 < t < limit] or self._opening(context.voice)

    def _call(self, goals: dict[str, str], domain: Domain) -> list[int]:
        wishes = ((slot, goals[slot]) for slot in domain.ontology.searchable if goals.get(slot, DONTCARE) != DONTCARE)
        return [self.tokenizer.symbol(_CALL), *(self._ids(domain).get(wish, UNKNOWN) for wish in wishes)]

    def _results(self, call: list[int], domain: Domain) -> list[int]:
        ids, database = self._ids(domain), domain.database
        entities = list(ids)
        goals = dict(entities[token - self._first_entity] for token in call if token >= self._first_entity)
        rows = map(database.get, islice(database.search(plain_wishes(goals)), self.hparams["rows"]))
        slots = [domain.ontology[slot] for slot in self.slots]
        cells = [
            ids[s.name, value] for row in rows for s in slots if s.name in row for value in s.values_of(row[s.name])
        ]
        return [self.tokenizer.symbol(_RESULTS), *cells, self.tokenizer.symbol(_SYSTEM)]

    def _decode(self, histories: list[list[int]], domain: Domain, limit: int) -> list[list[int]]:
        types, by_length = self._types(domain), [(len(h), tuple(h[-_LONGEST_HISTORY:])) for h in histories]
        return map_distinct(lambda b: self.network.write([h for _, h in b], types, limit), by_length, _TURNS_PER_BATCH)
