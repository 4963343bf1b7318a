"""Plain sentences for any acts in any domain."""

from collections.abc import Sequence

from dialogue_pipeline.domain import DONTCARE, Act, Context, Domain, Ontology, Say


class TemplateGenerator:
    """States each value of the acts, and nothing else."""

    def generate(self, contexts: Sequence[Context], domain: Domain) -> list[str]:
        return [_reply(context, domain.ontology) for context in contexts]


def _reply(context: Context, ontology: Ontology) -> str:
    by_type: dict[str, list[Act]] = {}
    sentences = []
    for act in context.acts:
        if act.slot == Say.COUNT and act.slot not in ontology.slots:
            sentences.append(f"I found {act.value} {'match' if act.value == '1' else 'matches'}.")
        else:
            by_type.setdefault(act.type, []).append(act)
    for kind, acts in by_type.items():
        if kind == Say.OFFER:
            sentences += _offer(str(acts[0].value), by_type.get(Say.INFORM, []), ontology)
        elif kind == Say.NO_MATCH:
            sentences.append(_no_match(acts, Say.EXCEPT in by_type, context, ontology))
        elif kind not in (Say.INFORM, Say.EXCEPT):
            sentences.append(_sentence(kind, acts, ontology))
    return " ".join(sentences or [_sentence(Say.REPEAT, [], ontology)])


def _offer(name: str, informs: list[Act], ontology: Ontology) -> list[str]:
    qualities = [_phrase(act, ontology) for act in informs if act.slot in ontology.searchable]
    facts = [act for act in informs if act.slot not in ontology.informable]
    sentences = [f"{name} {_listed(qualities)}."] if qualities else []
    for act in facts:
        label = ontology.label(str(act.slot))
        sentences.append(f"Its {label} is {act.value}." if sentences else f"The {label} of {name} is {act.value}.")
    return sentences or [f"I can suggest {name}."]


def _no_match(acts: list[Act], others: bool, context: Context, ontology: Ontology) -> str:
    wishes = [_phrase(act, ontology) for act in acts if act.slot]
    if context.state.excluded or context.state.bounds:
        wishes.append("meets your other wishes" if wishes else "meets your wishes")
    which = f" that {_listed(wishes)}" if wishes else ""
    return f"Sorry, I know of no {'other ' if others else ''}{ontology.noun}{which}."


def _sentence(kind: str, acts: list[Act], ontology: Ontology) -> str:
    labels = [ontology.label(act.slot) for act in acts if act.slot]
    phrases = [_phrase(act, ontology) for act in acts if act.slot and act.value]
    search_by = _listed([ontology.label(slot) for slot in ontology.searchable], "or")
    match kind:
        case Say.WELCOME:
            return f"Hello! I can find the right {ontology.noun} for you by {search_by}. What are you looking for?"
        case Say.RESTART:
            return "All right, let's start again. What are you looking for?"
        case Say.UNKNOWN:
            return f"I have no {_listed(labels, 'or')} on record for it."
        case Say.REQUEST:
            return f"Which {_listed(labels)} would you like?"
        case Say.CONFIRM:
            return f"Do you want one that {_listed(phrases)}?"
        case Say.IMPLY:
            return f"So you want one that {_listed(phrases)}."
        case Say.SELECT:
            return f"Do you want one that {_listed(phrases, 'or one that')}?"
        case Say.MORE:
            return "Can I help with anything else?"
        case Say.BYE:
            return "Goodbye!"
    return f"Sorry, I didn't catch that. You can tell me the {search_by} that you want."


def _phrase(act: Act, ontology: Ontology) -> str:
    slot, value = str(act.slot), str(act.value)
    if value == DONTCARE:
        return f"has any {ontology.label(slot)}"
    if slot in ontology.phrases:
        return ontology.phrases[slot].replace("{}", value)
    return f"is called {value}" if slot == ontology.name_slot else f"has the {ontology.label(slot)} {value}"


def _listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)
