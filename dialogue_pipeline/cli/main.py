"""The `dialogue-pipeline` program. A command's module is imported only when it runs, as Lightning takes seconds."""

import argparse
import gc
import io
import logging
import os
import re
import sys
import warnings
from importlib import import_module
from itertools import pairwise
from typing import NoReturn

from dialogue_pipeline.cli.arguments import LIGHTNING_COMMANDS, parse
from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.urls import hide_passwords, hide_passwords_in
from dialogue_pipeline.language.normalise import printable

# Lightning's advice that does not apply: batches are built in the model, and frozen stages are meant to be frozen.
_NOISE = (
    ".*does not have many workers|.*in eval mode at the start of training|.*exists and is not empty"
    "|.*smaller than the logging interval|.*configure_optimizers` returned `None|.*LeafSpec.*"
)
_NOT_OURS = re.compile(r"--(\w+\.)?(trainer|model)\b")


def main(args: list[str] | None = None) -> None:
    sys.argv[:] = _without_passwords(sys.argv)  # W&B records them
    args = sys.argv[1:] if args is None else _without_passwords(args)
    gc.set_threshold(100_000, 20, 20)  # imports and corpora make millions of lasting objects, and hardly any cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dialogue_pipeline").setLevel(logging.INFO)
    warnings.filterwarnings("ignore", _NOISE)
    try:
        if args and args[0] in LIGHTNING_COMMANDS:
            import_module("dialogue_pipeline.cli.training").lightning(args[0], args[1:])
        else:
            options = parse(args)
            module, function = options.pop("run").split(":")
            getattr(import_module(f"dialogue_pipeline.cli.{module}"), function)(**options)
    except (InputError, argparse.ArgumentError) as error:
        _fail(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:  # from any library, such as torch's import when no temporary folder has room
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}. Check that the disk has room, and that you may read and write there.")


def _without_passwords(args: list[str]) -> list[str]:
    """A logger's or a model's own URL is left whole, since nothing would put its password back."""
    options = (arg if arg.startswith("--") else before for before, arg in pairwise(["", *args]))
    return [arg if _NOT_OURS.match(option) else hide_passwords(arg) for option, arg in zip(options, args, strict=True)]


def _fail(message: str) -> NoReturn:
    print("error:", *map(printable, hide_passwords_in(message).splitlines()), file=sys.stderr)
    sys.exit(2)
