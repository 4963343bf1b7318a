"""Running a network once per distinct input, in batches of bounded size."""

from collections.abc import Callable, Hashable, Iterable, Sequence


def number_distinct[Item: Hashable](items: Iterable[Item]) -> tuple[list[Item], list[int]]:
    """The distinct items, and each item's index among them."""
    numbers: dict[Item, int] = {}
    indices = [numbers.setdefault(item, len(numbers)) for item in items]
    return list(numbers), indices


def map_distinct[Item: Hashable, Result](
    function: Callable[[list[Item]], Iterable[Result]], items: Sequence[Item], batch_size: int
) -> list[Result]:
    """One result per item. Items are sorted first, so that similar ones share a batch."""
    distinct: list[Item] = sorted(set(items))  # type: ignore[type-var]
    results: dict[Item, Result] = {}
    for start in range(0, len(distinct), batch_size):
        batch = distinct[start : start + batch_size]
        results.update(zip(batch, function(batch), strict=True))
    return [results[item] for item in items]
