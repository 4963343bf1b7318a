"""Numbers for a closed set of symbols, such as act types. Text goes through the tokenizer instead."""

from collections.abc import Iterable, Sequence

from dialogue_pipeline.models.layers.tokenizer import END


class Vocabulary:
    """Numbers symbols after the tokenizer's special ids, so that one decoder serves both."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.ids = {symbol: number for number, symbol in enumerate(symbols, END + 1)}
        self._symbols = dict(enumerate(symbols, END + 1))

    def __len__(self) -> int:
        return END + 1 + len(self.ids)

    def encode(self, symbols: Iterable[str]) -> tuple[int, ...]:
        """Unseen symbols are left out: no embedding was learned that could stand for them."""
        return tuple(self.ids[symbol] for symbol in symbols if symbol in self.ids)

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self._symbols[number] for number in ids if number in self._symbols]
