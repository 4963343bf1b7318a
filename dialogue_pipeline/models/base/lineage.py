"""The settings behind a trained model, by which two runs are known to differ in their seed alone."""

from typing import Any

from pytorch_lightning import LightningModule

from dialogue_pipeline.models.base.checkpoint import is_plain

_TRAINER = (
    *("max_epochs", "max_steps", "limit_train_batches", "accumulate_grad_batches", "gradient_clip_val"),
    *("precision", "world_size"),
)


def fit_settings(model: LightningModule, run: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
    """Those of the fit that is starting, and those of the earlier fits that made its parts."""
    config = run.get("config", {})  # from the command line, if the fit was started there
    return {
        "class": type(model).__name__,
        "model": {name: value for name, value in model.hparams.items() if is_plain(value)},
        "data": data,
        "trainer": config.get("trainer") or {name: getattr(model.trainer, name) for name in _TRAINER},
        "patience": config.get("patience"),
        "earlier": _earlier_fits(model),
    }


def _earlier_fits(model: LightningModule) -> dict[str, Any]:
    """Each one's settings, under the class that it fitted. Several parts may come from one fit."""
    fits: list[dict[str, Any]] = []
    for part in model.children():
        run = getattr(part, "run", None)
        if isinstance(run, dict) and "data" in run:
            own = run.get("settings", {}) | {"training data": run["data"]["hashes"]["train"][:12]}
            for fit in (*own.pop("earlier", {}).values(), own):
                fits += [fit] if fit not in fits else []
    named: dict[str, Any] = {}
    for number, fit in enumerate(fits, 1):
        name = fit.get("class", "stage")
        named[f"{name} {number}" if name in named else name] = fit
    return named
