"""The kinds of column. Each module in this folder defines one as `KIND`, and needs no mention anywhere else."""

from importlib import import_module
from pkgutil import iter_modules

from dialogue_pipeline.core import TEXT, Kind

_FOUND: list[Kind] = [TEXT, *(import_module(f"{__name__}.{module.name}").KIND for module in iter_modules(__path__))]

KINDS = {kind.name: kind for kind in sorted(_FOUND, key=lambda kind: -kind.precedence)}
