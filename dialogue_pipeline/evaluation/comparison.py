"""Comparing finished runs, with paired bootstrap intervals over dialogues."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dialogue_pipeline.core import InputError
from dialogue_pipeline.evaluation.files import COUNTS_FILE, METRICS_FILE, SIMULATION_FILE
from dialogue_pipeline.evaluation.intervals import interval
from dialogue_pipeline.evaluation.pages import write_page
from dialogue_pipeline.files.outputs import reserve, write_bytes
from dialogue_pipeline.files.reading import parse_json, parse_yaml, read_bytes

KEYS = (
    *("joint_goal", "joint_goal_official", "request", "act_types", "response", "faithful"),
    *("bleu", "match", "success", "sim_success", "sim_success_unrescued", "sim_rescued", "sim_turns"),
)
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$"}


class Run(NamedTuple):
    """`counts` has a numerator and a denominator per dialogue, for each figure that is a plain ratio."""

    folder: Path
    scores: dict[str, float]
    counts: dict[str, np.ndarray]
    tested_on: dict[str, Any]
    settings: dict[str, Any]


class Figure(NamedTuple):
    """A mean over seeds with its interval, and the paired interval of its difference from the first system's."""

    mean: float
    interval: tuple[float, float] | None
    difference: tuple[float, float, float] | None

    def __str__(self) -> str:
        text = f"{self.mean:.3f}" + (" ({:.3f} to {:.3f})".format(*self.interval) if self.interval else "")
        return text + "*" * bool(self.difference and self.difference[1] * self.difference[2] > 0)


class Comparison:
    """Runs that differ only in their seed count as one system."""

    def __init__(self, folders: Sequence[str | Path]) -> None:
        runs = [_read(Path(folder).expanduser()) for folder in folders]
        for run in runs[1:]:
            for what, value in run.tested_on.items():
                if value != runs[0].tested_on[what]:
                    raise InputError(
                        f"{runs[0].folder} and {run.folder} cannot be ranked: they differ in their {what} "
                        f"({runs[0].tested_on[what]} and {value}). Evaluate both with "
                        "the same --data, --split and --input."
                    )
        groups: dict[str, list[Run]] = {}
        for run in runs:
            groups.setdefault(repr(sorted(run.settings.items())), []).append(run)
        recipes = [of[0].settings["recipe"] for of in groups.values()]
        self.tested_on = runs[0].tested_on
        self.systems = {
            (recipe if recipe and recipes.count(recipe) == 1 else str(of[0].folder)): of
            for recipe, of in zip(recipes, groups.values(), strict=True)
        }
        first = next(iter(self.systems.values()))
        self.keys = [key for key in KEYS if any(key in run.scores for run in runs)]
        self.figures = {
            name: {key: _figure(key, of, first) for key in self.keys if all(key in run.scores for run in of)}
            for name, of in self.systems.items()
        }

    @property
    def table(self) -> list[list[str]]:
        """A header, and then a row per figure."""
        rows = [[key, *(str(of.get(key, "")) for of in self.figures.values())] for key in self.keys]
        return [["", *self.systems], ["runs", *(str(len(of)) for of in self.systems.values())], *rows]

    @property
    def differences(self) -> list[list[str]]:
        """A row per setting that two systems both have, with different values."""
        settings = [of[0].settings for of in self.systems.values()]
        keys = sorted(
            {key for of in settings for key in of if len({str(s[key]).lower() for s in settings if key in s}) > 1}
        )
        return [[key, *(str(of.get(key, ""))[:60] for of in settings)] for key in keys]

    def save(self, folder: Path) -> None:
        """compare.html, compare.csv and compare.tex."""
        page, sheet, latex = (folder / f"compare.{suffix}" for suffix in ("html", "csv", "tex"))
        charts = {
            key: [(name, of[key].mean, *(of[key].interval or ())) for name, of in self.figures.items() if key in of]
            for key in self.keys
            if key != "sim_turns"
        }
        with reserve([page, sheet, latex]):
            write_page(page, "compare.html", title="Comparison of runs", comparison=self, charts=charts)
            write_bytes(sheet, self._as_csv().encode())
            write_bytes(latex, self._as_latex().encode())

    def _as_csv(self) -> str:
        sheet = io.StringIO()
        rows = csv.writer(sheet)
        rows.writerow(
            ["system", "runs", "figure", "mean", "low", "high", "difference", "difference_low", "difference_high"]
        )
        for name, figures in self.figures.items():
            cell = "'" * (name[:1] in "=+-@\t\r") + name  # a spreadsheet would run it as a formula
            for key, (mean, ends, difference) in figures.items():
                rows.writerow(
                    [cell, len(self.systems[name]), key, mean, *(ends or ["", ""]), *(difference or [""] * 3)]
                )
        return sheet.getvalue()

    def _as_latex(self) -> str:
        header, *lines = (" & ".join(map(_latex, row)) + r" \\" for row in self.table)
        opening = r"\begin{tabular}{l" + "r" * len(self.systems) + "}"
        return "\n".join([opening, header, r"\hline", *lines, r"\end{tabular}", ""])


def _read(folder: Path) -> Run:
    def content(name: str, kind: Any) -> Any:
        return parse_json(read_bytes(folder / name), kind, folder / name)

    if not (folder / METRICS_FILE).exists():
        raise InputError(f"{folder} has no {METRICS_FILE}. Name the output folder of train or evaluate.")
    metrics = content(METRICS_FILE, dict[str, Any])
    by_id = content(COUNTS_FILE, dict[str, dict[str, tuple[float, float]]])
    counts = {key: np.array([of[id] for id in sorted(of)]) for key, of in by_id.items()}
    try:
        if "sim_success" in metrics and (folder / SIMULATION_FILE).exists():
            simulated = content(SIMULATION_FILE, dict[str, Any])["dialogues"]
            counts |= {
                key: np.stack([each, np.ones(len(each))], 1)
                for key, each in simulated.items()
                if np.isclose(np.mean(each), metrics[key])  # or else a later simulation has taken its place
            }
        run = metrics["run"]
        data, training = run["data"], run["training"]
        tested_on = {"split": run["split"], "input": data["input"], "test data": data["hashes"][run["split"]][:12]}
        settings = {"recipe": training.get("recipe"), "model": run["model"], "version": run["version"]}
        settings["database"] = data["hashes"]["domain"][:12]
        settings["training data"] = training.get("data", {}).get("hashes", {}).get("train", "")[:12]
        settings |= _flat(run["settings"], "model") | _flat(training.get("config", {}).get("trainer"), "trainer")
        fitted = dict(training.get("settings") or _settings_beside(folder))
        fitted.pop("class", None)
        for part, of_part in (fitted.pop("earlier", {}) | fitted).items():
            settings |= _flat(of_part, part)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder / METRICS_FILE} lacks {error}. Run evaluate again.") from None
    return Run(folder, {key: metrics[key] for key in KEYS if key in metrics}, counts, tested_on, settings)


def _settings_beside(folder: Path) -> dict[str, Any]:
    """For results that do not hold their training's settings. Without a fit.yaml, no other run can count as alike."""
    if not (folder / "fit.yaml").exists():
        return {"settings unknown for": str(folder)}
    found: dict[str, Any] = {}
    for file in (folder / "fit.yaml", *folder.glob("*/fit.yaml")):
        stage, config = "" if file.parent == folder else f"{file.parent.name}.", parse_yaml(file, dict[str, Any])
        for part in ("model", "data", "trainer", "patience"):
            found |= _flat(config.get(part), stage + part)
    return {key: value for key, value in found.items() if not Path(str(value)).is_absolute()}


def _flat(settings: Any, name: str) -> dict[str, Any]:
    def leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
        if not isinstance(value, dict):
            yield path, value
            return
        for key, inner in value.items():
            yield from leaves(inner, path if key == "init_args" else f"{path}.{key}")

    return dict(leaves(settings, name))


def _figure(key: str, runs: list[Run], first: list[Run]) -> Figure:
    def pooled(of: list[Run]) -> np.ndarray | None:
        shapes = {run.counts[key].shape if key in run.counts else None for run in of}
        return None if None in shapes or len(shapes) > 1 else np.mean([run.counts[key] for run in of], 0)

    ours, theirs = pooled(runs), pooled(first)
    mean = float(np.mean([run.scores[key] for run in runs]))
    if ours is None:
        return Figure(mean, None, None)
    paired = runs is not first and theirs is not None and theirs.shape == ours.shape
    difference = interval(ours[:, 0] - theirs[:, 0], ours[:, 1]) if paired and theirs is not None else None
    return Figure(mean, interval(*ours.T)[1:], difference)


def _latex(text: str) -> str:
    return re.sub(r"[\\~^<>&%$#_{}]", lambda found: _LATEX.get(found[0], "\\" + found[0]), text)
