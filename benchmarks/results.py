"""Regenerates the figures of docs/results.md, first making whatever runs and measurements are missing.

    python benchmarks/results.py --reference PATH_OF_SALESFORCE_GLAD

Each table stands between two comments that name the function here which writes it.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from dialogue_pipeline.evaluation.intervals import interval
from runs import ABLATIONS, HERE, RUNS, SEEDS, TABLES, run

PAGE = HERE.parent / "docs" / "results.md"
Rows = Iterable[Iterable[Any]]
work = Path("runs/results")


def read(folder: str, file: str = "metrics") -> Any:
    return json.loads((work / folder / f"{file}.json").read_text())


def seeds(folder: str, key: str) -> float:
    return fmean(read(folder.replace("#", str(seed)))[key] for seed in SEEDS)


def cost(folder: str) -> str:
    first = read(folder, "timing")[0]
    return f"{first['seconds']:.0f} s, {first['gigabytes']:.2f} GB"


def pang() -> Rows:
    ours = read("glad")["conditions"]
    his = {
        "joint_goal": [None] * 4,
        "turn_goal": [0.756, 1.0, 0.742, 1.0],
        "request": [0.994, 1.0, 0.994, 1.0],
        "act_types": [0.479, 0.490, 1.0, 1.0],
        "entity_info": [0.546, 0.549, 1.0, 1.0],
        "response": [0.371, 0.367, 0.675, 0.675],
    }
    yield ["ours (Pang's)", *(f"`{condition}`" for condition in ours)]
    for key, printed in his.items():
        pairs = zip(ours.values(), printed, strict=True)
        yield [f"`{key}`", *(f"{of[key]:.3f}" + (f" ({figure:.3f})" if figure else "") for of, figure in pairs)]


def pang_generators() -> Rows:
    yield ["`response`", "ours", "with gold acts", "Pang", "with gold acts"]
    for name, folder, *his in (
        ("pointer generator", "glad", 0.371, 0.675),
        ("gate off", "glad-no-gate", 0.023, ""),
        ("voice off", "glad-no-voice", "", ""),
    ):
        yield [name, read(folder)["response"], read(folder)["conditions"]["gold_acts"]["response"], *his]
    yield ["copy network", read("copynet")["response"], "", 0.480, ""]


def tracking() -> Rows:
    yield ["test set and input", "figure", "match tracker", "its `calibration_error`", "keyword rules"]
    for name, key, match, rules in (
        ("DSTC2: live ASR, SLU, batch ASR", "joint_goal_official", "match-asr-#", "handcrafted/asr"),
        ("DSTC2: live ASR and SLU", "joint_goal_official", "match-live-#", None),
        ("DSTC2: transcripts", "joint_goal", "match-asr-#/transcript", "handcrafted"),
        ("DSTC2: transcripts", "request", "match-asr-#/transcript", "handcrafted"),
        ("WOZ 2.0", "joint_goal", "match-woz-#", None),
    ):
        calibration = seeds(match, "calibration_error") if key != "request" else ""
        yield [name, f"`{key}`", f"{seeds(match, key):.4f}", calibration, read(rules)[key] if rules else ""]
    official, calibration = (
        fmean(of[key] for of in read(".", "with_dev")) for key in ("joint_goal_official", "calibration_error")
    )
    yield ["DSTC2: live ASR alone", "`joint_goal_official`", f"{fmean(read('.', 'n_best')):.4f}", "", ""]
    yield ["DSTC2: all ASR, trained on dev too", "`joint_goal_official`", f"{official:.4f}", calibration, ""]


def glad_gap() -> Rows:
    yield ["GLAD", "`glad_tracker`", "at the paper's sizes", "Zhong et al. (2018)"]
    for name, key, folder, theirs in (
        ("DSTC2, live ASR", "joint_goal_official", "glad-asr", 0.745),
        ("WOZ 2.0", "joint_goal", "glad-woz", 0.881),
    ):
        yield [name, read(folder)[key], read(f"{folder}-wide")[key], theirs]


def ablation() -> Rows:
    yield ["DSTC2 dev, all ASR sources, one seed", "`joint_goal_official`", "`calibration_error`"]
    for name, option in {"none": None, **ABLATIONS}.items():
        found = read(f"ablation-{name}")
        yield [f"`{option}`" if option else "as shipped", found["joint_goal_official"], found["calibration_error"]]


def unseen_values() -> Rows:
    found = read(".", "withheld")
    yield ["foods withheld", "training calls left", "test mentions", "recall"]
    yield [", ".join(found["foods"]), found["training_calls"], found["mentions"], found["recall"]]


SIMULATED = {
    "`grounded`": ("grounded", "grounded-asr/simulated-asr"),
    "its imitation start": ("grounded-asr/imitation/simulated-transcript", "grounded-asr/imitation/simulated-asr"),
    "`handcrafted`": ("handcrafted", "handcrafted/simulated-asr"),
    "`glad`": ("glad", "glad-simulated/simulated-asr"),
}


def simulation() -> Rows:
    yield [
        "",
        "success, clean",
        "turns",
        "success, ASR",
        "turns",
        "`grounded` less this, ASR: success",
        "turns",
    ]
    keys = "sim_success", "sim_turns"
    best = read(SIMULATED["`grounded`"][1], "simulation")["dialogues"]
    for name, folders in SIMULATED.items():
        clean, noisy = (read(folder, "simulation") for folder in folders)
        gaps = (interval(np.subtract(best[key], noisy["dialogues"][key])) for key in keys)
        paired = ("{:+.3f} ({:+.3f} to {:+.3f})".format(*gap) * (name != "`grounded`") for gap in gaps)
        yield [name, *(of[key] for of in (clean, noisy) for key in keys), *paired]


def rescues() -> Rows:
    keys = "sim_rescued", "sim_success_unrescued"
    yield ["", *(f"`{key}`, {input}" for input in ("clean", "ASR") for key in keys)]
    for name, folders in SIMULATED.items():
        yield [name, *(read(folder, "simulation")[key] for folder in folders for key in keys)]


def reply_check() -> Rows:
    yield ["sentences that pass", "as logged", "with two values swapped", "with a denial put in"]
    for corpus, found in read(".", "corrupted").items():
        yield [f"`{corpus}`", *(f"{passed:,} of {total:,}" for passed, total in found.values())]


def simulation_seeds() -> Rows:
    folders = "grounded-asr", *(f"grounded-seed-{seed}" for seed in SEEDS[1:])
    found = [read(f"{folder}/simulated-asr", "simulation")["sim_success"] for folder in folders]
    yield ["", *(f"seed {seed}" for seed in SEEDS), "mean"]
    yield ["`grounded`'s success, ASR", *(f"{success:.4f}" for success in (*found, fmean(found)))]


def sentences() -> Rows:
    found = read("grounded-asr/simulated-asr", "simulation")
    yield ["the users' sentences", "recorded", "value swapped in", "written from a pattern"]
    yield ["`grounded`, ASR", *(found[f"{source}_sentences"] for source in ("recorded", "swapped", "template"))]


def imitation() -> Rows:
    keys = "joint_goal_official", "act_types", "response", "faithful"
    yield ["`grounded` on the test calls, `--input asr`", *(f"`{key}`" for key in keys)]
    for name, folder in ("imitation alone", "grounded-asr/imitation"), ("after reinforcement", "grounded-asr"):
        yield [name, *map(read(folder).get, keys)]


def tables() -> Rows:
    keys = "sim_success", "sim_turns", "sim_rescued", "sim_success_unrescued"
    yield ["table", *(f"`{key}`" for key in keys)]
    for name in ("demo", *TABLES, "large"):
        yield [{"large": "100,000 invented products"}.get(name, name), *map(read(name).get, keys)]


def answers() -> Rows:
    yield ["after a question", "off-topic remarks that change nothing", 'ways to say "any" that are read so']
    for name, of in read(".", "answers").items():
        yield [{"grounded": "DSTC2"}.get(name, name), of["off_topic"], of["indifferent"]]


def table_only() -> Rows:
    yield ["`joint_goal`, trained on `CamRest.json` alone", "DSTC2 transcripts", "WOZ 2.0"]
    for name, folder in (
        ("with the 8 synonyms of `benchmarks/camrest.yaml`", "table-only"),
        ("without", "table-only-plain"),
    ):
        yield [name, *(read(f"{folder}/{corpus}")["joint_goal"] for corpus in ("dstc2", "woz"))]


def _beside(ours: float | None, his: float | None) -> str:
    return "" if ours is None else f"{ours:.3f}" + (f" ({his:.3f})" if his else "")


def wen_trackers() -> Rows:
    keys = [f"{kind}_{figure}" for kind in ("inform", "request") for figure in ("precision", "recall", "f1")]
    yield ["ours (Wen's)", *(f"`{key}`" for key in keys)]
    yield [
        "cnn",
        *map(
            _beside,
            (seeds("ndm-#/tracker", key) for key in keys),
            (0.9977, 0.9609, 0.9789, 0.9866, 0.9379, 0.9616),
            strict=True,
        ),
    ]
    yield [
        "ngram",
        *map(
            _beside, map(read("jordan-ngram").get, keys), (0.9934, 0.9442, 0.9682, 0.9856, 0.9014, 0.9416), strict=True
        ),
    ]


def wen_systems() -> Rows:
    keys = "match", "success", "bleu_top5", "bleu", "unasked", "faithful"
    yield ["config: ours (Wen's)", *(f"`{key}`" for key in keys)]
    for row, *his in (
        ("seq2seq", None, None, 0.1650, 0.1718),
        ("turns", None, None, 0.1813, 0.1861),
        ("no_requests", 0.8970, 0.3060, 0.1769, 0.1799),
        ("cnn", 0.8882, 0.5852, 0.2354, 0.2429),
        ("plain", 0.8634, 0.7516, 0.2184, 0.2313),
        ("weighted", 0.8604, 0.7840, 0.2222, 0.2280),
        ("attention", 0.9088, 0.8002, 0.2286, 0.2388),
    ):
        yield [f"`ndm_{row}`", *map(_beside, map(read(f"wen-{row}").get, keys), (*his, None, None), strict=True)]
    best = 0.9088, 0.8382, 0.2304, 0.2369, None, None
    yield ["`ndm_attention_weighted`", *map(_beside, (seeds("ndm-#", key) for key in keys), best, strict=True)]
    yield ["the same with the match tracker", *(seeds("ndm-match-#", key) for key in keys)]


def recipes() -> Rows:
    times = read(".", "scaling")["models"]
    keys = "response", "faithful", "sim_success", "sim_rescued", "sim_success_unrescued"
    yield ["DSTC2 transcripts", *(f"`{key}`" for key in keys), "`train`", "`say`"]
    for folder in ("glad", "grounded", "handcrafted", "ndm-dstc2", "copynet"):
        figures = map(read(folder).get, keys)
        yield [
            f"`{folder.partition('-')[0]}`",
            *figures,
            cost(folder),
            "{median} ms".format(**times[folder]["say"]),
        ]


def glad_speed() -> Rows:
    found = read(".", "reference")
    yield ["", "ours", "`salesforce/glad`", "times as fast"]
    for key, name in {
        "train": "a training step of 50 turns",
        "batch": "tracking 50 turns, warm",
        "cold_batch": "tracking 50 turns, cold",
        "single": "one turn, warm",
        "cold_single": "one turn, cold",
    }.items():
        yield [name, *(f"{1000 * seconds:.1f} ms" for seconds in found["seconds"][key]), f"{found[key]}"]


def speed() -> Rows:
    parts, http = read(".", "speed"), read(".", "serving")
    yield ["", "measured"]
    yield ["loading DSTC2, cold and cached", "{load_cold_s} s and {load_cached_s} s".format(**parts)]
    yield ["`fit` of the match tracker on DSTC2", cost("match-timed")]
    yield [
        "tracking one turn, typed and with all ASR sources",
        "{track_transcript_ms} ms and {track_asr_ms} ms".format(**parts),
    ]
    yield ["act-level simulator with the MLP policy", f"{parts['dialogues_a_second']:,} dialogues a second"]
    yield ["`train` on the demo", cost("demo")]
    yield ["`train` on 100,000 rows", cost("large")]
    yield ["`train --recipe ndm` on CamRest676", cost("ndm-0")]
    yield [
        "`serve --workers 2`, 32 clients",
        "{turns_a_second} turns a second, 99th percentile {p99_ms} ms".format(**http),
    ]
    yield [
        f"... over {http['turns']:,} turns",
        "{errors} errors, {mixed_up} mixed up, {megabytes[0]} MB after the first tenth".format(**http)
        + f" and {http['megabytes'][-1]} MB at the end",
    ]


_INTERFACES = "`dp.load` (s)", "`chat` greets (s)", "`say` (ms)", "in 60 turns (ms)", "HTTP (ms)"


def reading() -> Rows:
    yield ["", "read (s)", "peak memory (MB)", "search, median (ms)", "slowest (ms)"]
    for name, of in read(".", "reading").items():
        count, suffix = name.removeprefix("products-").split(".")
        if isinstance(of, dict):  # otherwise it was refused
            yield [f"{int(count):,} rows, `{suffix}`", *map(str, of.values())]


def _interfaces(of: Any) -> list[str]:
    return [
        f"{figure:.2f}" for figure in (of["load"], of["greeting"], *(of[k]["median"] for k in ("say", "long", "http")))
    ]


def interfaces() -> Rows:
    yield ["", *_INTERFACES, "`say`, 99th percentile (ms)"]
    for name, of in read(".", "scaling")["models"].items():
        yield [
            "100,000 rows" if name == "large" else f"`{name.partition('-')[0]}`",
            *_interfaces(of),
            f"{of['say']['p99']}",
        ]


def scaling() -> Rows:
    yield ["", "read (s)", "each `fit` (s)", "`evaluate` (s)", "`simulate` (s)", *_INTERFACES, "GB"]
    for recipe, sizes in read(".", "scaling")["sizes"].items():
        for size, of in sizes.items():
            read_s, evaluate, simulate, memory = (f"{of[k]:.2f}" for k in ("read", "evaluate", "simulate", "gigabytes"))
            name, fits = (
                f"`{recipe}`" if size == "usual" else f"10 times the {size}",
                " + ".join(f"{s:.1f}" for s in of["fits"]),
            )
            yield [name, read_s, fits, evaluate, simulate, *_interfaces(of), memory]


def markdown(rows: Rows) -> str:
    header, *body = ([f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def measure(name: str, script: str, *args: Any) -> None:
    if not (work / f"{name}.json").exists():
        printed = subprocess.run([sys.executable, HERE / script, *args], check=True, stdout=subprocess.PIPE).stdout
        (work / f"{name}.json").write_bytes(printed.splitlines()[-1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", required=True, help="a checkout of salesforce/glad")
    parser.add_argument("--work", type=Path, default=work)
    options = parser.parse_args()
    work = options.work.resolve()
    for name in RUNS:
        run(name, work)
    measure("reference", "tracker_speed.py", "--reference", options.reference)
    measure("withheld", "parts.py", "withheld")
    measure("with_dev", "parts.py", "with_dev")
    measure("n_best", "parts.py", "n_best")
    measure("corrupted", "parts.py", "corrupted")
    measure("answers", "parts.py", "answers", *(work / name for name in ("demo", *TABLES, "grounded")))
    measure("speed", "parts.py", "speed", work / "grounded")
    measure("reading", "reading.py")
    measure("serving", "serving.py", work / "grounded")
    models = "glad", "grounded", "handcrafted", "ndm-dstc2", "copynet", "large"
    measure("scaling", "scaling.py", "--work", work, *(work / name for name in models))
    table = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    PAGE.write_text(table.sub(lambda m: f"{m[1]}{markdown(globals()[m[2]]())}\n{m[3]}", PAGE.read_text()))
