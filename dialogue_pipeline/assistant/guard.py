"""What a conversation adds to a system's own output: the reply check, help when it is stuck, and the goodbye."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from dialogue_pipeline.assistant.advice import advice
from dialogue_pipeline.assistant.check import acts_are_true, meets_goal, says_its_acts
from dialogue_pipeline.assistant.namesakes import which_one, with_telling_fact
from dialogue_pipeline.assistant.pipeline import act
from dialogue_pipeline.assistant.policy import RulePolicy
from dialogue_pipeline.core import Act, Context, Domain, Intent, Say, System
from dialogue_pipeline.language.normalise import presentable, with_articles
from dialogue_pipeline.language.replies import render

_ASKING = frozenset({Intent.ALTERNATIVE, Intent.REPEAT, Intent.RESTART, Intent.BYE})
_ANSWERING = frozenset({Intent.AFFIRM, Intent.NEGATE})
_YES_OR_NO = frozenset({Say.CONFIRM, Say.IMPLY, Say.CONFIRM_DOMAIN})
_QUESTIONS = frozenset({Say.REQUEST, Say.CONFIRM, Say.SELECT})
_POLITE = frozenset({Intent.THANKS, Intent.AFFIRM, Intent.NEGATE, Intent.ACKNOWLEDGE})
_BYE = Act(Say.BYE)

Rescue = Literal["acts", "sentence"]


class Answer(NamedTuple):
    """The context with the reply as its `text`, and which part of the system's own output failed the check."""

    context: Context
    rescued: Rescue | None = None


def is_understood(heard: Context) -> bool:
    """Whether the user's turn changed something, asked for something, or answered a yes-or-no question."""
    state = heard.state
    answered = state.intents & _ANSWERING and any(said.type in _YES_OR_NO for said in heard.acts)
    return bool(not heard.acts or state.changed or state.asked or state.intents & _ASKING or answered)


def guarded_answers(system: System, heard: Sequence[Context], domain: Domain) -> list[Answer]:
    """The system's answers. Rules replace acts that are false, and a template a sentence that departs from its acts."""
    heard = [with_telling_fact(context, domain) for context in heard]
    answers = system.answer(heard, domain)
    return [_guarded(before, *answer, domain) for before, answer in zip(heard, answers, strict=True)]


def _guarded(heard: Context, context: Context, text: str, domain: Domain) -> Answer:
    state, ontology = heard.state, domain.ontology
    if state.is_done:
        return Answer(replace(heard, acts=(_BYE,), text=render([_BYE], ontology), ended=True))
    if question := which_one(heard, domain):
        return Answer(replace(heard, acts=question, text=render(question, ontology)))
    context, text, rescued = _checked(heard, context, text, domain)
    if not (is_understood(heard) or state.informed or any(said.type in _QUESTIONS for said in context.acts)):
        prompt = Say.WELCOME if Intent.HELLO in state.intents else Say.REPEAT
        prompt = Say.MORE if state.intents & _POLITE and heard.entity else prompt
        context, text = replace(heard, acts=(Act(prompt),)), render([Act(prompt)], ontology)
    closing = (_BYE,) if state.is_leaving else advice(context, domain)
    text = presentable(text) + (f" {render(closing, ontology)}" if closing else "")
    return Answer(replace(context, acts=context.acts + closing, text=text, ended=state.is_leaving), rescued)


def _checked(heard: Context, context: Context, text: str, domain: Domain) -> tuple[Context, str, Rescue | None]:
    """The system's own acts and sentence, as far as they pass the reply check."""
    known = context.acts and all(said.type != Say.OTHER for said in context.acts)
    if not (known and acts_are_true(context, domain) and meets_goal(context, domain)):
        (context,) = act(RulePolicy(), [heard], domain)
        return context, render(context.acts, domain.ontology), "acts"
    template = render(context.acts, domain.ontology)
    if text == template:
        return context, text, None
    if not says_its_acts(text, context.acts, domain):
        return context, template, "sentence"
    return context, with_articles(text, (said.value for said in context.acts if said.value)), None
