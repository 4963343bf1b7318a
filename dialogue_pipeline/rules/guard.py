"""What a conversation adds to a system's own output: the goodbye, and the reply check."""

from collections.abc import Sequence

from msgspec.structs import replace

from dialogue_pipeline.domain import Act, Context, Domain, Intent, Say, System
from dialogue_pipeline.rules.check import acts_are_true, meets_goal, says_its_acts
from dialogue_pipeline.rules.policy import RulePolicy
from dialogue_pipeline.rules.step import act
from dialogue_pipeline.rules.templates import TemplateGenerator

_ASKING = frozenset({Intent.ALTERNATIVE, Intent.CONFIRM, Intent.REPEAT, Intent.RESTART, Intent.BYE})
_ANSWERING = frozenset({Intent.AFFIRM, Intent.NEGATE})
_YES_OR_NO = frozenset({Say.CONFIRM, Say.IMPLY, Say.MORE, Say.CONFIRM_DOMAIN})
_BYE = Act(Say.BYE)


def is_understood(heard: Context) -> bool:
    """Whether the user's turn changed something, asked for something, or answered a yes-or-no question."""
    state = heard.state
    answered = state.intents & _ANSWERING and any(said.type in _YES_OR_NO for said in heard.acts)
    return bool(not heard.acts or state.changed or state.requests or state.intents & _ASKING or answered)


def guarded_answers(system: System, heard: Sequence[Context], domain: Domain) -> list[tuple[Context, str]]:
    """The system's answers. Rules replace acts that are false, and a template a sentence that departs from its acts."""
    answers = system.answer(heard, domain)
    return [_guarded(before, *answer, domain) for before, answer in zip(heard, answers, strict=True)]


def _guarded(heard: Context, context: Context, text: str, domain: Domain) -> tuple[Context, str]:
    state = heard.state
    leaves = Intent.BYE in state.intents and not state.changed
    if leaves and not state.requests:
        context = replace(heard, acts=(_BYE,), ended=True)
        return context, _template(context, domain)
    if not (context.acts and acts_are_true(context, domain) and meets_goal(context, domain)):
        (context,) = act(RulePolicy(), [heard], domain)
        text = _template(context, domain)
    elif not says_its_acts(text, context.acts, domain):
        text = _template(context, domain)
    if leaves:
        text += " " + _template(replace(context, acts=(_BYE,)), domain)
    return replace(context, acts=context.acts + (_BYE,) * leaves, ended=leaves), text


def _template(context: Context, domain: Domain) -> str:
    return TemplateGenerator().generate([context], domain)[0]
