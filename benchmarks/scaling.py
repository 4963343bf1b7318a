"""Times every interface of every recipe, at the usual size and at ten times the rows, values and dialogues.

    python benchmarks/scaling.py [--work DIR] [MODEL ...]

Each MODEL is a finished run, whose `dp.load`, `say`, `chat` and HTTP are timed too. The last line is JSON. Linux only.
"""

import argparse
import csv
import gc
import json
import multiprocessing
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from typing import Any

import pytorch_lightning as pl

import dialogue_pipeline as dp
from dialogue_pipeline.cli.training import evaluate
from dialogue_pipeline.corpora.sources import load_domain
from dialogue_pipeline.simulation.dialogues import simulate_dialogues
from dialogue_pipeline.tables.stored import read_domain_json
from dialogue_pipeline.training import recipes
from serving import served

RECIPES = "grounded", "glad", "handcrafted", "ndm", "copynet"
SIZES = {"usual": (500, 20, 200), "rows": (5000, 20, 200), "values": (500, 200, 200), "dialogues": (500, 20, 2000)}
TURNS = 240


def write_table(path: Path, rows: int, brands: int) -> Path:
    """Invented products, each with a name of its own."""
    random = Random(rows)

    def word() -> str:
        return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(3)).title()

    makers, colours = [word() for _ in range(brands)], ["black", "white", "red", "green", "blue", "yellow"]
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "brand", "colour", "price", "waterproof", "phone"])
        for number in range(rows):
            facts = random.choice(makers), random.choice(colours), f"${random.randrange(5, 500)}"
            table.writerow([f"{word()} {word()}", *facts, random.choice(["yes", "no"]), f"0163{number:07d}"])
    return path


def write_corpus(path: Path, rows: int, brands: int, dialogues: int) -> Path:
    domain = load_domain(write_table(path.with_suffix(".csv"), rows, brands))
    sizes = {"train": dialogues, "dev": dialogues // 10, "test": dialogues // 10}
    dp.export(dp.Corpus.of("products", domain, {s: simulate_dialogues(domain, n, s) for s, n in sizes.items()}), path)
    return path


def seconds(function: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[float, Any]:
    gc.collect()
    start = time.perf_counter()
    result = function(*args, **kwargs)
    return round(time.perf_counter() - start, 3), result


class Stopwatch(pl.Callback):
    """Keeps the seconds of each fit in this process."""

    fits: list[float] = []  # noqa: RUF012

    def setup(self, *_: Any, **__: Any) -> None:
        self.start = time.perf_counter()

    def on_fit_end(self, *_: Any) -> None:
        self.fits.append(round(time.perf_counter() - self.start, 3))


def turn_times(turn: Callable[[str, Any], Any], texts: list[str], length: int) -> dict[str, float]:
    """Milliseconds a turn, over conversations of that length. A turn takes and gives what carries the conversation."""
    times, carried = [], turn("hello", None)
    for number, text in enumerate(texts):
        start = time.perf_counter()
        carried = turn(text, carried if number % length else None)
        times.append(1000 * (time.perf_counter() - start))
    return {"median": round(statistics.median(times), 2), "p99": round(statistics.quantiles(times, n=100)[98], 2)}


def of_model(folder: Path) -> dict[str, Any]:
    read_domain_json.cache_clear()
    load, agent = seconds(dp.load, folder)
    texts = [turn.transcript for dialogue in simulate_dialogues(agent.domain, 100, "test") for turn in dialogue.turns]
    texts = texts[:TURNS]
    command = [sys.executable, "-m", "dialogue_pipeline", "chat", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as chat:
        greeting, _ = seconds(chat.stdout.readline)
        chat.kill()

    def say(text: str, conversation: dp.Conversation | None) -> dp.Conversation:
        conversation = conversation or agent.start()
        conversation.say(text)
        return conversation

    def post(text: str, context: Any) -> Any:
        body = json.dumps({"text": text, "context": context})
        connection.request("POST", "/v1/turn", body, {"content-type": "application/json"})
        return json.load(connection.getresponse())["context"]

    found = {"load": load, "greeting": greeting, "say": turn_times(say, texts, 6), "long": turn_times(say, texts, 60)}
    with served(folder, 1) as (port, _):
        connection = HTTPConnection("127.0.0.1", port)
        return found | {"http": turn_times(post, texts, 6)}


def of_recipe(recipe: str, source: Path, folder: Path) -> dict[str, Any]:
    """One epoch of each stage."""
    read, corpus = seconds(dp.load_corpus, str(source))
    quiet = {"trainer.logger": False, "trainer.enable_progress_bar": False}
    settings = {"data.source": source, "data.simulated": 0, "simulate": 0, "overwrite": None}
    settings["trainer.max_epochs"] = int(recipe != "handcrafted")
    recipes.train(recipe, folder, settings | quiet | {"trainer.callbacks": [{"class_path": f"{__name__}.Stopwatch"}]})
    found = {"read": read, "fits": Stopwatch.fits}
    found["evaluate"], _ = seconds(evaluate, str(folder), None, "test", None, None, str(folder), quiet)
    found["simulate"], _ = seconds(dp.simulate, dp.load(folder), count=len(corpus.split("test")))
    return found | of_model(folder) | {"gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--work", type=Path, default=Path("runs/results"))
    parser.add_argument("--recipes", nargs="*", default=RECIPES)
    args = parser.parse_args()
    (work := args.work.resolve() / "scaling").mkdir(parents=True, exist_ok=True)
    sources = {name: write_corpus(work / f"{name}.jsonl", *size) for name, size in SIZES.items()}
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        models = {folder.name: fresh.apply(of_model, [folder]) for folder in args.models}
        sizes = {
            recipe: {name: fresh.apply(of_recipe, [recipe, source, work / recipe]) for name, source in sources.items()}
            for recipe in args.recipes
        }
    print(json.dumps({"models": models, "sizes": sizes}))
