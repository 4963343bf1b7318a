"""The pointer generator of Pang (2019), section 3.5.

An attention encoder-decoder turns acts into a sentence. Each keyword is one token, a placeholder for its slot, so
values that training never saw come out like any other.

Shapes: B sentences, T their length, V tokens, H hidden size.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.domain import DONTCARE, Context, Corpus, Domain
from dialogue_pipeline.nn.batching import map_distinct
from dialogue_pipeline.nn.seq2seq import Adjustment, Decoder, Encoder, glorot_normal, pad
from dialogue_pipeline.rules.replay import Trace, learnable, replay
from dialogue_pipeline.stages.roles import GeneratorStage
from dialogue_pipeline.stages.voices import survey_voices, voice_symbols
from dialogue_pipeline.text.delex import delexicalise, keywords, lexicalise
from dialogue_pipeline.text.normalise import finish
from dialogue_pipeline.text.tokenizer import END, Tokenizer
from dialogue_pipeline.text.vocabulary import Vocabulary

Source = tuple[tuple[int, ...], tuple[int, ...]]  # the encoder's input, and the keyword list L

_LONGEST = 80
_SOURCES_PER_BATCH = 256


class PointerGenerator(GeneratorStage):
    """Imitates the logged system's wording. The defaults are Pang's.

    Args:
        size: Size of embeddings and LSTM states.
        layers: Layers of each LSTM.
        dropout: Applied to embeddings, between layers and before the output.
        gate: Scale down the words outside the keyword list (equations 3.22 to 3.24).
        voice: Tell the generator which logged system it imitates.
        vocabulary_size: The most pieces that the tokenizer may have.
        learning_rate: For Adam, when the generator is fitted alone.
        learning_rate_decay: Multiplies the learning rate after each epoch.
    """

    def __init__(
        self,
        size: int = 300,
        layers: int = 2,
        dropout: float = 0.5,
        gate: bool = True,
        voice: bool = True,
        vocabulary_size: int = 1000,
        learning_rate: float = 5e-4,
        learning_rate_decay: float = 1.0,
    ) -> None:
        super().__init__()
        self.save_hyperparameters()

    def survey(self, corpus: Corpus) -> dict[str, Any]:
        traces = learnable(replay(corpus.split("train"), corpus.domain))
        self.voices = survey_voices(corpus.split("train")) if self.hparams["voice"] else []
        placeholders = {key for trace in traces for key in keywords(trace.decided.acts)}
        return {
            "voices": self.voices,
            "inputs": sorted({symbol for trace in traces for symbol in self._symbols(trace.decided)}),
            "tokenizer": Tokenizer.train(map(_template, traces), self.hparams["vocabulary_size"], placeholders),
        }

    def build(self, assets: dict[str, Any]) -> None:
        self.voices = assets["voices"]
        self.inputs, self.tokenizer = Vocabulary(assets["inputs"]), Tokenizer(assets["tokenizer"])
        shape = self.hparams["size"], self.hparams["layers"], self.hparams["dropout"]
        self.encoder = Encoder(len(self.inputs), *shape)
        self.decoder = Decoder(len(self.tokenizer), *shape)
        self.gate = nn.Linear(len(self.tokenizer) + 2 * self.hparams["size"], 1) if self.hparams["gate"] else None
        glorot_normal(self)

    def loss(self, batch: list[Trace]) -> Tensor:
        """Most replies in a batch repeat another once their values are gone, so each is computed once."""
        counts = Counter((self._source(trace.decided), _template(trace)) for trace in batch)
        sources = [source for source, _ in counts]
        targets = [self.tokenizer.encode(template) for _, template in counts]
        losses = self.decoder.loss(self.encoder([inputs for inputs, _ in sources]), targets, self._pointer(sources))
        return (losses * torch.tensor(list(counts.values()), device=self.device)).sum() / len(batch)

    @torch.no_grad()
    def generate(self, contexts: Sequence[Context], domain: Domain) -> list[str]:
        templates = map_distinct(self._write, [self._source(context) for context in contexts], _SOURCES_PER_BATCH)
        return [lexicalise(text, keywords(context.acts)) for text, context in zip(templates, contexts, strict=True)]

    def _symbols(self, context: Context) -> list[str]:
        """The acts in a fixed order, since their logged order says nothing about the wording."""
        acts = sorted({(act.type, act.slot or "", act.value == DONTCARE) for act in context.acts})
        symbols = voice_symbols(context.voice, self.voices)
        for kind, slot, any_value in acts:
            symbols += [kind, *([f"{'any' if any_value else 'slot'} {slot}"] if slot else [])]
        return symbols

    def _source(self, context: Context) -> Source:
        listed = sorted(map(self.tokenizer.symbol, keywords(context.acts)))
        return self.inputs.encode(self._symbols(context)), tuple(listed)

    def _pointer(self, sources: Sequence[Source]) -> Adjustment | None:
        """Scaling probabilities by q_gen and renormalising (3.22, 3.24) adds log q_gen to their logits."""
        if (gate := self.gate) is None:
            return None
        listed = pad([[*tokens, END] for _, tokens in sources], self.device)
        scaled = torch.ones(len(sources), len(self.tokenizer), device=self.device).scatter(1, listed, 0.0)
        scaled[:, : END + 1] = 1  # padding and the end token are no keywords

        def adjust(logits: Tensor, hidden: Tensor, context: Tensor) -> Tensor:
            return logits + F.logsigmoid(gate(torch.cat([logits, hidden, context], -1))) * scaled[:, None]  # 3.23

        return adjust

    def _write(self, sources: list[Source]) -> list[str]:
        memory = self.encoder([inputs for inputs, _ in sources])
        written = self.decoder.greedy(memory, _LONGEST, self._pointer(sources))
        return [finish(self.tokenizer.decode(tokens)) for tokens in written]


def _template(trace: Trace) -> str:
    return delexicalise(trace.turn.system_text, keywords(trace.turn.system_acts))
