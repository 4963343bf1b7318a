"""The numbers that settings can take. Outside them, torch would fail without naming the setting."""

import math
from typing import Any

from dialogue_pipeline.core import InputError

_COUNTS = (
    *("size", "embedding_size", "hidden_size", "layers", "beam", "rows"),
    *("batch_size", "episodes", "validation_dialogues", "check_val_every_n_epoch"),
)
_RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(_COUNTS, (1, math.inf)),
    **dict.fromkeys(("learning_rate", "learning_rate_decay", "epsilon", "simulate"), (0, math.inf)),
    "dropout": (0, 1),
    "seed_everything": (0, 2**32 - 1),  # NumPy's
}


def check_ranges(settings: dict[str, Any]) -> None:
    """Raise for a setting outside its range. A class from another package may mean something else by the same name."""
    if not settings.get("class_path", "dialogue_pipeline.").startswith("dialogue_pipeline."):
        return
    for name, value in settings.items():
        if isinstance(value, dict):
            check_ranges(value)
        elif name in _RANGES and isinstance(value, int | float):
            lowest, highest = _RANGES[name]
            if not lowest <= value <= highest:
                allowed = f"{lowest} or more" if highest == math.inf else f"a number from {lowest} to {highest}"
                raise InputError(f"{name} is {value}. Set it to {allowed}.")
