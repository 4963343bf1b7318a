"""The settings behind a trained model, by which two runs are known to differ in their seed alone."""

from typing import Any

from pytorch_lightning import LightningModule

from dialogue_pipeline.stages.checkpoint import is_plain

_TRAINER = (
    *("max_epochs", "max_steps", "limit_train_batches", "accumulate_grad_batches", "gradient_clip_val"),
    *("precision", "world_size"),
)


def fit_settings(model: LightningModule, run: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
    """Those of the fit that is starting, and under their names those of the parts that were trained before it."""
    config = run.get("config", {})  # from the command line, if the fit was started there
    trainer = {name: getattr(model.trainer, name) for name in _TRAINER}
    settings = {
        "model": {name: value for name, value in model.hparams.items() if is_plain(value)},
        "data": data,
        "trainer": config.get("trainer") or trainer,
        "patience": config.get("patience"),
    }
    earlier: list[dict[str, Any]] = []
    for name, part in model.named_children():
        trained = getattr(part, "run", None)
        if isinstance(trained, dict) and "data" in trained and trained not in earlier:  # parts may share one fit
            earlier.append(trained)
            settings[name] = trained.get("settings", {}) | {"training data": trained["data"]["hashes"]["train"][:12]}
    return settings
