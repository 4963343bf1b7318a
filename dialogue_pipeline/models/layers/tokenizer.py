"""The sentencepiece tokenizer of a stage."""

import io
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import Final

import sentencepiece

from dialogue_pipeline.core import InputError

PAD: Final = 0
UNKNOWN: Final = 1
START: Final = 2
END: Final = 3
_FIXED_PIECES = 4 + 256  # those four, and one for each byte


class Tokenizer:
    """Byte-pair pieces. Unseen words fall apart into smaller pieces, and unseen characters into bytes."""

    def __init__(self, model: bytes) -> None:
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.pieces_of = lru_cache(1 << 14)(self._find_pieces)

    @staticmethod
    def train(sentences: Iterable[str], size: int, symbols: Iterable[str] = ()) -> bytes:
        """A model with at most `size` pieces, in which each of `symbols` is a single piece."""
        model, texts, symbols = io.BytesIO(), sorted(set(sentences)), sorted(set(symbols))
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(texts),
                model_writer=model,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                byte_fallback=True,
                normalization_rule_name="identity",  # the default adds 240 kB of tables to each checkpoint
                character_coverage=1.0,
                user_defined_symbols=symbols,
                pad_id=PAD,
                unk_id=UNKNOWN,
                bos_id=START,
                eos_id=END,
                num_threads=1,
                minloglevel=2,
            )
        except RuntimeError, ValueError:
            enough = _FIXED_PIECES + len(symbols) + len({" ", *"".join(texts)})
            if size >= enough:
                raise
            raise InputError(
                f"vocabulary_size is {size}, too few for this corpus's characters. Set it to {enough} or more."
            ) from None
        return model.getvalue()

    def __len__(self) -> int:
        return self._processor.get_piece_size()

    def encode(self, text: str) -> list[int]:
        return self._processor.encode(text)

    def decode(self, ids: Sequence[int]) -> str:
        return self._processor.decode(list(ids))

    def encode_words(self, words: Iterable[str]) -> list[int]:
        """As `encode`, but a symbol is a word of its own, with no piece for the space before it."""
        return [piece for word in words for piece in self.pieces_of(word)]

    def decode_words(self, ids: Sequence[int], symbols: Container[str]) -> str:
        pieces = self._processor.id_to_piece(list(ids))
        spaced = [part for piece in pieces for part in (("\u2581", piece) if piece in symbols else (piece,))]
        return self._processor.decode_pieces(spaced).strip() if spaced else ""

    def _find_pieces(self, word: str) -> list[int]:
        number = self.symbol(word) if word.startswith("[") and len(word) > 1 else UNKNOWN
        return self.encode(word) if number == UNKNOWN else [number]

    def symbol(self, piece: str) -> int:
        return self._processor.piece_to_id(piece)
