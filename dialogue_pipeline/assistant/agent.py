"""Talking to a trained system."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import msgspec

from dialogue_pipeline.assistant.contexts import read_context
from dialogue_pipeline.assistant.guard import Rescue, guarded_answers, is_understood
from dialogue_pipeline.assistant.new_columns import WithNewColumns
from dialogue_pipeline.core import Act, Context, Domain, InputError, Row, State, System, Utterance
from dialogue_pipeline.tables.new_rows import read_database

Message = str | Sequence[tuple[str, float]] | Utterance


@dataclass(frozen=True)
class Reply:
    """The system's side of one turn.

    Attributes:
        state: What the user wants, as tracked after their message.
        acts: What `text` expresses.
        entity: The database row under discussion.
        understood: False when the message changed and asked nothing.
        ended: True once the user has said goodbye.
        rescued: "acts" or "sentence" when the system's own failed the reply check, and rules stood in.
    """

    text: str
    state: State
    acts: tuple[Act, ...]
    entity: Row | None
    understood: bool
    ended: bool
    rescued: Rescue | None = None

    def to_plain(self) -> dict[str, Any]:
        acts = []
        for act in self.acts:
            wish = {"wish": _plain(act.wish)} if act.wish else {}
            acts.append({"type": act.type, "slot": act.slot, "value": act.value} | wish)
        return {
            "text": self.text,
            "state": {"goals": self.state.goals, "requests": sorted(self.state.requests)},
            "acts": acts,
            "entity": None if self.entity is None else dict(self.entity),
            "understood": self.understood,
            "ended": self.ended,
        }


@dataclass(frozen=True)
class Agent:
    """A system and its database. It holds no conversation, so any number can share it."""

    system: System
    domain: Domain

    def start(self, context: Mapping[str, Any] | None = None) -> Conversation:
        """A new conversation, or the one that `Conversation.context` describes."""
        if context is not None:
            return Conversation(self, read_context(context, self.domain), "")
        ((opened, greeting),) = self.greet(1)
        return Conversation(self, opened, greeting.text)

    def greet(self, count: int) -> list[tuple[Context, Reply]]:
        """The first turn of that many conversations."""
        return self._answer([Context()]) * count

    def step(self, contexts: Sequence[Context], messages: Sequence[Message]) -> list[tuple[Context, Reply]]:
        """One turn of many conversations at once."""
        return self._answer(self.system.listen(contexts, list(map(Utterance.of, messages)), self.domain))

    def _answer(self, heard: list[Context]) -> list[tuple[Context, Reply]]:
        turns = []
        for before, (after, rescued) in zip(heard, guarded_answers(self.system, heard, self.domain), strict=True):
            entity = self.domain.database.get(after.entity) or None
            reply = Reply(after.text, after.state, after.acts, entity, is_understood(before), after.ended, rescued)
            turns.append((after, reply))
        return turns


class Conversation:
    """One user's conversation with an agent. `greeting` is empty when it continues an earlier one."""

    def __init__(self, agent: Agent, context: Context, greeting: str) -> None:
        self.agent, self._context, self.greeting = agent, context, greeting

    @property
    def context(self) -> dict[str, Any]:
        """The conversation so far as JSON data, for `Agent.start`."""
        return _plain(self._context)

    def say(self, message: Message) -> Reply:
        """Answer typed text, or a recogniser's n-best list of (text, probability) pairs."""
        ((self._context, reply),) = self.agent.step([self._context], [message])
        return reply


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value, order="deterministic"))


def load(path: str | os.PathLike, database: Any = None, trust: bool = False, today: date | None = None) -> Agent:
    """The agent in a checkpoint or run folder.

    Args:
        database: A table, a database URL, a domain.yaml or a DataFrame to use in place of the model's own table.
        trust: Allow the checkpoint to import classes from outside this package.
        today: The date by which "tomorrow" is read. By default, the calendar's at each turn.
    """
    from dialogue_pipeline.models.base.stage import Stage  # only a checkpoint needs torch

    model = Stage.load_from_checkpoint(path, trust=trust)
    if not isinstance(model, System):
        raise InputError(
            f"{model.origin} holds a {type(model).__name__} alone, which cannot hold a conversation. "
            "Name the model of a whole system."
        )
    known = model.domain.ontology
    domain = model.domain if database is None else read_database(database, known, new_columns=True)
    domain = domain if today is None else Domain(domain.ontology, domain.database, today)
    has_new_columns = domain.ontology.names != known.names
    return Agent(WithNewColumns(model, known.names) if has_new_columns else model, domain)
