"""Numbers in cells and in wishes."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

Bound = tuple[float | None, float | None]  # the lowest and the highest number allowed

NUMBER = re.compile(r"(?:(?<!\w)-)?\d{1,15}(?:[.,]\d+|[ '\u00a0\u202f]\d{3}(?!\d))*")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3}){2,})")


def read_number(text: str) -> float | None:
    """The first number in the text. "1,200.5", "1.200,5" and "1 200,5" are equal; "1,200" is twelve hundred."""
    found = NUMBER.search(text)
    if found is None:
        return None
    digits = re.sub(r"[\s']", "", found[0])
    *whole, last = re.split("[.,]", digits)
    return float("".join([*whole, last]) if not whole or _GROUPED.fullmatch(digits) else f"{''.join(whole)}.{last}")


def write_number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def unit_of(cells: Iterable[str]) -> str:
    """The commonest way in which the first cells wrap their number, with {} for the number: "£{}", "{} kg"."""
    wrappings = (NUMBER.subn("{}", cell) for cell in islice(cells, 200))
    uses = Counter(wrapping for wrapping, numbers in wrappings if numbers == 1)
    return uses.most_common(1)[0][0] if uses else "{}"


def just(number: float, towards: float) -> float:
    """The nearest number on that side, which turns an inclusive bound into a strict one."""
    return math.nextafter(number, towards)


def write_bound(bound: Bound) -> str:
    ends = zip(bound, (("at least", "over"), ("at most", "under")), strict=True)
    return " and ".join(f"{words[round(end, 6) != end]} {write_number(end)}" for end, words in ends if end is not None)
