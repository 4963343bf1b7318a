"""The runs behind docs/results.md. Each is ordinary commands, and is skipped once it is complete.

    python benchmarks/runs.py [--work DIR] [PATTERN ...]

Times mean something only when nothing else is running.
"""

import argparse
import fnmatch
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
SEEDS = (0, 1, 2)
NDM_ROWS = ("seq2seq", "turns", "no_requests", "cnn", "plain", "weighted", "attention")
TABLES = ("hotels", "laptops", "ferries")
MATCH = "--config match_tracker"
ABLATIONS = {
    "simulated": "--data.simulated 1000",
    "no-near": "--model.near false",
    "no-averaging": "--model.averaging 0",
    "asr-alone": "--data.together false",
}


def fitted(options: str, split: str = "test") -> list[str]:
    return [f"fit {options} --out OUT --overwrite", f"evaluate OUT --split {split} --out OUT"]


def simulated(*inputs: str, model: str = "OUT", folder: str = "OUT") -> list[str]:
    return [f"simulate {model} --input {input} --out {folder}/simulated-{input}" for input in inputs]


def train(options: str) -> str:
    return f"train {options} --out OUT --overwrite"


def zero_shot(source: str) -> list[str]:
    scored = [f"evaluate OUT --data {corpus} --out OUT/{corpus}" for corpus in ("dstc2", "woz")]
    return [f"fit --config match_tracker --data.source {source} --out OUT --overwrite", *scored]


PANG = "--config glad_pipeline --data.source dstc2 --model.tracker glad/tracker"
GLAD_ASR = "--config glad_tracker --data.source dstc2 --data.input asr-live --trainer.max_epochs 6"
GLAD_WOZ = (
    "--config glad_tracker --data.source woz --trainer.max_epochs 24 --patience 8 --model.learning_rate_decay 0.95"
)
PAPER_SIZES = "--model.embedding_size 400 --model.hidden_size 200 --model.learning_rate 0.001"
RUNS = {
    "glad": [train("--data dstc2 --recipe glad")],
    "glad-simulated": simulated("asr", model="glad"),
    "glad-no-gate": fitted(f"{PANG} --model.generator.gate false"),
    "glad-no-voice": fitted(f"{PANG} --model.generator.voice false --model.policy.voice false"),
    "glad-asr": fitted(GLAD_ASR),
    "glad-woz": fitted(GLAD_WOZ),
    "glad-asr-wide": fitted(f"{GLAD_ASR} {PAPER_SIZES}"),
    "glad-woz-wide": fitted(f"{GLAD_WOZ} {PAPER_SIZES}"),
    "grounded": [train("--data dstc2")],
    "grounded-asr": [
        "evaluate grounded/imitation --input asr --out OUT/imitation",
        "evaluate grounded --input asr --out OUT",
        *simulated("asr", model="grounded"),
        *simulated("transcript", "asr", model="grounded/imitation", folder="OUT/imitation"),
    ],
    "handcrafted": [
        train("--data dstc2 --recipe handcrafted"),
        *simulated("asr"),
        "evaluate OUT --input asr --out OUT/asr",
    ],
    "ndm-dstc2": [train("--data dstc2 --recipe ndm --tracker.trainer.max_epochs 2 --ndm.trainer.max_epochs 4")],
    "copynet": [train("--data dstc2 --recipe copynet")],
    "match-timed": [f"fit {MATCH} --data.source dstc2 --data.input asr --out OUT --overwrite"],
    "demo": [train("")],
    "table-only": zero_shot("camrest.yaml"),
    "table-only-plain": zero_shot("CamRest.json"),
    "jordan-ngram": fitted("--config jordan_ngram --data.source camrest676"),
}
for seed in SEEDS:
    match = f"{MATCH} --seed_everything {seed} --data.source"
    RUNS[f"match-asr-{seed}"] = [
        *fitted(f"{match} dstc2 --data.input asr"),
        "evaluate OUT --input transcript --out OUT/transcript",
    ]
    RUNS[f"match-live-{seed}"] = fitted(f"{match} dstc2 --data.input asr-live")
    RUNS[f"match-woz-{seed}"] = fitted(f"{match} woz")
    RUNS[f"ndm-{seed}"] = [train(f"--data camrest676 --recipe ndm --seed {seed} --simulate 0")]
    RUNS[f"ndm-match-{seed}"] = [
        f"fit {match} camrest676 --out OUT/tracker --overwrite",
        *fitted(
            f"--config ndm_attention_weighted --seed_everything {seed} --data.source camrest676 "
            "--model.tracker OUT/tracker"
        ),
    ]
for seed in SEEDS[1:]:
    RUNS[f"grounded-seed-{seed}"] = [train(f"--data dstc2 --seed {seed} --simulate 0"), *simulated("asr")]
RUNS["ablation-none"] = ["evaluate match-asr-0 --split dev --out OUT"]
for name, option in ABLATIONS.items():
    RUNS[f"ablation-{name}"] = fitted(f"{MATCH} --data.source dstc2 --data.input asr {option}", "dev")
for row in NDM_ROWS:
    tracker = "" if row in ("seq2seq", "turns") else "--model.tracker ndm-0/tracker"
    RUNS[f"wen-{row}"] = fitted(f"--config ndm_{row} --data.source camrest676 {tracker}")
RUNS["large"] = [train("--data large.csv")]
for table in TABLES:
    RUNS[table] = [train(f"--data {HERE.parent / 'examples' / table}.csv")]


def timed(args: list[str], work: Path, log: Path) -> dict[str, float]:
    """The seconds and the peak gigabytes of one command of the program."""
    start = time.perf_counter()
    with log.open("ab") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "dialogue_pipeline", *args], cwd=work, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{shlex.join(args)} failed: see {log}")
    return {"seconds": time.perf_counter() - start, "gigabytes": usage.ru_maxrss / 2**20}


def run(name: str, work: Path) -> None:
    from dialogue_pipeline.corpora.sources import locate

    record = work / name / "timing.json"
    if record.exists():
        return
    record.parent.mkdir(parents=True, exist_ok=True)
    if name.startswith("table-only"):
        (work / "CamRest.json").write_bytes((locate("dstc2") / "CamRest.json").read_bytes())
        (work / "camrest.yaml").write_bytes((HERE / "camrest.yaml").read_bytes())
    if name == "large":
        from scaling import write_table

        write_table(work / "large.csv", 100_000, 200)
    commands = (command.replace("OUT", name) for command in RUNS[name])
    timings = [timed(shlex.split(command), work, work / name / "log.txt") for command in commands]
    record.write_text(json.dumps(timings))
    print(name, *(f"{timing['seconds']:.0f} s" for timing in timings), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help=", ".join(RUNS))
    parser.add_argument("--work", type=Path, default=Path("runs/results"))
    options = parser.parse_args()
    for pattern in options.patterns:
        for chosen in fnmatch.filter(RUNS, pattern):
            run(chosen, options.work.resolve())
