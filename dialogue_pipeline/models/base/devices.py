"""Where and in what precision the stages run."""

import torch

from dialogue_pipeline.core import InputError

_PRECISIONS = "32-true", "bf16-mixed", "16-mixed"
_SHORT_NAMES = "32", "bf16", "16"


def default_accelerator() -> str:
    """CUDA, or else the CPU. Lightning's own default would take a Mac's MPS, which lacks operations that we use."""
    return "cuda" if torch.cuda.is_available() else "cpu"


def check_precision(precision: str | int | None) -> None:
    """The stages build their own tensors in 32 bits, so the weights must stay in 32 bits too."""
    if precision is not None and str(precision) not in (*_PRECISIONS, *_SHORT_NAMES):
        raise InputError(f"The precision {precision} is not supported. Choose from {', '.join(_PRECISIONS)}.")
