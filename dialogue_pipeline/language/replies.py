"""Plain sentences for any acts in any domain."""

from collections.abc import Sequence

from dialogue_pipeline.core import Act, Context, Domain, Ontology, Say
from dialogue_pipeline.language.phrases import listed, phrase

_MOST_LISTED = 5  # slots in a greeting, which would otherwise be too long to read


class TemplateGenerator:
    """States each value of the acts, and nothing else."""

    def generate(self, contexts: Sequence[Context], domain: Domain) -> list[str]:
        return [render(context.acts, domain.ontology) for context in contexts]


def render(acts: Sequence[Act], ontology: Ontology) -> str:
    """The acts in the order of their first mention, with each row's facts together."""
    groups: dict[tuple[str, str | None], list[Act]] = {}
    for act in acts:
        if act.type in Say.FACTS:
            groups.setdefault((Say.OFFER, act.row), []).append(act)
        else:
            groups.setdefault((Say.NO_MATCH if act.type in Say.DENIALS else act.type, None), []).append(act)
    sentences = []
    for (kind, _), group in groups.items():
        sentences += _about_row(group, ontology) if kind == Say.OFFER else [_sentence(kind, group, ontology)]
    return " ".join(sentences or [_sentence(Say.REPEAT, [], ontology)])


def _about_row(acts: list[Act], ontology: Ontology) -> list[str]:
    name = next((str(act.value) for act in acts if act.type == Say.OFFER), "")
    informs = [act for act in acts if act.type == Say.INFORM]
    qualities = [act for act in informs if act.slot in ontology.searchable or ontology[str(act.slot)].say]
    facts = [act for act in informs if act not in qualities and act.slot != ontology.name_slot]
    lacking = [ontology.label(str(act.slot)) for act in acts if act.type == Say.UNKNOWN]

    sentences = [f"{name or 'It'} {listed([phrase(act, ontology) for act in qualities])}."] if qualities else []
    for act in facts:
        label = ontology.label(str(act.slot))
        subject = f"The {label} of {name}" if name and not sentences else f"Its {label}"
        stop = "" if str(act.value).endswith((".", "!", "?")) else "."
        sentences.append(f"{subject} is {act.value}{stop}")
    if name and not sentences:
        sentences.append(f"I have looked up {name}." if lacking else f"I can suggest {name}.")
    if lacking:
        sentences.append(f"I have no information on its {listed(lacking, 'or')}.")
    return sentences


def _sentence(kind: str, acts: list[Act], ontology: Ontology) -> str:
    labels = [ontology.label(act.slot) for act in acts if act.slot]
    phrases = [phrase(act, ontology) for act in acts if act.slot and (act.value or act.wish) and act.type != Say.EXCEPT]
    asked = ontology[str(acts[0].slot) if acts else ""]
    match kind:
        case Say.COUNT:
            return f"I found {acts[0].value} {'match' if acts[0].value == '1' else 'matches'}."
        case Say.NO_MATCH:
            other = "other " * any(act.type == Say.EXCEPT for act in acts)
            return f"Sorry, I know of no {other}{ontology.noun}{f' that {listed(phrases)}' if phrases else ''}."
        case Say.WHICH:
            return f"More than one {ontology.noun} is called {acts[0].value}."
        case Say.RELAX:
            return f"There is a match if you drop the {listed(labels)}. Shall I do that?"
        case Say.REQUEST if asked.kind.binary:
            return f"Do you need one that {asked.say}?"
        case Say.REQUEST if len(labels) == 1 and asked.say == f"has {{}} {labels[0]}":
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
    facts = [ontology.label(slot) for slot in ontology.names[1:] if slot not in ontology.informable]
    ask_for = f", and give you its {listed(facts[:_MOST_LISTED], 'or')}" if facts else ""
    return f"Sorry, I didn't catch that. I can find the right {ontology.noun} by {search_by}{ask_for}."
