"""The base of every metric that divides one count by another."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torchmetrics import Metric

from dialogue_pipeline.assistant.replay import Trace, by_dialogue
from dialogue_pipeline.core import Domain

Count = tuple[str, float, float]


class Ratios(Metric):
    """Named fractions over whole dialogues. One whose denominator stays zero does not apply, and is left out."""

    is_differentiable = False
    full_state_update = False
    counts: Tensor

    def __init__(self, keys: Sequence[str], domain: Domain) -> None:
        super().__init__(sync_on_compute=False)
        self.keys, self.domain = list(keys), domain
        self.by_dialogue: dict[str, dict[str, list[float]]] = {}  # for intervals
        self.add_state("counts", torch.zeros(len(self.keys), 2), dist_reduce_fx="sum")

    def count(self, traces: list[Trace]) -> Iterable[Count]:
        """(key, numerator, denominator) for the turns of one dialogue."""
        raise NotImplementedError

    def update(self, traces: Sequence[Trace]) -> None:
        for of_dialogue in by_dialogue(traces):
            sums = self.by_dialogue[of_dialogue[0].dialogue.id] = {key: [0.0, 0.0] for key in self.keys}
            for key, hits, total in self.count(of_dialogue):
                sums[key][0] += hits
                sums[key][1] += total
        counted = [list(self.by_dialogue[id].values()) for id in dict.fromkeys(t.dialogue.id for t in traces)]
        self.counts += torch.tensor(counted, device=self.counts.device).sum(0)

    def compute(self) -> dict[str, float]:
        return {key: hits / total for key, (hits, total) in zip(self.keys, self.counts.tolist(), strict=True) if total}
