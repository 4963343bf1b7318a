"""What the training turns show about single words."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from dialogue_pipeline.core import DONTCARE, Ontology, Turn, Utterance
from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.language.phrasebook import Phrasebook


def everyday_words(turns: Sequence[Turn]) -> list[str]:
    """The words that users often say without naming any value."""
    always, idle = Counter[str](), Counter[str]()
    for turn in turns:
        said = set(words(turn.transcript))
        always.update(said)
        if all(act.value in (None, DONTCARE) for act in turn.user_acts):
            idle.update(said)
    return sorted(word for word, count in idle.items() if count >= max(2, 0.1 * always[word]) and word.isalpha())


def learned_words(
    heard: Sequence[tuple[Turn, Utterance]], ontology: Ontology, everyday: Sequence[str]
) -> dict[str, list[tuple[str, str, float]]]:
    """Words that come up where a value was meant but is missing, with the share of their uses that meant it.

    These are synonyms in typed text, and the recogniser's habitual mistakes in speech.
    """
    plain = [slot for slot in ontology.searchable if not ontology[slot].kind.implicit]
    values = Phrasebook((value, slot, value) for slot in plain for value in ontology.informable[slot])
    skipped = set(everyday)
    uses, meant = Counter[str](), Counter[tuple[str, str, str]]()
    for turn, utterance in heard:
        for best in (*utterance.hypotheses[:1], *utterance.batch_hypotheses[:1]):
            sentence = words(best.text)
            named = {(mention.slot, mention.value) for mention in values.find(sentence)}
            uses.update(set(sentence))
            for act in turn.user_acts:
                if act.slot in plain and act.value not in (None, DONTCARE) and (act.slot, act.value) not in named:
                    meant.update((word, act.slot, act.value) for word in set(sentence) - skipped)
    learned = defaultdict(list)
    for (word, slot, value), count in sorted(meant.items()):
        if count >= 3 and count >= 0.15 * uses[word]:
            learned[word].append((slot, value, count / (uses[word] + 2)))
    return dict(learned)
