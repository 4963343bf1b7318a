"""What the rest of the package may ask of the rows."""

from collections.abc import Collection, Mapping
from typing import Protocol

from dialogue_pipeline.core.wishes import Wishes

Row = Mapping[str, str]  # cells by slot, without the facts that are unknown


class Table(Protocol):
    """Read-only rows. A row's key does not depend on its position, so it finds the same row after a reload."""

    def __len__(self) -> int: ...

    def get(self, key: str | None) -> Row:
        """The row, which is empty if there is none with that key."""

    def search(self, wishes: Wishes) -> Collection[str]:
        """The keys of the rows that meet the wishes, ignoring case: in table order, or from an extreme on."""

    def count(self, wishes: Wishes) -> int:
        """How many rows meet the wishes."""

    def distinct(self, slot: str, wishes: Wishes | None = None) -> Mapping[str, int]:
        """The slot's values among those rows, with how many have each."""

    def plain_rows(self) -> list[dict[str, str]]:
        """A copy of every row, for storing."""
