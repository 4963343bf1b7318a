"""The configs and recipes that come with the package."""

from pathlib import Path

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.reading import parse_yaml

_PACKAGE = Path(__file__).parents[1]


def shipped(kind: str) -> dict[str, Path]:
    """The "configs" or the "recipes", by name."""
    return {path.stem: path for path in sorted((_PACKAGE / kind).glob("*.yaml"))}


def find_yaml(name: str, kind: str, beside: Path = Path()) -> Path:
    """The user's file of that name, or else the shipped one."""
    path = beside / Path(name).expanduser()
    if path.is_file():
        parse_yaml(path, object)  # LightningCLI's own reader has no message for some mistakes
        return path
    if name not in shipped(kind):
        raise InputError(f"{name}: no such file. Give a path, or one of the {kind}: {', '.join(shipped(kind))}.")
    return shipped(kind)[name]


def with_shipped_configs(args: list[str]) -> list[str]:
    """A command line in which each `--config NAME` has become a path."""
    split = [part for arg in args for part in (arg.split("=", 1) if arg.startswith("--config=") else [arg])]
    return [
        str(find_yaml(arg, "configs")) if before in ("--config", "-c") else arg
        for before, arg in zip(["", *split], split, strict=False)
    ]
