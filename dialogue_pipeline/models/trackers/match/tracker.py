"""The match tracker: a descendant of the tracker of Wen et al. (2017), in which all values share their weights.

It looks for values in what was heard, and judges each one by how well it matches, by the words around it, and by
what the system has just said. Its only memory is the beliefs themselves.
"""

import copy
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor

from dialogue_pipeline.assistant.readings import reading_of
from dialogue_pipeline.assistant.update import THRESHOLD
from dialogue_pipeline.core import Act, Context, Domain, InputError, Intent, Ontology, Reading, Utterance
from dialogue_pipeline.language.matcher import Matcher
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.roles import TrackerStage
from dialogue_pipeline.models.trackers.data import DialogueDataModule, HeardDialogue
from dialogue_pipeline.models.trackers.match.evidence import NO_WISH, WORDING, EvidenceGatherer
from dialogue_pipeline.models.trackers.match.examples import (
    ROLES,
    Inputs,
    Labels,
    Numbering,
    joined,
    to_example,
    to_inputs,
)
from dialogue_pipeline.models.trackers.match.lexicon import everyday_words, learned_words
from dialogue_pipeline.models.trackers.match.network import MatchNetwork

# A value beyond these cannot win again unless it is heard again, and would only slow each later turn.
_LEAST_BELIEF = 1e-4
_MOST_BELIEFS = 12


class MatchTracker(TrackerStage):
    """Tracks goals with calibrated probabilities, requests and the user's acts. It trains on `DialogueDataModule`.

    Args:
        size: Size of embeddings and hidden layers.
        dropout: The share of word symbols, and of the turn's hidden units, that training drops.
        near: Take spelling slips and parts of values too.
        learn_words: Learn from the training turns which other words stand for a value.
        averaging: Decay of the moving average of the weights. 0 turns it off.
        epsilon: For Adam. So large a one keeps rare symbols from learning as fast as common ones.
        learning_rate: For Adam.
        learning_rate_decay: Multiplies the learning rate after each epoch.
    """

    def __init__(
        self,
        size: int = 64,
        dropout: float = 0.25,
        near: bool = True,
        learn_words: bool = True,
        averaging: float = 0.99,
        epsilon: float = 3e-4,
        learning_rate: float = 1e-2,
        learning_rate_decay: float = 0.8,
    ) -> None:
        super().__init__()
        self.save_hyperparameters()
        self._examples: dict[tuple[str, str], tuple[Inputs, Labels]] = {}
        self._gatherers: dict[Domain, EvidenceGatherer] = {}

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        """Symbols that occur only once or twice get no embedding. The arrays made on the way are kept for training."""
        if not isinstance(data, DialogueDataModule):
            raise InputError("MatchTracker trains on whole dialogues. Use DialogueDataModule.")
        dialogues, ontology = data.corpus.split("train"), data.corpus.domain.ontology
        heard_dialogues, turns = data.examples(dialogues), [turn for dialogue in dialogues for turn in dialogue.turns]
        everyday, learned = everyday_words(turns), {}
        if self.hparams["learn_words"]:
            heard = [
                pair
                for h in heard_dialogues
                if not h.dialogue.simulated
                for pair in zip(h.dialogue.turns, h.utterances, strict=True)
            ]
            learned = learned_words(heard, ontology, everyday)
        self.slots, self.intents = ontology.names, sorted({intent for turn in turns for intent in turn.intents})
        self.assets = {"slots": self.slots, "intents": self.intents, "everyday": everyday, "learned": learned}

        ids: dict[str, int] = defaultdict(count().__next__)
        examples = [self._example(heard, ids.__getitem__) for heard in heard_dialogues]
        kept = np.bincount(np.concatenate([inputs.symbols for inputs, _ in examples])) > 2
        renumbered = (np.cumsum(kept) * kept).astype(np.int32)
        for inputs, _ in examples:
            inputs.symbols[:] = renumbered[inputs.symbols]
        return self.assets | {"symbols": [symbol for symbol, keep in zip(ids, kept, strict=True) if keep]}

    def build(self, assets: dict[str, Any]) -> None:
        self.slots, self.intents = assets["slots"], assets["intents"]
        self._ids = _Ids(zip(assets["symbols"], count(1)))
        wording = [False, *(symbol.startswith(WORDING) for symbol in self._ids)]
        sizes = wording, len(self.slots), len(self.intents), self.hparams["size"]
        self.network = MatchNetwork(*sizes, self.hparams["dropout"])
        self.average = copy.deepcopy(self.network).requires_grad_(False)

    def restore(self, *args: Any) -> None:
        self._examples, self._gatherers = {}, {}
        super().restore(*args)

    def on_train_batch_end(self, *_: Any, **__: Any) -> None:
        """Tracking uses a moving average of the weights, over the last tenth of the steps at most."""
        share = max(1 - self.hparams["averaging"], 10 / (9 + max(1, self.global_step)))
        for average, weight in zip(self.average.parameters(), self.network.parameters(), strict=True):
            average.lerp_(weight.detach(), share)

    def on_fit_end(self) -> None:
        self._examples = {}

    def loss(self, batch: list[HeardDialogue]) -> Tensor:
        inputs, labels = zip(*(self._example(heard, self._ids.__getitem__) for heard in batch), strict=True)
        return self.network.loss(joined(inputs), joined(labels))

    @torch.no_grad()
    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        if not contexts:
            return []
        gatherer = self._gatherer(domain)
        turns = [gatherer.gather(c.acts, said, c.state.beliefs) for c, said in zip(contexts, utterances, strict=True)]
        before = []
        for context, turn in zip(contexts, turns, strict=True):
            for slot, value in turn.values:
                belief = context.state.beliefs.get(slot, {})
                before.append(max(0.0, 1 - sum(belief.values())) if value == NO_WISH else belief.get(value, 0.0))
        encoded = self.average.encode(to_inputs(turns, self.slots, self._ids.__getitem__))
        beliefs = torch.tensor(before, device=encoded.candidates.device)
        after = iter(self.average.step(encoded.candidates, encoded.groups, encoded.requests.numel(), beliefs).tolist())
        best = encoded.roles.float().sigmoid().max(1)
        roles = zip(best.values.tolist(), best.indices.tolist(), strict=True)
        requests, intents = (logits.float().sigmoid().tolist() for logits in (encoded.requests, encoded.intents))

        readings = []
        for turn, asked, did in zip(turns, requests, intents, strict=True):
            found: dict[str, dict[str, float]] = {}
            acts = []
            for (slot, value), p, (sure, role) in zip(turn.values, after, roles, strict=False):
                of_slot = found.setdefault(slot, {})
                if p > _LEAST_BELIEF and value != NO_WISH:
                    of_slot[value] = p
                # No simulated user states a choice, so "at the weekend" is taken on the grammar's word.
                is_choice = turn.mentioned.get((slot, value)) == Intent.EITHER
                if is_choice or (sure > THRESHOLD and (slot, value) in turn.mentioned):
                    settled = turn.mentioned[slot, value] if ROLES[role] != Intent.DENY or sure <= THRESHOLD else None
                    acts.append(Act(settled or ROLES[role], slot, value))
            found = {slot: _likeliest(belief) for slot, belief in found.items()}
            readings.append(reading_of(found, _likely(self.slots, asked), _likely(self.intents, did), acts, domain))
        return readings

    def _example(self, heard: HeardDialogue, number: Numbering) -> tuple[Inputs, Labels]:
        dialogue, gatherer = heard.dialogue, self._gatherer(self.domain)
        key = dialogue.id, heard.input
        if key not in self._examples:
            self._examples[key] = to_example(dialogue, heard.utterances, gatherer, self.slots, self.intents, number)
        return self._examples[key]

    def _gatherer(self, domain: Domain) -> EvidenceGatherer:
        """The last two are kept: those of the training corpus and of the one that is scored."""
        if domain not in self._gatherers:
            assert self.assets is not None
            everyday = frozenset(self.assets["everyday"])
            learned = {word: [m for m in of if domain.knows(*m[:2])] for word, of in self.assets["learned"].items()}
            matcher = Matcher(_without_everyday_names(domain, everyday), everyday, learned, self.hparams["near"])
            latest = dict([*self._gatherers.items()][-1:])
            self._gatherers = latest | {domain: EvidenceGatherer(domain, matcher, everyday)}
        return self._gatherers[domain]


def _without_everyday_names(domain: Domain, everyday: frozenset[str]) -> Ontology:
    """A name that is an everyday word, and that no row has, is far more often just the word."""
    ontology, table = domain.ontology, domain.database
    doubtful = everyday - table.distinct(ontology.name_slot).keys() if table else frozenset()
    names = ontology[ontology.name_slot]
    kept = replace(names, values=tuple(name for name in names.values if name not in doubtful))
    return replace(ontology, slots=tuple(kept if slot is names else slot for slot in ontology.slots))


class _Ids(dict[str, int]):
    def __missing__(self, symbol: str) -> int:
        return 0


def _likeliest(belief: dict[str, float]) -> dict[str, float]:
    return belief if len(belief) <= _MOST_BELIEFS else dict(sorted(belief.items(), key=lambda b: -b[1])[:_MOST_BELIEFS])


def _likely(names: Sequence[str], probabilities: Sequence[float]) -> dict[str, float]:
    return {name: p for name, p in zip(names, probabilities, strict=True) if p > 0.01}
