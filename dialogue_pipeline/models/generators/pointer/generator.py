"""The pointer generator of Pang (2019), section 3.5.

An attention encoder-decoder turns acts into a sentence. Each keyword is one token, a placeholder for its slot, so
values that training never saw come out like any other.

Shapes: B sentences, T their length, V tokens, H hidden size.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dialogue_pipeline.assistant.check import needs_template, says_its_acts
from dialogue_pipeline.assistant.replay import Trace, learnable, replay
from dialogue_pipeline.core import Act, Context, Domain
from dialogue_pipeline.language.delex import UNSPOKEN, delexicalise, keywords, lexicalise
from dialogue_pipeline.language.normalise import finish
from dialogue_pipeline.language.replies import render
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.memo import Memoising
from dialogue_pipeline.models.base.roles import GeneratorStage
from dialogue_pipeline.models.base.voices import voice_symbols, voices_of
from dialogue_pipeline.models.generators.pointer.steering import Steering
from dialogue_pipeline.models.layers.batching import map_distinct
from dialogue_pipeline.models.layers.seq2seq import Adjustment, Decoder, Encoder, glorot_normal, pad
from dialogue_pipeline.models.layers.tokenizer import END, Tokenizer
from dialogue_pipeline.models.layers.vocabulary import Vocabulary

Prompt = tuple[tuple[int, ...], tuple[int, ...]]  # the encoder's input, and the keyword list L

_LONGEST = 80
_PROMPTS_PER_BATCH = 256


class PointerGenerator(GeneratorStage, Memoising):
    """Imitates the logged system's wording. The defaults are Pang's.

    Args:
        size: Size of embeddings and LSTM states.
        layers: Layers of each LSTM.
        dropout: Applied to embeddings, between layers and before the output.
        gate: Scale down the words outside the keyword list (equations 3.22 to 3.24).
        voice: Tell the generator which logged system it imitates.
        constrained: Write only wordings that training showed for the same acts, and that state each of their values
            and no other. Acts without such a wording get a template.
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
        constrained: bool = False,
        vocabulary_size: int = 1000,
        learning_rate: float = 5e-4,
        learning_rate_decay: float = 1.0,
    ) -> None:
        super().__init__()
        self.save_hyperparameters()

    def make_assets(self, data: CorpusDataModule) -> dict[str, Any]:
        corpus = data.corpus
        traces = learnable(replay(corpus.split("train"), corpus.domain))
        self.voices = voices_of(corpus.split("train")) if self.hparams["voice"] else []
        placeholders = {key for trace in traces for key in keywords(trace.decided.acts)}
        return {
            "voices": self.voices,
            "inputs": sorted({symbol for trace in traces for symbol in self._symbols(trace.decided)}),
            "wordings": _wordings(traces, corpus.domain) if self.hparams["constrained"] else None,
            "tokenizer": Tokenizer.train(map(_template, traces), self.hparams["vocabulary_size"], placeholders),
        }

    def build(self, assets: dict[str, Any]) -> None:
        self.voices, self.wordings = assets["voices"], assets["wordings"]
        self.inputs, self.tokenizer = Vocabulary(assets["inputs"]), Tokenizer(assets["tokenizer"])
        shape = self.hparams["size"], self.hparams["layers"], self.hparams["dropout"]
        self.encoder = Encoder(len(self.inputs), *shape)
        self.decoder = Decoder(len(self.tokenizer), *shape)
        self.gate = nn.Linear(len(self.tokenizer) + 2 * self.hparams["size"], 1) if self.hparams["gate"] else None
        glorot_normal(self)

    def loss(self, batch: list[Trace]) -> Tensor:
        """Most replies in a batch repeat another once their values are gone, so each is computed once."""
        counts = Counter((self._prompt(trace.decided), _template(trace)) for trace in batch)
        prompts = [prompt for prompt, _ in counts]
        targets = [self.tokenizer.encode(template) for _, template in counts]
        losses = self.decoder.loss(self.encoder([inputs for inputs, _ in prompts]), targets, self._pointer(prompts))
        return (losses * torch.tensor(list(counts.values()), device=self.device)).sum() / len(batch)

    @torch.no_grad()
    def generate(self, contexts: Sequence[Context], domain: Domain) -> list[str]:
        written = self.memo.setdefault("sentences", {})  # a sentence depends on the acts' pattern, not on their values
        keys = [(_pattern(context.acts), self._prompt(context)) for context in contexts]
        worded = [not needs_template(context.acts) for context in contexts]
        wanted = set(compress(keys, worded)) - written.keys()
        new = [key for key in wanted if self.wordings is None or key[0] in self.wordings]
        written.update(zip(new, map_distinct(self._write, new, _PROMPTS_PER_BATCH), strict=True))
        return [
            lexicalise(written[key], keywords(context.acts))
            if may_word and key in written
            else render(context.acts, domain.ontology)
            for key, context, may_word in zip(keys, contexts, worded, strict=True)
        ]

    def _symbols(self, context: Context) -> list[str]:
        symbols = voice_symbols(context.voice, self.voices)
        for kind, slot, value in _shapes(context.acts):
            symbols += [kind, *([f"{value or 'slot'} {slot}"] if slot else [])]
        return symbols

    def _prompt(self, context: Context) -> Prompt:
        listed = sorted(map(self.tokenizer.symbol, keywords(context.acts)))
        return self.inputs.encode(self._symbols(context)), tuple(listed)

    def _pointer(self, prompts: Sequence[Prompt]) -> Adjustment | None:
        """Scaling probabilities by q_gen and renormalising (3.22, 3.24) adds log q_gen to their logits."""
        if (gate := self.gate) is None:
            return None
        listed = pad([[*tokens, END] for _, tokens in prompts], self.device)
        scaled = torch.ones(len(prompts), len(self.tokenizer), device=self.device).scatter(1, listed, 0.0)
        scaled[:, : END + 1] = 1  # padding and the end token are no keywords

        def adjust(logits: Tensor, hidden: Tensor, context: Tensor) -> Tensor:
            return logits + F.logsigmoid(gate(torch.cat([logits, hidden, context], -1))) * scaled[:, None]  # 3.23

        return adjust

    def _write(self, keys: list[tuple[str, Prompt]]) -> list[str]:
        prompts = [prompt for _, prompt in keys]
        memory, choose = self.encoder([inputs for inputs, _ in prompts]), None
        if self.wordings is not None:
            choose = Steering([list(map(self.tokenizer.encode, self.wordings[pattern])) for pattern, _ in keys])
        written = self.decoder.greedy(
            memory, _LONGEST if choose is None else choose.longest, self._pointer(prompts), choose
        )
        return [finish(self.tokenizer.decode(tokens)) for tokens in written]


def _shapes(acts: Sequence[Act]) -> list[tuple[str, str, str]]:
    """The acts in a fixed order, since their logged order says nothing about the wording, and without spoken values."""
    return sorted({(act.type, act.slot or "", act.value if act.value in UNSPOKEN else "") for act in acts})


def _pattern(acts: Sequence[Act]) -> str:
    return repr((_shapes(acts), sorted(keywords(acts))))


def _template(trace: Trace) -> str:
    return delexicalise(trace.turn.system_text, keywords(trace.turn.system_acts))


def _wordings(traces: Sequence[Trace], domain: Domain) -> dict[str, list[str]]:
    """The faithful templates of each act pattern. One seen only once may owe a placeholder to a coincidence."""
    uses: Counter[tuple[str, str]] = Counter()
    for (text, acts), trace in {(t.turn.system_text, t.turn.system_acts): t for t in traces}.items():
        values = keywords(acts)
        if len(set(values.values())) == len(values) and not needs_template(acts) and says_its_acts(text, acts, domain):
            uses[_pattern(acts), _template(trace)] += 1 if values else 2
    wordings: dict[str, list[str]] = {}
    for (pattern, template), count in sorted(uses.items()):
        if count > 1:
            wordings.setdefault(pattern, []).append(template)
    return wordings
