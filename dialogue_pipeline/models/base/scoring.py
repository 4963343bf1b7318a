"""One pass of a model over a split."""

from collections.abc import Callable, Sequence

from pytorch_lightning.strategies import Strategy

from dialogue_pipeline.assistant.replay import Trace
from dialogue_pipeline.core import Dialogue, Domain
from dialogue_pipeline.models.metrics.ratios import Ratios

PREDICTED = "predicted"  # the condition in which the model does everything itself
Traces = dict[str, list[Trace]]  # by condition
Results = dict[str, dict[str, float]]  # by condition and key


class Scoring:
    """Adds up the scores of each condition, batch by batch.

    Args:
        domain: The model's domain, with the corpus's values.
        corpus_domain: The corpus's own, which may have other names for the same facts.

    Attributes:
        own_names: The model's name for each slot that the corpus's users can ask about.
    """

    def __init__(self, domain: Domain, corpus_domain: Domain) -> None:
        self.domain = domain
        self._metrics: dict[str, list[Ratios]] = {}
        ours, theirs = domain.ontology, corpus_domain.ontology
        by_label = {ours.label(slot): slot for slot in ours.requestable}
        self.own_names = {
            slot: slot if slot in ours.requestable else by_label.get(theirs.label(slot), slot)
            for slot in theirs.requestable or ours.requestable
        }

    def in_own_names(self, dialogues: Sequence[Dialogue]) -> Sequence[Dialogue]:
        renamed = {theirs: own for theirs, own in self.own_names.items() if theirs != own}
        return [dialogue.renamed(renamed) for dialogue in dialogues] if renamed else dialogues

    def add(self, traces: Traces, new_metrics: Callable[[], list[Ratios]]) -> None:
        """`new_metrics` makes those of one condition."""
        for condition, of_condition in traces.items():
            if condition not in self._metrics:
                self._metrics[condition] = new_metrics()
            for metric in self._metrics[condition]:
                metric.update(of_condition)

    def compute(self, strategy: Strategy) -> Results:
        """Summed over the Trainer's processes, which after a distributed fit may be fewer than torch's."""
        results: Results = {}
        for condition, metrics in self._metrics.items():
            for metric in metrics:
                metric.counts = strategy.reduce(metric.counts, reduce_op="sum")
                results.setdefault(condition, {}).update(metric.compute())
        return results

    def counts_by_dialogue(self, results: Results) -> dict[str, dict[str, list[float]]]:
        """Each dialogue's numerator and denominator, for those of the results that are plain ratios."""
        return {
            key: {id: counts[key] for id, counts in metric.by_dialogue.items()}
            for metric in self._metrics[PREDICTED]
            for key in metric.keys
            if key in results[PREDICTED]
        }
