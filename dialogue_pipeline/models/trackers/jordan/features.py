"""The two feature extractors of Wen's tracker.

Shapes: K trackers, B sentences, M mentions of a slot or value in them, H hidden size.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor, nn

from dialogue_pipeline.language.slot_tokens import Word
from dialogue_pipeline.models.layers.convolution import LAYERS, Convolutions
from dialogue_pipeline.models.layers.tokenizer import Tokenizer

Sentence = Sequence[Word]
Place = tuple[int, int, int]  # a tracker, a sentence, and a word of it


class CNNFeatures(nn.Module):
    def __init__(self, trackers: int, tokenizer: Tokenizer, size: int, dropout: float) -> None:
        super().__init__()
        self.tokenizer, self.local_size = tokenizer, LAYERS * size
        self.convolutions = Convolutions(trackers, len(tokenizer), size, dropout)

    def forward(self, sentences: Sequence[Sentence], places: Sequence[Place]) -> tuple[Tensor, Tensor]:
        """[K, B, H] sentence vectors, and [M, 3H] activations of each layer at those places."""
        pieces = [[self.tokenizer.pieces_of(word.token) for word in sentence] for sentence in sentences]
        pooled, activations = self.convolutions([list(chain.from_iterable(of)) for of in pieces])
        within = [list(accumulate(map(len, of), initial=0)) for of in pieces]
        starts = list(accumulate((of[-1] + 2 for of in within), initial=0))
        rows = [tracker * starts[-1] + starts[sentence] + within[sentence][word] for tracker, sentence, word in places]
        return pooled, activations.flatten(0, 1)[torch.tensor(rows, dtype=torch.long, device=pooled.device)]


class NGramFeatures(nn.Module):
    def __init__(self, trackers: int, ngrams: Sequence[str], size: int, dropout: float) -> None:
        super().__init__()
        self.trackers, self.local_size = trackers, size
        self.ids = {ngram: number for number, ngram in enumerate(ngrams)}
        self.embedding = nn.EmbeddingBag(max(1, len(ngrams)), trackers * size, mode="sum")
        self.dropout = nn.Dropout(dropout)

    def forward(self, sentences: Sequence[Sentence], places: Sequence[Place]) -> tuple[Tensor, Tensor]:
        """[K, B, H] from all of a sentence's n-grams, and [M, H] from those that cover each place."""
        known = [
            [(self.ids[text], span) for text, span in ngrams(sentence) if text in self.ids] for sentence in sentences
        ]
        bags = [[number for number, _ in of] for of in known]
        bags += [[number for number, span in known[sentence] if word in span] for _, sentence, word in places]
        device = self.embedding.weight.device
        ids = torch.tensor(list(chain.from_iterable(bags)), dtype=torch.long, device=device)
        offsets = torch.tensor([0, *accumulate(map(len, bags[:-1]))], device=device)
        summed = self.dropout(self.embedding(ids, offsets)).unflatten(1, (self.trackers, -1)).tanh()
        owners = torch.tensor([tracker for tracker, _, _ in places], dtype=torch.long, device=device)
        return summed[: len(sentences)].transpose(0, 1), summed[torch.arange(len(places)) + len(sentences), owners]


def ngrams(sentence: Sentence) -> Iterator[tuple[str, range]]:
    """The 1- to 3-grams and their spans: plain, and with the slot names, the values or both masked."""
    versions = [
        [word.token if (values if word.value else slots) else word.text for word in sentence]
        for slots in (False, True)
        for values in (False, True)
    ]
    for size in (1, 2, 3):
        for start in range(len(sentence) - size + 1):
            for text in dict.fromkeys(" ".join(version[start : start + size]) for version in versions):
                yield text, range(start, start + size)
