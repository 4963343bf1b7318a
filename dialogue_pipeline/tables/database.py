"""A table in memory."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from itertools import chain
from operator import or_
from types import MappingProxyType

import numpy as np

from dialogue_pipeline.core import HIGHEST, Domain, Ontology, Row, Wish, Wishes
from dialogue_pipeline.language.normalise import words

Index = dict[str, list[int]]  # the positions of the rows that have each value, or each word

_NO_ROW: Row = MappingProxyType({})
_REMEMBERED_WISHES = 1024  # at a bit a row, 128 MB for a million rows
_SET_BYTE = re.compile(rb"[^\0]")
_BITS_OF_BYTE = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]


def domain_of(ontology: Ontology, rows: Iterable[Row] = ()) -> Domain:
    return Domain(ontology, Database(rows, ontology))


class Database:
    """A `Table`. A set of rows is an integer with one bit a row, so a search is a few bitwise operations.

    Attributes:
        rows: Each row by its key, in table order.
    """

    def __init__(self, rows: Iterable[Row], ontology: Ontology) -> None:
        listed: list[Row] = [MappingProxyType(dict(row)) for row in rows]
        self._ontology, self._keys = ontology, _keys(listed, ontology)
        self.rows: Mapping[str, Row] = MappingProxyType(dict(zip(self._keys, listed, strict=True)))
        self._positions = {key: position for position, key in enumerate(self._keys)}
        self._every_row = (1 << len(listed)) - 1
        self._by_value = lru_cache(None)(lambda slot: self._index(slot, ontology[slot].kind.values))
        self._by_word = lru_cache(None)(lambda slot: self._index(slot, words))
        self._counts = lru_cache(None)(lambda slot: {value: len(at) for value, at in self._by_value(slot).items()})
        self._numbers = lru_cache(None)(self._read_numbers)
        self._meeting = lru_cache(_REMEMBERED_WISHES)(self._find_meeting)

    def __len__(self) -> int:
        return len(self._keys)

    def __reduce__(self) -> tuple[type, tuple]:
        return Database, (self.plain_rows(), self._ontology)

    def plain_rows(self) -> list[dict[str, str]]:
        return [dict(row) for row in self.rows.values()]

    def get(self, key: str | None) -> Row:
        return self.rows.get(key or "", _NO_ROW)

    def search(self, wishes: Wishes) -> "Matches":
        bits, ranks = self._every_row, None
        for slot, wish in wishes.items():
            bits &= self._meeting(slot, wish)
            if wish.extreme:
                ranks = self._numbers(slot), -1 if wish.extreme == HIGHEST else 1
        return Matches(self._keys, self._positions, bits, ranks)

    def count(self, wishes: Wishes) -> int:
        return len(self.search(wishes))

    def distinct(self, slot: str, wishes: Wishes | None = None) -> Mapping[str, int]:
        if not wishes:
            return self._counts(slot)
        chosen = self.search(wishes).mask()
        return {value: count for value, at in self._by_value(slot).items() if (count := int(chosen[at].sum()))}

    def _find_meeting(self, slot: str, wish: Wish) -> int:
        def having(value: str) -> int:
            return self._bits_at(self._by_value(slot).get(value.casefold(), []))

        bits = reduce(or_, map(having, wish.any_of)) if wish.any_of else self._every_row
        for value in wish.all_of:
            bits &= having(value)
        for value in wish.none_of:
            bits &= ~having(value)
        for word in chain.from_iterable(map(words, wish.about)):
            bits &= self._bits_at(self._by_word(slot).get(word, []))
        if low := wish.low:
            bits &= _bits((np.greater if low.open else np.greater_equal)(self._numbers(slot), low.number))
        if high := wish.high:
            bits &= _bits((np.less if high.open else np.less_equal)(self._numbers(slot), high.number))
        return bits

    def _bits_at(self, positions: list[int]) -> int:
        chosen = np.zeros(len(self), dtype=bool)
        chosen[positions] = True
        return _bits(chosen)

    def _index(self, slot: str, read: Callable[[str], list[str]]) -> Index:
        by_cell: Index = defaultdict(list)
        index: Index = defaultdict(list)
        for position, row in enumerate(self.rows.values()):
            if slot in row:
                by_cell[row[slot]].append(position)
        for cell, positions in by_cell.items():  # each distinct cell is read once
            for value in dict.fromkeys(read(cell)):
                index[value] += positions
        return dict(index)

    def _read_numbers(self, slot: str) -> np.ndarray:
        """A column's places on its scale. An unknown one is NaN, which lies in no range."""
        numbers = np.full(len(self), np.nan)
        if scale := self._ontology[slot].scale:
            for value, positions in self._by_value(slot).items():
                numbers[positions] = scale.read(value)
        return numbers


class Matches:
    """The keys of a set of rows. Given a column's numbers and a sign for them, the lowest comes first."""

    __slots__ = ("_bits", "_keys", "_positions", "_ranks")

    def __init__(
        self, keys: list[str], positions: dict[str, int], bits: int, ranks: tuple[np.ndarray, int] | None
    ) -> None:
        self._keys, self._positions, self._bits, self._ranks = keys, positions, bits, ranks

    def __len__(self) -> int:
        return self._bits.bit_count()

    def __contains__(self, key: object) -> bool:
        position = self._positions.get(key)  # type: ignore[call-overload]
        return position is not None and bool(self._bits >> position & 1)

    def __iter__(self) -> Iterator[str]:
        """Callers mostly take the first few, so each is found only when it is asked for."""
        if self._ranks is None:
            for byte in _SET_BYTE.finditer(self._packed()):
                for bit in _BITS_OF_BYTE[byte[0][0]]:
                    yield self._keys[8 * byte.start() + bit]
            return
        (numbers, sign), positions = self._ranks, np.flatnonzero(self.mask())
        ranks = np.nan_to_num(sign * numbers[positions], nan=np.finfo(float).max)  # the unknown come last
        for _ in positions:
            best = ranks.argmin()
            ranks[best] = np.inf
            yield self._keys[positions[best]]

    def mask(self) -> np.ndarray:
        """For each row of the table, 1 if it is among these."""
        return np.unpackbits(np.frombuffer(self._packed(), np.uint8), bitorder="little")

    def _packed(self) -> bytes:
        return self._bits.to_bytes(len(self._keys) // 8 + 1, "little")


def _bits(chosen: np.ndarray) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


def _keys(rows: list[Row], ontology: Ontology) -> list[str]:
    """Each row's lower-case name, followed where that is shared by a checksum of what tells it apart.

    Prices and times are what changes most, so they count only if nothing else differs. Equal rows are numbered.
    """
    keys = [row[ontology.name_slot].casefold() for row in rows]
    for ignored in ontology.scales, ():
        uses = Counter(keys)
        if len(uses) == len(keys):
            return keys
        keys = [
            key if uses[key] == 1 else f"{key} #{_checksum(row, ignored)}" for key, row in zip(keys, rows, strict=True)
        ]
    taken: Counter[str] = Counter()
    for position, key in enumerate(keys):
        while keys[position] in taken:
            taken[key] += 1
            keys[position] = f"{key} #{taken[key]}"
        taken[keys[position]] = 1
    return keys


def _checksum(row: Row, ignored: Iterable[str]) -> str:
    facts = sorted(f"{slot}={cell}" for slot, cell in row.items() if slot not in ignored)
    return f"{zlib.crc32(chr(0).join(facts).encode(errors='replace')):08x}"
