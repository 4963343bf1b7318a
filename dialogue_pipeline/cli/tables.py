"""Tables in the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dialogue_pipeline.language.normalise import printable


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Cells are text: neither markup nor control characters in them have any effect."""
    table = Table(box=box.SIMPLE_HEAD)
    for name in header:
        table.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    (console if console.is_terminal else Console(width=400)).print(table)


def print_scores(results: dict[str, dict[str, float]]) -> None:
    """A row per figure, and a column per condition."""
    keys = dict.fromkeys(key for scores in results.values() for key in scores)
    rows = ([key, *(f"{scores[key]:.4f}" if key in scores else "" for scores in results.values())] for key in keys)
    print_table(["", *results], rows)
