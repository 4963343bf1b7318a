"""A trained system over a table that has gained columns since."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from dialogue_pipeline.assistant.keywords import KeywordTracker
from dialogue_pipeline.assistant.pipeline import Pipeline
from dialogue_pipeline.assistant.policy import RulePolicy
from dialogue_pipeline.core import Context, Domain, System, Utterance
from dialogue_pipeline.language.replies import TemplateGenerator

_RULES = Pipeline(KeywordTracker(), RulePolicy(), TemplateGenerator())


class WithNewColumns:
    """The rule stages, which need no training, take each turn that touches a column outside `known`."""

    def __init__(self, trained: System, known: Collection[str]) -> None:
        self.trained, self._known = trained, frozenset(known)
        self._narrowed = lru_cache(1)(lambda domain: domain.narrowed_to(self._known))

    def listen(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Context]:
        by_rules = _RULES.listen(contexts, utterances, domain)
        by_model = self.trained.listen(contexts, utterances, self._narrowed(domain))
        return [
            model if self._known >= rules.state.changed | rules.state.informed | rules.state.asked else rules
            for model, rules in zip(by_model, by_rules, strict=True)
        ]

    def answer(self, contexts: Sequence[Context], domain: Domain) -> list[tuple[Context, str]]:
        is_known = [bool(c.acts) and self._known >= c.state.asked.union(c.state.wishes) for c in contexts]
        known = [context for context, is_so in zip(contexts, is_known, strict=True) if is_so]
        by_model = iter(self.trained.answer(known, self._narrowed(domain)) if known else ())
        return [
            next(by_model) if is_so else _RULES.answer([context], domain)[0]
            for context, is_so in zip(contexts, is_known, strict=True)
        ]
