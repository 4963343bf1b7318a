"""A policy made of rules. It also stands in when a learned policy's acts fail the reply check."""

from collections.abc import Sequence

from dialogue_pipeline.assistant import moves
from dialogue_pipeline.assistant.moves import Situation
from dialogue_pipeline.core import Act, Context, Decision, Domain, Say

_PREFERRED = moves.WELCOME, moves.NO_SUCH, moves.NO_MATCH, moves.NO_OTHER, moves.ANSWER, moves.DESCRIBE


class RulePolicy:
    """Confirms a doubtful new wish, asks for a wish if there is none, offers a match, and answers questions about it.

    Args:
        confirm_below: Confirm a wish whose probability is under this.
    """

    def __init__(self, confirm_below: float = 0.6) -> None:
        self.confirm_below = confirm_below

    def decide(self, contexts: Sequence[Context], domain: Domain) -> list[Decision]:
        situations = (Situation(context, domain) for context in contexts)
        return [situation.decision(self._choose(situation)) for situation in situations]

    def _choose(self, situation: Situation) -> Act:
        allowed, state = situation.allowed(), situation.state
        for move in allowed:
            if move.type == Say.CONFIRM and move.slot in state.changed:
                assert move.slot is not None
                if situation.ranked[move.slot][0][0] < self.confirm_below:
                    return move
        requests = (move for move in allowed if move.type == Say.REQUEST)
        return next((move for move in _PREFERRED if move in allowed), None) or next(requests, allowed[0])
