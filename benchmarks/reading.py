"""Times reading a table of invented products from each format, and searching it.

    python benchmarks/reading.py [--rows 100000 1000000] [--formats csv parquet] [--work DIR]

Each reading is a process of its own, timed from before the package is imported. The last line is JSON. Linux only.
"""

import argparse
import csv
import json
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import Any

FORMATS = "csv", "jsonl", "json", "parquet", "sqlite", "xlsx"
HEADER = "Name", "Brand", "Features", "Price", "Weight", "Released", "Dispatch time", "In stock", "SKU", "Description"
FEATURES = "foldable", "waterproof", "wireless", "recycled", "handmade", "rechargeable"
SEARCHES = 200


def products(count: int) -> Iterator[list[str]]:
    """Each has a name, a code and a description of its own, and one of 200,000 prices."""
    random = Random(count)

    def word() -> str:
        return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(3))

    words = [word() for _ in range(20_000)]
    for number in range(count):
        grams = random.randrange(5, 5000)
        yield [
            " ".join(random.sample(words, 2)).title(),
            random.choice(words[:500]).title(),
            ", ".join(random.sample(FEATURES, random.randint(1, 3))),
            f"£{random.randrange(100, 200_000) / 100:,.2f}",
            f"{grams} g" if grams < 1000 else f"{grams / 1000:.1f} kg",
            f"{date(2015, 1, 1) + timedelta(random.randrange(4000)):%d/%m/%Y}",
            f"{random.randrange(24):02d}:{random.randrange(60):02d}",
            random.choice(("yes", "no")),
            f"SK-{number:07d}",
            " ".join(random.sample(words, 10)).capitalize() + ".",
        ]


def write(path: Path, count: int) -> None:
    records = (dict(zip(HEADER, row, strict=True)) for row in products(count))
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([HEADER, *products(count)])
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, records)))
    elif path.suffix == ".json":
        path.write_text(json.dumps(list(records)))
    elif path.suffix == ".parquet":
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(records)), path)
    elif path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(f"CREATE TABLE products ({', '.join(map(json.dumps, HEADER))})")
            database.executemany(f"INSERT INTO products VALUES ({', '.join('?' * len(HEADER))})", products(count))
    else:
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in HEADER, *products(count):
            sheet.append(row)
        book.save(path)


def measure(path: Path) -> dict[str, Any]:
    """Each search has wishes that are new: a brand, a feature, a range of prices, a date, and an extreme."""
    start = time.perf_counter()
    import dialogue_pipeline as dp

    domain = dp.load_domain(path)
    seconds, random, times = time.perf_counter() - start, Random(0), []
    values = domain.ontology.informable
    for _ in range(SEARCHES):
        wishes = {
            "price": dp.Wish(low=dp.End(random.uniform(1, 200)), high=dp.End(random.uniform(1000, 2000))),
            "released": dp.Wish(low=dp.End(date(2015, 1, 1).toordinal() + random.randrange(1000))),
            "weight": dp.Wish(extreme=random.choice(("lowest", "highest"))),
            "features": dp.Wish((random.choice(FEATURES),)),
        } | random.choice(({}, {"brand": dp.Wish((random.choice(values["brand"]),))}))
        start = time.perf_counter()
        matches = domain.database.search(wishes)
        len(matches), domain.database.get(next(iter(matches), None))
        times.append(1000 * (time.perf_counter() - start))
    return {
        "seconds": round(seconds, 2),
        "megabytes": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6),
        "search_ms": round(statistics.median(times), 2),
        "slowest_search_ms": round(max(times), 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    parser.add_argument("--work", type=Path, help="where the tables are kept between runs")
    parser.add_argument("--one", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.one:
        print(json.dumps(measure(args.one) if args.one.exists() else write(args.one, args.rows[0])))
        return
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        for count in args.rows:
            for suffix in args.formats:
                path = (args.work or Path(scratch)) / f"products-{count}.{suffix}"
                command = [sys.executable, __file__, "--one", str(path), "--rows", str(count)]
                for _ in range(1 if path.exists() else 2):  # the first writes it
                    done = subprocess.run(command, capture_output=True, text=True, check=False)
                results[path.name] = done.stderr.splitlines()[-1] if done.returncode else json.loads(done.stdout)
                print(path.name, results[path.name], flush=True)
    print(json.dumps(results))


if __name__ == "__main__":
    main()
