"""The `compare` command."""

from pathlib import Path

from dialogue_pipeline.cli.tables import print_table
from dialogue_pipeline.evaluation.comparison import Comparison
from dialogue_pipeline.language.normalise import printable
from dialogue_pipeline.web.study import Study


def compare(runs: list[str], out: str) -> None:
    if len(runs) == 1 and Path(runs[0]).is_file():
        for header, *rows in Study(Path(runs[0])).report():
            print_table(header, rows)
        return
    comparison = Comparison(runs)
    comparison.save(Path(out).expanduser())
    header, *rows = comparison.table
    print_table(header, rows)
    print(
        "Brackets: 95% bootstrap intervals over dialogues. *: the paired difference from the first system excludes 0."
    )
    if comparison.differences:
        print_table(["also differs", *header[1:]], comparison.differences)
    print(printable(f"Saved compare.html, compare.csv and compare.tex in {out}"))
