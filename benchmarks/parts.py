"""Measurements that no command gives. Each prints one line of JSON.

python benchmarks/parts.py withheld          recall of ten common foods that training never saw
python benchmarks/parts.py with_dev          the match tracker on ASR, trained on the dev calls too
python benchmarks/parts.py n_best            the match tracker on the live n-best lists alone, which is GLAD's input
python benchmarks/parts.py corrupted         what the reply check makes of logged sentences, as they are and falsified
python benchmarks/parts.py answers MODEL...  how each model reads the answers of answers.json to its own questions
python benchmarks/parts.py speed MODEL       loading DSTC2, tracking one turn, and act-level dialogues a second
"""

import json
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytorch_lightning as pl
import torch
from msgspec.structs import replace

import dialogue_pipeline as dp
from dialogue_pipeline.assistant.check import says_its_acts
from dialogue_pipeline.assistant.replay import replay
from dialogue_pipeline.corpora import sources
from dialogue_pipeline.language.delex import PLACEHOLDER, delexicalise, keywords, lexicalise
from dialogue_pipeline.models.metrics.tracking import TrackingScores
from dialogue_pipeline.simulation.channel import Channel
from dialogue_pipeline.simulation.episodes import play
from dialogue_pipeline.simulation.goals import Goals
from dialogue_pipeline.tables.database import domain_of
from runs import HERE, SEEDS


def fitted(data: dp.DialogueDataModule, seed: int) -> tuple[dp.MatchTracker, pl.Trainer]:
    """With the schedule of the config `match_tracker`, which no score on dev changes."""
    pl.seed_everything(seed)
    tracker = dp.MatchTracker()
    trainer = pl.Trainer(
        max_epochs=5, limit_val_batches=0, gradient_clip_val=1, logger=False, enable_checkpointing=False
    )
    trainer.fit(tracker, datamodule=data)
    return tracker.eval(), trainer


def with_dev() -> list[dict[str, float]]:
    corpus = dp.load_corpus("dstc2")
    splits = corpus.splits | {"train": corpus.split("train") + corpus.split("dev")}
    data = dp.DialogueDataModule(dp.Corpus.of("dstc2", corpus.domain, splits), input="asr")
    results = []
    for seed in SEEDS:
        tracker, trainer = fitted(data, seed)
        trainer.test(tracker, datamodule=data, verbose=False)
        results.append(tracker.results["predicted"])
    return results


def n_best() -> list[float]:
    """The tracker never sees a parse. They only decide which turns the challenge scores."""
    corpus = dp.load_corpus("dstc2")

    def without_parses(dialogue: dp.Dialogue) -> dp.Dialogue:
        turns = (replace(turn, speech=dp.Utterance(turn.speech.hypotheses)) for turn in dialogue.turns)
        return replace(dialogue, turns=tuple(turns))

    splits = {name: tuple(map(without_parses, dialogues)) for name, dialogues in corpus.splits.items()}
    data = dp.DialogueDataModule(dp.Corpus.of("dstc2", corpus.domain, splits), input="asr-live")
    logged, results = {dialogue.id: dialogue for dialogue in corpus.split("test")}, []
    for seed in SEEDS:
        traces = replay(splits["test"], corpus.domain, fitted(data, seed)[0], "asr-live")
        scores = TrackingScores(corpus.domain)
        scores.update([replace(trace, dialogue=logged[trace.dialogue.id]) for trace in traces])
        results.append(scores.compute()["joint_goal_official"])
    return results


def corrupted() -> dict[str, dict[str, list[int]]]:
    """How many distinct test sentences pass, and of how many. Those that pass are then falsified in two ways."""
    figures = {}
    for name in ("dstc2", "camrest676"):
        corpus = dp.load_corpus(name)
        turns = (turn for dialogue in corpus.split("test") for turn in dialogue.turns if not turn.faulty)
        logged = {(turn.system_text, turn.system_acts) for turn in turns if keywords(turn.system_acts)}
        true = [(text, acts) for text, acts in logged if says_its_acts(text, acts, corpus.domain)]
        figures[name] = {"logged": [len(true), len(logged)]}
        for kind, falsified in ("swapped", _swapped), ("negated", _negated):
            verdicts = [says_its_acts(t, acts, corpus.domain) for text, acts in true for t in falsified(text, acts)]
            figures[name][kind] = [sum(verdicts), len(verdicts)]
    return figures


def _swapped(text: str, acts: tuple[dp.Act, ...]) -> Iterator[str]:
    """With the values of two slots in each other's place."""
    values = keywords(acts)
    for one, other in combinations(values, 2):
        if one.strip("[].23456789") != other.strip("[].23456789"):
            yield lexicalise(delexicalise(text, values), values | {one: values[other], other: values[one]})


def _negated(text: str, acts: tuple[dp.Act, ...]) -> Iterator[str]:
    """With a denial just before a value, or before the word that leads to it."""
    values = keywords(acts)
    said = delexicalise(text, values).split()
    places = {max(0, n - back) for n, word in enumerate(said) if PLACEHOLDER.search(word) for back in (0, 1)}
    for place, denial in product(places, ("not", "never", "no longer", "hardly", "anything but", "far from")):
        yield lexicalise(" ".join([*said[:place], denial, *said[place:]]), values)


def withheld() -> dict[str, object]:
    """The foods leave the ontology and the table, and so does each training call in which anybody names one."""
    corpus = dp.load_corpus("dstc2")
    said = Counter(a.value for d in corpus.split("train") for t in d.turns for a in t.user_acts if a.slot == "food")
    foods = [food for food, _ in said.most_common() if food not in (None, "dontcare")][:10]

    def names_one(turn: dp.Turn) -> bool:
        return turn.goals.get("food") in foods or any(food in f"{turn.transcript} {turn.system_text}" for food in foods)

    splits = {s: tuple(d for d in corpus.split(s) if not any(map(names_one, d.turns))) for s in ("train", "dev")}
    ontology = corpus.domain.ontology
    slots = tuple(replace(s, values=tuple(v for v in s.values if v not in foods), synonyms={}) for s in ontology.slots)
    rows = [row for row in corpus.domain.database.rows.values() if row.get("food") not in foods]
    reduced = dp.Corpus.of("dstc2", domain_of(replace(ontology, slots=slots), rows), splits)
    tracker, _ = fitted(dp.DialogueDataModule(reduced, epoch_size=4000), 0)
    found = [
        trace.state.goals.get("food") == food
        for trace in replay(corpus.split("test"), corpus.domain, tracker)
        if (food := trace.turn.goals.get("food")) in foods and dp.Act("inform", "food", food) in trace.turn.user_acts
    ]
    return {
        "foods": foods,
        "training_calls": len(splits["train"]),
        "mentions": len(found),
        "recall": sum(found) / len(found),
    }


def answers(*models: str) -> dict[str, dict[str, float]]:
    """Each answer follows a question about each searchable slot but the yes-or-no ones."""
    said, figures = json.loads((HERE / "answers.json").read_text(encoding="utf-8")), {}
    for agent, model in zip(map(dp.load, models), models, strict=True):
        ontology = agent.domain.ontology
        asked = [slot for slot in ontology.searchable if not ontology[slot].kind.binary]
        off_topic, indifferent = (
            [(slot, agent.start({"acts": [["request", slot, None]]}).say(text).state) for slot in asked for text in of]
            for of in (said["off_topic"], said["indifferent"])
        )
        figures[Path(model).name] = {
            "off_topic": statistics.fmean(not state.changed for _, state in off_topic),
            "indifferent": statistics.fmean(state.goals == {slot: "dontcare"} for slot, state in indifferent),
        }
    return figures


def speed(model: str) -> dict[str, object]:
    import datasets  # noqa: F401 - the times of loading leave imports aside

    figures: dict[str, object] = {}
    with tempfile.TemporaryDirectory() as os.environ["DIALOGUE_PIPELINE_CACHE"]:
        for name in ("load_cold_s", "load_cached_s"):
            sources._latest.clear()
            start = time.perf_counter()
            corpus = dp.load_corpus("dstc2")
            figures[name] = round(time.perf_counter() - start, 2)
    agent = dp.load(model)
    system, domain = agent.system, agent.domain
    with torch.inference_mode():
        for input in ("transcript", "asr"):
            times = []
            for trace in replay(corpus.split("test")[:100], domain):
                heard, start = trace.turn.heard(input), time.perf_counter()
                system.tracker.track([trace.decided], [heard], domain)
                times.append(1000 * (time.perf_counter() - start))
            figures[f"track_{input}_ms"] = round(statistics.median(times), 2)
        channel, goals = (
            Channel(system.tracker, corpus.split("dev"), domain, "asr"),
            Goals(domain, corpus.split("test")),
        )
        start = time.perf_counter()
        play(lambda _, contexts: system.policy.decide(contexts, domain), goals, [channel], 2000, Random(0))
    return figures | {"dialogues_a_second": round(2000 / (time.perf_counter() - start))}


if __name__ == "__main__":
    parts = {part.__name__: part for part in (withheld, with_dev, n_best, corrupted, answers, speed)}
    print(json.dumps(parts[sys.argv[1]](*sys.argv[2:])))
