"""The `simulate` command."""

from pathlib import Path

from dialogue_pipeline.assistant.agent import load
from dialogue_pipeline.cli.tables import print_table
from dialogue_pipeline.core import Input, InputError
from dialogue_pipeline.corpora.sources import load_corpus
from dialogue_pipeline.evaluation import simulated
from dialogue_pipeline.evaluation.files import FAILURES_FILE, SIMULATION_FILES
from dialogue_pipeline.files.outputs import reserve
from dialogue_pipeline.language.normalise import printable
from dialogue_pipeline.models.base.checkpoint import find_checkpoint


def simulate(
    model: str,
    database: str | None,
    trust: bool,
    data: str | None,
    split: str,
    input: Input | None,
    dialogues: int,
    seed: int,
    out: str | None,
) -> None:
    agent = load(model, database, trust)
    trained_on = getattr(getattr(agent.system, "trained", agent.system), "run", {}).get("data", {})
    input = input or trained_on.get("input", "transcript")
    source = data or (None if trained_on.get("simulated") else trained_on.get("source"))
    recorded = load_corpus(source).split(split) if source else ()
    if input != "transcript" and not any(turn.speech for dialogue in recorded for turn in dialogue.turns):
        raise InputError("There is no speech-recogniser output to draw on. Use --input transcript.")
    folder = Path(out).expanduser() if out else find_checkpoint(model).parent / f"simulate-{split}-{input}"
    with reserve(folder / name for name in SIMULATION_FILES):
        result = simulated.simulate(agent, recorded, dialogues, input, split, seed)
        result.save(folder)
    rows = [[key, f"{mean:.4f}", f"{low:.4f} to {high:.4f}"] for key, (mean, low, high) in result.intervals.items()]
    print_table(
        ["", input, "95% interval"], [*rows, *([key, f"{share:.4f}", ""] for key, share in result.shares.items())]
    )
    print(printable(f"The failures are in {folder / FAILURES_FILE}"))
