"""How well decisions match the logged system's."""

from collections.abc import Iterator, Sequence

from dialogue_pipeline.assistant.replay import Trace, has_reply
from dialogue_pipeline.core import Act, Domain
from dialogue_pipeline.language.normalise import squeeze
from dialogue_pipeline.models.metrics.ratios import Count, Ratios


def compare_acts(predicted: Sequence[Act], logged: Sequence[Act]) -> dict[str, bool]:
    """Whether the sets of types, of types with slots, and of slots with values are equal."""
    ours, theirs = (
        {
            "act_types": {act.type for act in acts},
            "acts": {(act.type, act.slot) for act in acts},
            "entity_info": {(a.slot, squeeze(str(a.wish or a.value or ""))) for a in acts if a.slot or a.value},
        }
        for acts in (predicted, logged)
    )
    return {key: ours[key] == theirs[key] for key in ours}


class ActScores(Ratios):
    """Accuracy of act types, of acts with their slots, and of slot and value pairs."""

    def __init__(self, domain: Domain) -> None:
        super().__init__(list(compare_acts((), ())), domain)

    def count(self, traces: list[Trace]) -> Iterator[Count]:
        for trace in filter(has_reply, traces):
            for key, right in compare_acts(trace.decided.acts, trace.turn.system_acts).items():
                yield key, right, 1
