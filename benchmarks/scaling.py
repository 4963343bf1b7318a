"""Times each interface at the usual size, and at ten times the rows, values, dialogues and conversation length.

    python benchmarks/scaling.py [--work DIR] [MODEL ...]

Each MODEL is a finished run on DSTC2 or the demo, whose `dp.load`, `say` and `chat` are timed too.
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import pytorch_lightning as pl
import torch

import dialogue_pipeline as dp
from dialogue_pipeline.corpora.sources import load_domain
from dialogue_pipeline.simulation.dialogues import simulate_dialogues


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


def seconds(function: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*args, **kwargs)
    return round(time.perf_counter() - start, 3), result


def say_times(agent: dp.Agent, texts: list[str], length: int) -> dict[str, float]:
    """Milliseconds a turn, over conversations of that length."""
    times, chat = [], agent.start()
    chat.say("hello")
    for number, text in enumerate(texts):
        chat = agent.start() if number % length == 0 else chat
        start = time.perf_counter()
        chat.say(text)
        times.append(1000 * (time.perf_counter() - start))
    return {"median": round(statistics.median(times), 2), "p99": round(statistics.quantiles(times, n=100)[98], 2)}


def messages(domain: dp.Domain, count: int = 600) -> list[str]:
    return [turn.transcript for dialogue in simulate_dialogues(domain, 150, "test") for turn in dialogue.turns][:count]


def of_model(folder: Path) -> dict[str, Any]:
    load, agent = seconds(dp.load, folder)
    command = [sys.executable, "-m", "dialogue_pipeline", "chat", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as chat:
        greeting, _ = seconds(chat.stdout.readline)
        chat.kill()
    texts = messages(agent.domain, 300)
    return {
        "load": load,
        "greeting": greeting,
        "say": say_times(agent, texts, 6),
        "say, 60 turns": say_times(agent, texts, 60),
    }


def of_size(work: Path, rows: int, brands: int, dialogues: int) -> dict[str, Any]:
    """One epoch of each stage of the grounded recipe."""
    found: dict[str, Any] = {}
    found["read"], domain = seconds(load_domain, write_table(work / "products.csv", rows, brands))
    sizes = {"train": dialogues, "dev": dialogues // 10, "test": dialogues // 10}
    found["write dialogues"], splits = seconds(lambda: {s: simulate_dialogues(domain, n, s) for s, n in sizes.items()})
    corpus, tracker = dp.Corpus.of("products", domain, splits), dp.MatchTracker()
    quiet = {
        "logger": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
    }

    def trainer() -> pl.Trainer:
        return pl.Trainer(max_epochs=1, devices=1, num_sanity_val_steps=0, **quiet)

    found["fit tracker"], _ = seconds(trainer().fit, tracker, datamodule=dp.DialogueDataModule(corpus))
    system = dp.PipelineSystem(tracker, dp.MLPPolicy(), dp.PointerGenerator(48, 1, 0.0, constrained=True))
    data = dp.PipelineDataModule(corpus, batch_size=128)
    found["fit pipeline"], _ = seconds(trainer().fit, system, datamodule=data)
    found["evaluate"], _ = seconds(trainer().test, system, datamodule=data, verbose=False)
    agent = dp.Agent(system.eval(), domain)
    found["simulate"], _ = seconds(dp.simulate, agent, count=dialogues // 5)
    return found | {"say (ms)": say_times(agent, messages(domain, 300), 6)["median"]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--work", type=Path, default=Path("runs/results"))
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    sizes = {
        "usual": (1000, 20, 200),
        "rows": (10_000, 20, 200),
        "values": (1000, 200, 200),
        "dialogues": (1000, 20, 2000),
    }
    figures = {"models": {folder.name: of_model(folder) for folder in args.models}}
    figures["sizes"] = {name: of_size(args.work, *size) for name, size in sizes.items()}
    (args.work / "scaling.json").write_text(json.dumps(figures))
    print(json.dumps(figures))
