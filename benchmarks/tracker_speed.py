"""Times GLADTracker beside a checkout of salesforce/glad, at the paper's sizes, on the same turns and slots.

    python benchmarks/tracker_speed.py --reference PATH

Both get the same token ids. Ours is timed from text, theirs from ready ids. Tracking is timed warm and cold.
Warm, ours has the encodings of the ontology and of the training split's acts, and its embeddings multiplied out, as a
running system would. Cold, it computes all of those in each call.
The last line is JSON with how many times as fast ours is.
"""

import argparse
import importlib.util
import json
import random
import statistics
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch

import dialogue_pipeline as dp
from dialogue_pipeline.models.trackers.data import TurnExample

BATCH = 50
WARM_UP = 4


def reference_model(path: Path, ours: dp.GLADTracker, gpu: bool) -> tuple[Any, Callable[[TurnExample], Any]]:
    """Their model for our slots and values, and the function that turns our examples into theirs."""
    spec = importlib.util.spec_from_file_location("reference", path / "models" / "glad.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    slots = [*ours.slots, "request", "act"]
    numbered = ([ours.tokens(text) for text in texts] for texts in ours.value_texts(ours.domain))
    values = dict(zip(slots, ours.values(ours.domain), strict=True))
    ontology = SimpleNamespace(slots=slots, values=values, num=dict(zip(slots, numbered, strict=True)))
    vocabulary = type("Vocabulary", (), {"__len__": lambda _: len(ours.tokenizer), "word2index": lambda *_: 3})()
    settings = SimpleNamespace(demb=400, dhid=200, dropout={}, gpu=0 if gpu else None, lr=1e-3)

    def convert(example: TurnExample) -> Any:
        labels = [*example.informs.items(), *(("request", slot) for slot in example.requests)]
        labels += [("act", intent) for intent in example.intents]
        ids = {
            "transcript": ours.tokens(example.text),
            "system_acts": list(map(ours.tokens, ours.act_texts(example.acts))),
        }
        return SimpleNamespace(num=ids, turn_label=[(slot, value) for slot, value in labels if value in values[slot]])

    return module.Model(settings, ontology, vocabulary), convert


def median_seconds(functions: Sequence[Callable[[Any], Any]], inputs: Sequence[Any]) -> list[float]:
    """Each function takes each input in turn, so that both meet the same state of the machine."""
    times: list[list[float]] = [[] for _ in functions]
    for given in inputs:
        for function, taken in zip(functions, times, strict=True):
            start = time.perf_counter()
            function(given)
            if torch.cuda.is_available():
                torch.cuda.synchronize()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[WARM_UP:]) for taken in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, required=True, help="a checkout of salesforce/glad")
    parser.add_argument("--data", default="dstc2")
    parser.add_argument("--batches", type=int, default=12)
    parser.add_argument("--precision", choices=("32", "16-mixed", "bf16-mixed"), default="32", help="for ours")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    half = {"16-mixed": torch.float16, "bf16-mixed": torch.bfloat16}.get(args.precision)

    data = dp.TrackerDataModule(args.data)
    ours = dp.GLADTracker().prepare(data).to(device)
    theirs, convert = reference_model(args.reference, ours, device == "cuda")
    theirs.to(device).set_optimizer()
    optimizer = torch.optim.Adam(ours.parameters(), 1e-3, fused=True)

    def batches(split: str, size: int, count: int) -> list[tuple[list[TurnExample], list[Any]]]:
        examples = random.Random(size).sample(data.examples(data.corpus.split(split)), size * (count + WARM_UP))
        parts = [examples[start : start + size] for start in range(0, len(examples), size)]
        return [(part, list(map(convert, part))) for part in parts]

    def our_step(batch: Any) -> None:
        optimizer.zero_grad()
        with torch.autocast(device, half, enabled=half is not None):
            loss = ours.loss(batch[0])
        loss.backward()
        optimizer.step()

    def their_step(batch: Any) -> None:
        theirs.zero_grad()
        theirs(batch[1])[0].backward()
        theirs.optimizer.step()

    def our_tracking(batch: Any) -> None:
        contexts = [dp.Context(acts=example.acts) for example in batch[0]]
        with torch.autocast(device, half, enabled=half is not None):
            ours.track(contexts, [dp.Utterance.typed(example.text) for example in batch[0]], ours.domain)

    def our_cold_tracking(batch: Any) -> None:
        ours.memo.clear()
        our_tracking(batch)

    def their_tracking(batch: Any) -> None:
        theirs.extract_predictions(theirs(batch[1])[1])

    seconds = {"train": median_seconds([our_step, their_step], batches("train", BATCH, args.batches))}
    ours.eval()
    theirs.eval()
    with torch.inference_mode():
        known = [dp.Context(acts=acts) for acts in {e.acts for e in data.examples(data.corpus.split("train"))}]
        ours.track(known, [dp.Utterance.typed("")] * len(known), ours.domain)
        seconds["batch"] = median_seconds([our_tracking, their_tracking], batches("dev", BATCH, 2 * args.batches))
        seconds["single"] = median_seconds([our_tracking, their_tracking], batches("dev", 1, 8 * args.batches))
        for name, size in ("cold_batch", BATCH), ("cold_single", 1):
            seconds[name] = median_seconds([our_cold_tracking, their_tracking], batches("dev", size, 2 * args.batches))
    for name, (own, other) in seconds.items():
        print(f"{name}: {own * 1000:.1f} ms against {other * 1000:.1f} ms")
    ratios = {name: round(other / own, 1) for name, (own, other) in seconds.items()}
    print(json.dumps(ratios | {"seconds": seconds, "device": device}))


if __name__ == "__main__":
    main()
