"""The table that an assistant searches."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from types import MappingProxyType

import numpy as np

from dialogue_pipeline.domain.acts import HIGHEST
from dialogue_pipeline.domain.context import Query
from dialogue_pipeline.domain.numbers import Bound, read_number, write_number

Row = Mapping[str, str]

LIST_SEPARATOR = re.compile(r"\s*[,;|]\s*")


class Database:
    """Read-only rows, found by key or by `search`. A row leaves out the facts that are unknown.

    A row's key is its lower-case name, followed by " #2" and so on when earlier rows share that name. A set of rows
    is an integer with one bit a row, so a search is a few bitwise operations however long the table is.
    """

    def __init__(
        self, rows: Iterable[Row], name_slot: str = "name", numeric: Iterable[str] = (), lists: Iterable[str] = ()
    ) -> None:
        self.name_slot, self.numeric, self.lists = name_slot, frozenset(numeric), frozenset(lists)
        keyed: dict[str, Row] = {}
        uses: Counter[str] = Counter()
        for row in rows:
            key = name = row[name_slot].casefold()
            while key in keyed:
                uses[name] += 1
                key = f"{name} #{uses[name] + 1}"
            keyed[key] = MappingProxyType(dict(row))
        self.rows: Mapping[str, Row] = MappingProxyType(keyed)
        self.keys = list(keyed)
        self.positions = {key: position for position, key in enumerate(keyed)}
        self.index = lru_cache(None)(self._index)
        self.numbers = lru_cache(None)(self._numbers)
        self._having = lru_cache(1024)(self._find_having)
        self._within = lru_cache(256)(self._find_within)

    def __len__(self) -> int:
        return len(self.keys)

    def __reduce__(self) -> tuple[type, tuple]:
        return Database, (self.plain_rows(), self.name_slot, self.numeric, self.lists)

    def plain_rows(self) -> list[dict[str, str]]:
        return [dict(row) for row in self.rows.values()]

    def cells(self, slot: str) -> Iterator[str]:
        return (row[slot] for row in self.rows.values() if slot in row)

    def values(self, slot: str, cell: str) -> list[str]:
        """The wishes that a cell meets."""
        if slot in self.numeric:
            number = read_number(cell)
            return [] if number is None else [write_number(number)]
        return list(filter(None, LIST_SEPARATOR.split(cell.casefold()))) if slot in self.lists else [cell.casefold()]

    def search(self, query: Query) -> "Matches":
        """The rows that satisfy the query. Case is ignored. An unknown fact meets no wish and no bound."""
        bits = (1 << len(self.keys)) - 1
        for slot, value in query.values.items():
            bits &= self._having(slot, value)
        for slot, values in query.included.items():
            for value in values:
                bits &= self._having(slot, value)
        for slot, values in query.excluded.items():
            for value in values:
                bits &= ~self._having(slot, value)
        for slot, bound in query.bounds.items():
            bits &= self._within(slot, bound)
        return Matches(self, bits, query.order)

    def satisfies(self, key: str | None, query: Query) -> bool:
        return key in self.search(query)

    def _index(self, slot: str) -> dict[str, list[int]]:
        """The positions of the rows that have each value."""
        by_cell: dict[str, list[int]] = defaultdict(list)
        index: dict[str, list[int]] = defaultdict(list)
        for position, row in enumerate(self.rows.values()):
            if slot in row:
                by_cell[row[slot]].append(position)
        for cell, positions in by_cell.items():
            for value in self.values(slot, cell):
                index[value] += positions
        return dict(index)

    def _numbers(self, slot: str) -> np.ndarray:
        """A numeric column, with NaN where it is unknown."""
        numbers = np.full(len(self), np.nan)
        for value, positions in self.index(slot).items() if slot in self.numeric else ():
            numbers[positions] = float(value)
        return numbers

    def _find_having(self, slot: str, value: str) -> int:
        chosen = np.zeros(len(self), dtype=bool)
        chosen[self.index(slot).get(value.casefold(), [])] = True
        return _bits(chosen)

    def _find_within(self, slot: str, bound: Bound) -> int:
        (lowest, highest), numbers = bound, self.numbers(slot)
        above, below = -np.inf if lowest is None else lowest, np.inf if highest is None else highest
        return _bits((numbers >= above) & (numbers <= below))


class Matches:
    """Keys of rows, in table order or in the order that the query asked for."""

    __slots__ = ("_bits", "_database", "_order")

    def __init__(self, database: Database, bits: int, order: tuple[str, str] | None) -> None:
        self._database, self._bits, self._order = database, bits, order

    def __len__(self) -> int:
        return self._bits.bit_count()

    def __contains__(self, key: object) -> bool:
        position = self._database.positions.get(key)  # type: ignore[call-overload]
        return position is not None and bool(self._bits >> position & 1)

    def __iter__(self) -> Iterator[str]:
        bits, keys = self._bits, self._database.keys
        if self._order is None:
            while bits:
                lowest = bits & -bits
                bits ^= lowest
                yield keys[lowest.bit_length() - 1]
            return
        slot, end = self._order
        packed = np.frombuffer(bits.to_bytes(len(keys) // 8 + 1, "little"), np.uint8)
        positions = np.flatnonzero(np.unpackbits(packed, bitorder="little"))
        ranks = np.nan_to_num(self._database.numbers(slot)[positions] * (-1 if end == HIGHEST else 1), nan=1e300)
        for _ in positions:  # callers take the first few, which is far less work than sorting
            best = ranks.argmin()
            ranks[best] = np.inf
            yield keys[positions[best]]


def _bits(chosen: np.ndarray) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")
