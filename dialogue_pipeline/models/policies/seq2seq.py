"""The sequence-to-sequence policy of Pang (2019), section 3.4.

One encoder reads the context as symbols. One attention decoder gives the act types; a second, which attends to
those too, gives the slots that they carry. Values then come from the database and the state.

Shapes: B contexts, V symbols of a type with a slot.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from dialogue_pipeline.assistant.fill import fill
from dialogue_pipeline.assistant.moves import Situation
from dialogue_pipeline.assistant.replay import Trace, learnable, replay
from dialogue_pipeline.core import Act, Context, Decision, Domain
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.roles import PolicyStage
from dialogue_pipeline.models.base.voices import voice_symbols, voices_of
from dialogue_pipeline.models.layers.attention import masked
from dialogue_pipeline.models.layers.batching import map_distinct
from dialogue_pipeline.models.layers.seq2seq import Adjustment, Decoder, Encoder, Memory, glorot_normal, pad
from dialogue_pipeline.models.layers.tokenizer import END, PAD
from dialogue_pipeline.models.layers.vocabulary import Vocabulary
from dialogue_pipeline.models.policies.features import situation_symbols

_LONGEST = 12
_CONTEXTS_PER_BATCH = 512


class Seq2SeqPolicy(PolicyStage):
    """Imitates the logged system's acts. The defaults are Pang's.

    Args:
        size: Size of embeddings and LSTM states.
        layers: Layers of each LSTM.
        dropout: Applied to embeddings, between layers and before the output.
        voice: Tell the policy which logged system it imitates.
        learning_rate: For Adam, when the policy is fitted alone.
        learning_rate_decay: Multiplies the learning rate after each epoch.
    """

    def __init__(
        self,
        size: int = 300,
        layers: int = 2,
        dropout: float = 0.5,
        voice: bool = True,
        learning_rate: float = 5e-4,
        learning_rate_decay: float = 1.0,
    ) -> None:
        super().__init__()
        self.save_hyperparameters()

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        corpus = data.corpus
        traces = learnable(replay(corpus.split("train"), corpus.domain))
        self.voices = voices_of(corpus.split("train")) if self.hparams["voice"] else []
        acts = {act for trace in traces for act in trace.turn.system_acts}
        return {
            "voices": self.voices,
            "inputs": sorted({symbol for trace in traces for symbol in self._symbols(trace.before, corpus.domain)}),
            "types": sorted({act.type for act in acts}),
            "slots": sorted({_slot_symbol(act) for act in acts if act.slot}),
        }

    def build(self, assets: dict[str, Any]) -> None:
        self.voices = assets["voices"]
        self.inputs, self.types, self.slots = (Vocabulary(assets[name]) for name in ("inputs", "types", "slots"))
        shape = self.hparams["size"], self.hparams["layers"], self.hparams["dropout"]
        self.encoder = Encoder(len(self.inputs), *shape)
        self.type_decoder = Decoder(len(self.types), *shape)
        self.slot_decoder = Decoder(len(self.slots), *shape)
        glorot_normal(self)
        # Which type each slot symbol needs. Every list of types closes with END, which is always allowed.
        needs = [-1] * END + [END] + [self.types.ids[symbol.partition(" ")[0]] for symbol in assets["slots"]]
        self.type_of_slot: Tensor
        self.register_buffer("type_of_slot", torch.tensor(needs), persistent=False)

    def loss(self, batch: list[Trace]) -> Tensor:
        memory = self.encoder([self.inputs.encode(self._symbols(trace.before, self.domain)) for trace in batch])
        logged = [trace.turn.system_acts for trace in batch]
        types = [self.types.encode(sorted({act.type for act in acts})) for acts in logged]
        slots = [self.slots.encode(sorted({_slot_symbol(act) for act in acts if act.slot})) for acts in logged]
        with_types, allowed = self._given(types, memory)
        return (self.type_decoder.loss(memory, types) + self.slot_decoder.loss(with_types, slots, allowed)).mean()

    @torch.no_grad()
    def decide(self, contexts: Sequence[Context], domain: Domain) -> list[Decision]:
        inputs = [self.inputs.encode(self._symbols(context, domain)) for context in contexts]
        plans = map_distinct(self._plan, inputs, _CONTEXTS_PER_BATCH)
        return [fill(plan, c, domain, domain.query(c.state)) for plan, c in zip(plans, contexts, strict=True)]

    def _symbols(self, context: Context, domain: Domain) -> list[str]:
        return [*voice_symbols(context.voice, self.voices), *situation_symbols(Situation(context, domain))]

    def _given(self, types: Sequence[Sequence[int]], memory: Memory) -> tuple[Memory, Adjustment]:
        """What the second decoder sees, and a mask that keeps it to slots of the chosen types."""
        tokens = pad([[*chosen, END] for chosen in types], self.device)
        real = tokens != PAD
        embedded = self.type_decoder.embedding(tokens) * real[..., None]
        states, summary = torch.cat([memory.states, embedded], 1), memory.summary + embedded.sum(1)
        allowed = (tokens[:, :, None] == self.type_of_slot).any(1, keepdim=True)  # [B, 1, V]
        return Memory(states, torch.cat([memory.real, real], 1), summary), lambda logits, *_: masked(logits, allowed)

    def _plan(self, inputs: list[tuple[int, ...]]) -> list[list[Act]]:
        memory = self.encoder(inputs)
        types = self.type_decoder.greedy(memory, _LONGEST)
        with_types, allowed = self._given(types, memory)
        plans = []
        for chosen, slots in zip(types, self.slot_decoder.greedy(with_types, _LONGEST, allowed), strict=True):
            acts = [Act(kind, slot) for kind, slot in (symbol.split(" ", 1) for symbol in self.slots.decode(slots))]
            bare = [Act(kind) for kind in self.types.decode(chosen) if all(act.type != kind for act in acts)]
            plans.append(acts + bare)
        return plans


def _slot_symbol(act: Act) -> str:
    return f"{act.type} {act.slot}"
