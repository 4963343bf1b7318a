"""Our part of a Lightning checkpoint: plain data from which a model can be built again."""

import inspect
import os
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import torch

import dialogue_pipeline
from dialogue_pipeline.core import Generator, InputError, Policy, Tracker

KEY = "dialogue_pipeline"
FORMAT = 2
MODEL_FILE = "model.ckpt"

Spec = dict[str, Any]


def find_checkpoint(path: str | os.PathLike) -> Path:
    """The file itself, or the model in that folder."""
    file = Path(path).expanduser()
    if file.is_dir():
        file /= MODEL_FILE
    if not file.is_file():
        raise InputError(f"{file}: no such checkpoint. Name a .ckpt file, or the folder of a finished run.")
    return file


def read_checkpoint(path: str | os.PathLike) -> dict[str, Any]:
    """A checkpoint's content. Reading it runs no code from the file."""
    file = find_checkpoint(path)
    try:
        with ZipFile(file) as archive:  # torch ignores the checksums, and a flipped byte may be in a phone number
            intact = archive.testzip() is None
        checkpoint = torch.load(file, map_location="cpu", weights_only=True) if intact else {}
    except Exception:  # torch raises a dozen kinds of error for foreign bytes
        checkpoint = {}
    manifest(checkpoint, file)
    return checkpoint


def manifest(checkpoint: Any, name: str | Path) -> dict[str, Any]:
    """The entry that `StoredModule.on_save_checkpoint` wrote."""
    entry = checkpoint.get(KEY) if isinstance(checkpoint, dict) else None
    if not isinstance(entry, dict) or not {"format", "model", "domain", "run"} <= entry.keys():
        raise InputError(
            f"{name}: not a dialogue-pipeline checkpoint, or a damaged one. Name the {MODEL_FILE} of a finished run."
        )
    if entry["format"] not in range(1, FORMAT + 1):
        raise InputError(
            f"{name}: checkpoint format {entry['format']!r} is newer than this release reads ({FORMAT}). "
            "Upgrade dialogue-pipeline."
        )
    return entry


def upgraded(data: Any) -> Any:
    """A model's spec from format 1, whose features name two types of act that are now forms of "no match"."""
    if isinstance(data, dict):
        return {key: upgraded(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(upgraded, data))
    if isinstance(data, str) and data.startswith("said canthelp.with"):
        return data.replace(".within", " range").replace(".without", " choice")
    return data


def describe(stage: object) -> Spec:
    """A stage's class and arguments. A plain class must keep each argument in an attribute of the same name."""
    kind = type(stage)
    ours = kind.__name__ in dialogue_pipeline.__all__ and getattr(dialogue_pipeline, kind.__name__) is kind
    class_path = f"{KEY if ours else kind.__module__}.{kind.__qualname__}"
    if hasattr(stage, "settings"):
        return {"class_path": class_path, "init_args": stage.settings(), "assets": getattr(stage, "assets", None)}
    parameters = inspect.signature(kind).parameters.values()
    names = [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    for name in names:
        if not hasattr(stage, name) or not is_plain(getattr(stage, name)):
            raise InputError(
                f"{class_path} cannot be stored in a checkpoint: keep its argument {name!r} as self.{name}, "
                "made of text, numbers, lists and dicts."
            )
    return {"class_path": class_path, "init_args": {name: getattr(stage, name) for name in names}}


def instantiate(spec: Spec, trust: bool, name: str | Path) -> Any:
    """Build what `describe` described. Without `trust`, only this package's own stages."""
    module, _, class_name = spec["class_path"].rpartition(".")
    if not trust and (module != KEY or class_name not in dialogue_pipeline.__all__):
        raise InputError(
            f"{name} uses {spec['class_path']}, which is not part of dialogue-pipeline. Importing it runs its code: "
            "if you trust the file, pass --trust (trust=True in Python)."
        )
    try:
        kind = getattr(import_module(module), class_name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{name} uses {spec['class_path']}, which cannot be imported ({error}). Install it.") from None
    is_stage = isinstance(kind, type) and (issubclass(kind, Tracker | Policy | Generator) or hasattr(kind, "restore"))
    if not is_stage:
        raise InputError(f"{name}: {spec['class_path']} has no track, decide or generate method, so it is no stage.")
    arguments = {
        key: instantiate(value, trust, name) if isinstance(value, dict) and "class_path" in value else value
        for key, value in spec.get("init_args", {}).items()
        if key != "trust"  # a file cannot vouch for itself
    }
    return kind(**arguments)


def is_plain(value: Any) -> bool:
    if type(value) is dict:
        return all(map(is_plain, [*value, *value.values()]))
    if type(value) in (list, tuple):
        return all(map(is_plain, value))
    return value is None or type(value) in (str, int, float, bool)
