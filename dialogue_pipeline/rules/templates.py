"""Plain sentences for any acts in any domain."""

from collections.abc import Sequence

from dialogue_pipeline.domain import DONTCARE, HIGHEST, LOWEST, NO, YES, Act, Context, Domain, Ontology, Say
from dialogue_pipeline.domain.numbers import NUMBER

_MOST_LISTED = 5


class TemplateGenerator:
    """States each value of the acts, and nothing else."""

    def generate(self, contexts: Sequence[Context], domain: Domain) -> list[str]:
        return [render(context.acts, domain.ontology) for context in contexts]


def render(acts: Sequence[Act], ontology: Ontology) -> str:
    by_type: dict[str, list[Act]] = {}
    sentences = []
    for act in acts:
        if act.slot == Say.COUNT and act.slot not in ontology.slots:
            sentences.append(f"I found {act.value} {'match' if act.value == '1' else 'matches'}.")
        else:
            by_type.setdefault(Say.NO_MATCH if act.type in Say.DENIALS else act.type, []).append(act)
    for kind, of_kind in by_type.items():
        if kind == Say.OFFER:
            sentences += _offer(str(of_kind[0].value), by_type.get(Say.INFORM, []), Say.UNKNOWN in by_type, ontology)
        elif kind == Say.INFORM:
            sentences += [] if Say.OFFER in by_type else _offer("", of_kind, False, ontology)
        else:
            sentences.append(_sentence(kind, of_kind, ontology))
    return " ".join(sentences or [_sentence(Say.REPEAT, [], ontology)])


def phrase(act: Act, ontology: Ontology) -> str:
    """What a row does or is when it has the act's value: "is in the north"."""
    slot, value = str(act.slot), str(act.value)
    label = ontology.label(slot)
    if slot in ontology.units and act.type != Say.INFORM:  # a fact is a cell, which has its unit
        value = NUMBER.sub(lambda number: ontology.units[slot].replace("{}", number[0]), value)
    if act.type == Say.WITHIN:
        return ontology.phrases.get(slot, f"is {{}} in {label}").replace("{}", value)
    if slot in ontology.negations and value in (YES, NO):
        has = (value == YES) != (act.type == Say.WITHOUT)
        return ontology.phrases[slot] if has else ontology.negations[slot]
    if act.type == Say.WITHOUT:
        return f"is not called {value}" if slot == ontology.name_slot else f"has any {label} but {value}"
    if value == DONTCARE and slot in ontology.negations:
        return f"either {ontology.phrases[slot]} or not"
    if value == DONTCARE:
        return f"has any {label}"
    if slot in ontology.numeric and value in (LOWEST, HIGHEST):
        return f"has the {value} {label}"
    if slot in ontology.phrases:
        return ontology.phrases[slot].replace("{}", value)
    return f"is called {value}" if slot == ontology.name_slot else f"has {value} as its {label}"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def _offer(name: str, informs: list[Act], lacking: bool, ontology: Ontology) -> list[str]:
    qualities = [act for act in informs if act.slot in ontology.searchable or act.slot in ontology.phrases]
    sentences = [f"{name or 'It'} {listed([phrase(act, ontology) for act in qualities])}."] if qualities else []
    for act in informs:
        if act not in qualities and act.slot != ontology.name_slot:
            label = ontology.label(str(act.slot))
            stop = "" if str(act.value).endswith((".", "!", "?")) else "."
            sentences.append(
                f"{f'Its {label}' if sentences or not name else f'The {label} of {name}'} is {act.value}{stop}"
            )
    return sentences or [f"I have looked up {name}." if lacking else f"I can suggest {name}."]


def _sentence(kind: str, acts: list[Act], ontology: Ontology) -> str:
    labels = [ontology.label(act.slot) for act in acts if act.slot]
    phrases = [phrase(act, ontology) for act in acts if act.slot and act.value and act.type != Say.EXCEPT]
    match kind:
        case Say.NO_MATCH:
            other = "other " * any(act.type == Say.EXCEPT for act in acts)
            return f"Sorry, I know of no {other}{ontology.noun}{f' that {listed(phrases)}' if phrases else ''}."
        case Say.RELAX:
            return f"There is a match if you drop the {listed(labels)}. Shall I do that?"
        case Say.UNKNOWN:
            return f"I have no information on its {listed(labels, 'or')}."
        case Say.REQUEST if acts[0].slot in ontology.negations:
            return f"Do you need one that {ontology.phrases[str(acts[0].slot)]}?"
        case Say.REQUEST if len(labels) == 1 and ontology.phrases.get(str(acts[0].slot)) == f"has {{}} {labels[0]}":
            return f"How many {labels[0]} would you like?"
        case Say.REQUEST:
            return f"What {listed(labels)} would you like?"
        case Say.CONFIRM:
            return f"Do you want one that {listed(phrases)}?"
        case Say.IMPLY:
            return f"So you want one that {listed(phrases)}."
        case Say.SELECT:
            return f"Do you want one that {listed(phrases, 'or one that')}?"
        case Say.RESTART:
            return "All right, let's start again. What are you looking for?"
        case Say.MORE:
            return "Can I help with anything else?"
        case Say.BYE:
            return "Goodbye!"
    search_by = listed([ontology.label(slot) for slot in ontology.searchable[:_MOST_LISTED]], "or")
    if kind == Say.WELCOME:
        return f"Hello! I can find the right {ontology.noun} for you by {search_by}. What are you looking for?"
    facts = [ontology.label(slot) for slot in ontology.slots[1:] if slot not in ontology.informable]
    ask_for = f", and give you its {listed(facts[:_MOST_LISTED], 'or')}" if facts else ""
    return f"Sorry, I didn't catch that. I can find the right {ontology.noun} by {search_by}{ask_for}."
