"""What keeps a neural generator to true sentences."""

from collections.abc import Sequence

import torch
from torch import Tensor

from dialogue_pipeline.models.layers.attention import masked
from dialogue_pipeline.models.layers.tokenizer import END


class Steering:
    """Chooses each next token among those that continue an allowed sentence."""

    def __init__(self, sentences: Sequence[Sequence[Sequence[int]]]) -> None:
        """For each sequence of a batch, the token sequences that it may become."""
        self._open = [[[*sentence, END] for sentence in allowed] for allowed in sentences]
        self._step = 0
        self.longest = max(len(sentence) for allowed in self._open for sentence in allowed)

    def __call__(self, logits: Tensor) -> Tensor:
        """[B, 1] tokens, from [B, 1, V] logits."""
        allowed = torch.zeros_like(logits, dtype=torch.bool)
        for row, sentences in enumerate(self._open):
            allowed[row, 0, [s[self._step] if self._step < len(s) else END for s in sentences] or END] = True
        tokens = masked(logits, allowed).argmax(-1)
        self._open = [
            [s for s in sentences if s[self._step : self._step + 1] == chosen]
            for sentences, chosen in zip(self._open, tokens.tolist(), strict=True)
        ]
        self._step += 1
        return tokens
