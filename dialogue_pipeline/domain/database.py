"""The table that an assistant searches."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from types import MappingProxyType

from dialogue_pipeline.domain.context import Query

Row = Mapping[str, str]

_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")


class Database:
    """Read-only rows, found by key or by `search`. A row leaves out the facts that are unknown.

    A row's key is its lower-case name, followed by " #2" and so on when earlier rows share that name.
    """

    def __init__(self, rows: Iterable[Row], name_slot: str = "name") -> None:
        self.name_slot = name_slot
        keyed: dict[str, Row] = {}
        uses: Counter[str] = Counter()
        for row in rows:
            key = name = row[name_slot].casefold()
            while key in keyed:
                uses[name] += 1
                key = f"{name} #{uses[name] + 1}"
            keyed[key] = MappingProxyType(dict(row))
        self.rows: Mapping[str, Row] = MappingProxyType(keyed)
        self._indexes: dict[str, dict[str, list[str]]] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def __reduce__(self) -> tuple[type, tuple[list[dict[str, str]], str]]:
        return Database, (self.plain_rows(), self.name_slot)

    def plain_rows(self) -> list[dict[str, str]]:
        return [dict(row) for row in self.rows.values()]

    def search(self, query: Query) -> list[str]:
        """Keys of the rows that satisfy the query, in table order. Case is ignored."""
        postings = [self._index(slot).get(value.casefold(), []) for slot, value in query.values.items()]
        candidates = min(postings, key=len) if postings else self.rows
        if len(postings) <= 1 and not query.excluded and not query.bounds:
            return list(candidates)
        return [key for key in candidates if self.satisfies(key, query)]

    def satisfies(self, key: str | None, query: Query) -> bool:
        """Whether that row exists and satisfies the query. An unknown fact meets no wish and no bound."""
        if key not in self.rows:
            return False
        row = self.rows[key]
        for slot, value in query.values.items():
            if row.get(slot, "").casefold() != value.casefold():
                return False
        for slot, values in query.excluded.items():
            if row.get(slot, "").casefold() in map(str.casefold, values):
                return False
        return all(_within(row.get(slot, ""), *bound) for slot, bound in query.bounds.items())

    def _index(self, slot: str) -> dict[str, list[str]]:
        if slot not in self._indexes:
            index = defaultdict(list)
            for key, row in self.rows.items():
                if slot in row:
                    index[row[slot].casefold()].append(key)
            self._indexes[slot] = dict(index)
        return self._indexes[slot]


def _within(cell: str, lowest: float | None, highest: float | None) -> bool:
    found = _NUMBER.search(cell)
    if found is None:
        return False
    number = float(found[0].replace(",", ""))
    return (lowest is None or number >= lowest) and (highest is None or number <= highest)
