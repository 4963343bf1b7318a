"""The files that scoring leaves behind."""

import time
from pathlib import Path
from typing import Any

import msgspec
from pytorch_lightning import Callback, Trainer

import dialogue_pipeline
from dialogue_pipeline.assistant.replay import Trace
from dialogue_pipeline.evaluation.blame import blame
from dialogue_pipeline.evaluation.challenge import RecordedTracker, tracker_output
from dialogue_pipeline.evaluation.files import (
    COUNTS_FILE,
    METRICS_FILE,
    PREDICTIONS_FILE,
    REPORT_FILE,
    TEST_FILES,
    TRACKER_OUTPUT_FILE,
)
from dialogue_pipeline.evaluation.pages import write_page
from dialogue_pipeline.files.outputs import refuse_foreign, write_bytes, write_json, write_json_lines
from dialogue_pipeline.models.base.checkpoint import describe
from dialogue_pipeline.models.base.scoring import PREDICTED
from dialogue_pipeline.models.base.stage import Stage

FORMAT = 1


class ResultWriter(Callback):
    """Writes metrics.json, predictions.jsonl, tracker_output.json, counts.json and report.html after `test`.

    After `predict`, it writes predictions.jsonl alone.
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    def setup(self, trainer: Trainer, model: Any, stage: str) -> None:
        self.traces: list[Trace] = []
        self.started = self.ended = time.perf_counter()

    def on_test_start(self, trainer: Trainer, model: Any) -> None:
        refuse_foreign(self.folder / name for name in TEST_FILES)

    def on_test_batch_end(
        self, trainer: Trainer, model: Any, outputs: Any, batch: Any, batch_idx: int, dataloader_idx: int = 0
    ) -> None:
        self.traces += outputs[PREDICTED]
        self.ended = time.perf_counter()

    def on_predict_batch_end(self, *args: Any, **kwargs: Any) -> None:
        self.on_test_batch_end(*args, **kwargs)

    def on_predict_end(self, trainer: Trainer, model: Any) -> None:
        lines = (
            {"dialogue_id": trace.dialogue.id, "turn": trace.turn.index} | _prediction(trace, model)
            for trace in self.traces
        )
        write_json_lines(self.folder / PREDICTIONS_FILE, lines)

    def on_test_epoch_end(self, trainer: Trainer, model: Any) -> None:
        """metrics.json comes last, so that a folder which has it has everything."""
        scores, data = model.gather_results()[PREDICTED], model.data
        run = {
            "format": FORMAT,
            "version": dialogue_pipeline.__version__,
            "model": type(model).__name__,
            "settings": _without_assets(describe(model)["init_args"]),
            "split": data.split,
            "data": data.record(),
            "training": {
                key: value for key, value in model.run.items() if key in ("recipe", "seed", "data", "settings")
            }
            | {"config": {"trainer": model.run.get("config", {}).get("trainer")}},
        }
        self.on_predict_end(trainer, model)
        if "tracker" in model.roles and not isinstance(model, RecordedTracker):  # whose own file may lie right here
            # DSTC2's test archive alone has no ontology.
            domain = data.corpus.domain if data.corpus.domain.ontology.informable else model.scoring.domain
            seconds = self.ended - self.started
            output = tracker_output(
                self.traces, domain, data.corpus.source, data.split, model.scoring.own_names, seconds
            )
            write_bytes(self.folder / TRACKER_OUTPUT_FILE, msgspec.json.encode(output))
        write_page(
            self.folder / REPORT_FILE,
            "report.html",
            title=f"{run['model']} on the {data.split} split",
            run=run,
            turns=len(self.traces),
            scores=list(scores.items()),
            conditions=model.results,
            failures=[failure for trace in self.traces if (failure := blame(trace, scores))],
        )
        write_bytes(self.folder / COUNTS_FILE, msgspec.json.encode(model.scoring.counts_by_dialogue(model.results)))
        write_json(self.folder / METRICS_FILE, scores | {"conditions": model.results, "run": run})


def _without_assets(settings: Any) -> Any:
    if not isinstance(settings, dict):
        return settings
    return {key: _without_assets(value) for key, value in settings.items() if key != "assets"}


def _prediction(trace: Trace, model: Stage) -> dict[str, Any]:
    """Only what the model itself predicts: the rest of a trace is the corpus's."""
    corpus_names = {own: name for name, own in model.scoring.own_names.items()}
    requests = sorted(corpus_names.get(slot, slot) for slot in trace.state.requests)
    fields: dict[str, dict[str, Any]] = {
        "generator": {"response": trace.response},
        "policy": {"acts": list(map(str, trace.decided.acts))},
        "tracker": {"goals": dict(sorted(trace.state.goals.items())), "requests": requests},
    }
    return {key: value for role in fields if role in model.roles for key, value in fields[role].items()}
