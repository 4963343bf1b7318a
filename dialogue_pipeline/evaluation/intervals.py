"""Bootstrap intervals over dialogues."""

from collections.abc import Sequence

import numpy as np

_RESAMPLES = 2000


def interval(
    sums: Sequence[float] | np.ndarray, counts: Sequence[float] | np.ndarray | None = None
) -> tuple[float, float, float]:
    """The ratio of the totals with its 95% interval, given a sum and a count (by default 1) for each dialogue.

    For a paired interval, pass the differences between two systems on the same dialogues.
    """
    pairs = np.stack([np.asarray(sums, float), np.ones(len(sums)) if counts is None else np.asarray(counts, float)], 1)
    distinct, uses = np.unique(pairs, axis=0, return_counts=True)
    totals = np.random.default_rng(0).multinomial(len(pairs), uses / len(pairs), _RESAMPLES) @ distinct
    low, high = np.quantile(totals[:, 0] / np.maximum(totals[:, 1], 1e-9), [0.025, 0.975])
    return float(pairs[:, 0].sum() / max(pairs[:, 1].sum(), 1e-9)), float(low), float(high)
