"""A table in memory."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from itertools import chain
from operator import or_
from types import MappingProxyType
from typing import Self

import numpy as np

from dialogue_pipeline.core import HIGHEST, Domain, Ontology, Row, Wish, Wishes
from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.tables.cells import Cells
from dialogue_pipeline.tables.index import Index

Columns = dict[str, Cells]  # by slot

_NO_ROW: Row = MappingProxyType({})
_REMEMBERED_WISHES = 1024  # at a bit a row, 128 MB for a million rows
_REMEMBERED_ROWS = 1 << 14
_SET_BYTE = re.compile(rb"[^\0]")
_BITS_OF_BYTE = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]


def domain_of(ontology: Ontology, rows: Iterable[Row] = ()) -> Domain:
    return Domain(ontology, Database(rows, ontology))


class Database:
    """A `Table`, held by column. A set of rows is an integer with one bit a row, so a search is a few operations."""

    def __init__(self, rows: Iterable[Row], ontology: Ontology) -> None:
        listed = list(rows)
        slots = dict.fromkeys(chain.from_iterable(listed))
        self._hold({slot: Cells.of(row.get(slot, "") for row in listed) for slot in slots}, ontology)

    @classmethod
    def of_columns(cls, columns: Columns, ontology: Ontology) -> Self:
        database = cls.__new__(cls)
        database._hold(columns, ontology)
        return database

    def _hold(self, columns: Columns, ontology: Ontology) -> None:
        self._columns, self._ontology, self._keys = columns, ontology, _keys(columns, ontology)
        self._positions = dict(zip(self._keys, range(len(self._keys)), strict=True))
        self._every_row = (1 << len(self._keys)) - 1
        self._by_value = lru_cache(None)(lambda slot: Index(self._cells(slot), ontology[slot].values_of))
        self._by_word = lru_cache(None)(lambda slot: Index(self._cells(slot), lambda cell: list(set(words(cell)))))
        self._numbers = lru_cache(None)(self._read_numbers)
        self._ranks = lru_cache(None)(self._rank)
        self._meeting = lru_cache(_REMEMBERED_WISHES)(self._find_meeting)
        self._row = lru_cache(_REMEMBERED_ROWS)(self._make_row)
        for slot in ontology.scales:  # so that the first search is as quick as any
            self._numbers(slot)

    def __len__(self) -> int:
        return len(self._keys)

    def __reduce__(self) -> tuple[object, tuple]:
        return Database.of_columns, (self._columns, self._ontology)

    @property
    def rows(self) -> Mapping[str, Row]:
        """Each row by its key, in table order."""
        return _Rows(self)

    def plain_rows(self) -> list[dict[str, str]]:
        rows = zip(*self._columns.values(), strict=True)
        return [{slot: cell for slot, cell in zip(self._columns, row, strict=True) if cell} for row in rows]

    def get(self, key: str | None) -> Row:
        return self._row(key)

    def search(self, wishes: Wishes) -> Matches:
        bits, ranks = self._every_row, None
        for slot, wish in wishes.items():
            bits &= self._meeting(slot, wish)
            if wish.extreme:
                ranks = self._ranks(slot, wish.extreme)
        return Matches(self._keys, self._positions, bits, ranks)

    def count(self, wishes: Wishes) -> int:
        return len(self.search(wishes))

    def distinct(self, slot: str, wishes: Wishes | None = None) -> Mapping[str, int]:
        index = self._by_value(slot)
        return index.counts_among(self.search(wishes).mask()) if wishes else index.counts

    def unread(self, slot: str) -> list[str]:
        """The distinct cells that the slot's kind cannot read. They meet no wish."""
        return self._by_value(slot).unread

    def _cells(self, slot: str) -> Cells:
        return self._columns.get(slot) or Cells([""], np.zeros(len(self), np.int32))

    def _make_row(self, key: str | None) -> Row:
        position = self._positions.get(key or "")
        if position is None:
            return _NO_ROW
        return MappingProxyType({slot: cell for slot, cells in self._columns.items() if (cell := cells[position])})

    def _find_meeting(self, slot: str, wish: Wish) -> int:
        def having(value: str) -> int:
            return _bits(self._by_value(slot).having(value.casefold()))

        bits = reduce(or_, map(having, wish.any_of)) if wish.any_of else self._every_row
        for value in wish.all_of:
            bits &= having(value)
        for value in wish.none_of:
            bits &= ~having(value)
        for word in chain.from_iterable(map(words, wish.about)):
            bits &= _bits(self._by_word(slot).having(word))
        if low := wish.low:
            bits &= _bits((np.greater if low.open else np.greater_equal)(self._numbers(slot), low.number))
        if high := wish.high:
            bits &= _bits((np.less if high.open else np.less_equal)(self._numbers(slot), high.number))
        return bits

    def _read_numbers(self, slot: str) -> np.ndarray:
        scale = self._ontology[slot].scale
        return self._by_value(slot).numbers(scale.read if scale else lambda _: None)

    def _rank(self, slot: str, extreme: str) -> np.ndarray:
        """The lowest rank comes first, and the unknown last."""
        ranks = self._numbers(slot) * (-1 if extreme == HIGHEST else 1)
        return np.fmin(ranks, np.finfo(float).max, out=ranks)


class _Rows(Mapping[str, Row]):
    def __init__(self, database: Database) -> None:
        self._database = database

    def __getitem__(self, key: str) -> Row:
        if row := self._database.get(key):
            return row
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._database.search({}))

    def __len__(self) -> int:
        return len(self._database)


class Matches:
    """The keys of a set of rows. Given a rank for each row of the table, the lowest comes first."""

    __slots__ = ("_bits", "_keys", "_positions", "_ranks")

    def __init__(self, keys: list[str], positions: dict[str, int], bits: int, ranks: np.ndarray | None) -> None:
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
        positions = np.flatnonzero(self.mask())
        ranks = self._ranks[positions]
        for _ in positions:
            best = ranks.argmin()
            ranks[best] = np.inf
            yield self._keys[positions[best]]

    def mask(self) -> np.ndarray:
        """For each row of the table, whether it is among these."""
        return np.unpackbits(np.frombuffer(self._packed(), np.uint8), bitorder="little").view(bool)

    def _packed(self) -> bytes:
        return self._bits.to_bytes(len(self._keys) // 8 + 1, "little")


def _bits(chosen: np.ndarray) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


def _keys(columns: Columns, ontology: Ontology) -> list[str]:
    """Each row's lower-case name, followed where that is shared by a checksum of what tells it apart.

    Prices and times are what changes most, so they count only if nothing else differs. Equal rows are numbered.
    """
    if not columns:
        return []
    names = columns[ontology.name_slot]
    keys = names.respelled(map(str.casefold, names.texts))
    listed, shared = list(keys), np.flatnonzero(np.bincount(keys.codes)[keys.codes] > 1)
    for ignored in ontology.scales, ():
        told = zip(*(columns[slot].at(shared) for slot in sorted(columns) if slot not in ignored), strict=True)
        for position, cells in zip(shared.tolist(), told, strict=True):
            listed[position] += f" #{zlib.crc32(chr(0).join(filter(None, cells)).encode(errors='replace')):08x}"
        codes = Cells.of(map(listed.__getitem__, shared.tolist())).codes
        shared = shared[np.bincount(codes)[codes] > 1]
    uses: Counter[str] = Counter()
    for position in shared.tolist():
        uses[key := listed[position]] += 1
        listed[position] += f" #{uses[key]}" * (uses[key] > 1)
    return listed
