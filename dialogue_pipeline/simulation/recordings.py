"""Giving a simulated user the voice of real ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from dialogue_pipeline.core import DONTCARE, Act, Dialogue, Hypothesis, Input, Intent, Parse, Turn, Utterance
from dialogue_pipeline.simulation.speaker import Speaker

SOURCES = "recorded", "swapped", "template"


class Recordings:
    """Finds a real turn with the same acts and values; failing that, swaps the values into one with the same acts;
    failing that, has the speaker write one.

    Attributes:
        used: How often each of the three sources was drawn on.
    """

    def __init__(self, dialogues: Sequence[Dialogue], speaker: Speaker, input: Input, random: Random) -> None:
        self._speaker, self._input, self._random = speaker, input, random
        self._same: dict[frozenset[Act], list[Turn]] = defaultdict(list)
        self._alike: dict[frozenset[Act], list[Turn]] = defaultdict(list)
        self.used: Counter[str] = Counter()
        for turn in (turn for dialogue in dialogues if not dialogue.simulated for turn in dialogue.turns):
            acts = frozenset(act for act in turn.user_acts if act.type != Intent.THANKS)
            self._same[acts].append(turn)
            named = _named(acts)
            if len({act.slot for act in named}) == len(named) and all(
                _word(act.value).search(turn.transcript) for act in named
            ):
                self._alike[_shape(acts)].append(turn)

    def say(self, acts: Sequence[Act], raised: Sequence[str]) -> tuple[Utterance, str]:
        """What the system hears, and what was said."""
        keys = [frozenset(acts)]
        if len(raised) == 1 and (indifferent := Act(Intent.INFORM, raised[0], DONTCARE)) in acts:
            keys.append(keys[0] - {indifferent} | {Act(Intent.INFORM, Intent.THIS, DONTCARE)})
        if turns := [turn for key in keys for turn in self._same.get(key, ())]:
            self.used["recorded"] += 1
            turn = self._random.choice(turns)
            return turn.heard(self._input), turn.transcript
        values = {act.slot: act.value for act in _named(keys[0])}
        if len(values) == len(_named(keys[0])) and (
            turns := [t for key in keys for t in self._alike.get(_shape(key), ())]
        ):
            self.used["swapped"] += 1
            turn = self._random.choice(turns)
            swaps = {str(act.value): str(values[act.slot]) for act in _named(frozenset(turn.user_acts))}
            return _swapped(turn.heard(self._input), swaps), _swapped_text(turn.transcript, swaps)
        self.used["template"] += 1
        text = self._speaker.say(acts, raised)
        return Utterance.typed(text), text


def _named(acts: frozenset[Act]) -> list[Act]:
    return [act for act in acts if act.value not in (None, DONTCARE)]


def _shape(acts: frozenset[Act]) -> frozenset[Act]:
    return frozenset(Act(act.type, act.slot, "" if act.value not in (None, DONTCARE) else act.value) for act in acts)


def _word(*values: str | None) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(re.escape(value or '') for value in values)})\b", re.IGNORECASE)


def _swapped_text(text: str, swaps: dict[str, str]) -> str:
    return _word(*swaps).sub(lambda found: swaps.get(found[0].lower(), found[0]), text)


def _swapped(heard: Utterance, swaps: dict[str, str]) -> Utterance:
    """Where the recogniser missed the old value, it misses the new one too."""
    live, batch = (
        tuple(Hypothesis(_swapped_text(h.text, swaps), h.probability) for h in hypotheses)
        for hypotheses in (heard.hypotheses, heard.batch_hypotheses)
    )
    parses = tuple(
        Parse(tuple(Act(a.type, a.slot, swaps.get(a.value or "", a.value)) for a in parse.acts), parse.probability)
        for parse in heard.parses
    )
    return Utterance(live, parses, batch)
