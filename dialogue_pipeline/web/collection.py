"""A Wizard-of-Oz collection, pipelined as by Wen et al. (2017): each contribution is one turn of some dialogue."""

import secrets
import time
from functools import cached_property
from pathlib import Path
from random import Random
from sqlite3 import Connection
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from dialogue_pipeline.core import Domain, InputError, Task
from dialogue_pipeline.corpora.collection import CollectionFile
from dialogue_pipeline.corpora.goals import read_goal
from dialogue_pipeline.files.store import NotStored
from dialogue_pipeline.simulation.goals import Goals
from dialogue_pipeline.simulation.instructions import draw_task
from dialogue_pipeline.tables.stored import domain_json

Role = Literal["user", "wizard"]

LEASE_SECONDS = 600
MAX_TURNS = 15


class Collection(CollectionFile):
    """A dialogue waits for a user, then for a wizard, and so on until it is done."""

    @classmethod
    def start(cls, path: Path, domain: Domain) -> Collection:
        """A new collection, or the one that this file holds for the same table."""
        collection = cls(path, {"domain": domain_json(domain)})
        stored = collection.domain
        ontology = replace(domain.ontology, ignored=stored.ontology.ignored)  # format 1 does not say
        if (stored.ontology, stored.database.plain_rows()) != (ontology, domain.database.plain_rows()):
            raise InputError(f"{path} was begun with another table. Name a new file, or leave out --data to go on.")
        return collection

    @cached_property
    def _goals(self) -> Goals:
        return Goals(self.domain)

    def lease(self, role: Role, worker: str, seconds: float = LEASE_SECONDS) -> dict[str, Any] | None:
        """The turn that this person already holds, or else the oldest free one. A user can always begin a dialogue."""
        now = time.time()
        with self.transaction() as db:
            found = db.execute(
                "SELECT id, task, lease, worker = :worker FROM dialogues WHERE waits_for = :role "
                "AND (worker = :worker OR until <= :now) ORDER BY worker IS NOT :worker, id LIMIT 1",
                {"role": role, "worker": worker, "now": now},
            ).fetchone()
            if found is None and role == "wizard":
                return None
            if found is None:
                task = msgspec.json.encode(draw_task(self._goals, Random())).decode()
                found = (
                    db.execute("INSERT INTO dialogues (task, waits_for) VALUES (?, 'user')", [task]).lastrowid,
                    task,
                    None,
                    False,
                )
            id, task, lease, own = found
            lease = lease if own else secrets.token_urlsafe(12)
            db.execute(
                "UPDATE dialogues SET lease = ?, worker = ?, until = ? WHERE id = ?", (lease, worker, now + seconds, id)
            )
            turns = self._turns(db, id)
        lines = [self.greeting, *(text for user, _, _, reply in turns for text in (user, reply) if text is not None)]
        if role == "user":
            return {"lease": lease, "lines": lines, "task": msgspec.json.decode(task, type=Task).text}
        return {"lease": lease, "lines": lines, "goals": turns[-2][1] if len(turns) > 1 else {}}

    def add_user_turn(self, lease: str, text: str) -> None:
        with self.transaction() as db:
            if (id := self._redeem(db, lease, "user", (text,))) is not None:
                row = id, len(self._turns(db, id)), text, lease
                db.execute("INSERT INTO turns (dialogue, position, user, user_lease) VALUES (?, ?, ?, ?)", row)
                self._pass_on(db, id, "wizard")

    def add_wizard_turn(
        self, lease: str, goals: dict[str, str], requests: list[str], reply: str, finished: bool
    ) -> None:
        goals, ontology = self.checked(goals), self.domain.ontology
        if stray := set(requests) - set(ontology.requestable):
            raise InputError(f'"{min(stray)}" cannot be asked for. Choose from {", ".join(ontology.requestable)}.')
        requests = sorted(set(requests))
        with self.transaction() as db:
            if (id := self._redeem(db, lease, "wizard", (goals, requests, reply, finished))) is not None:
                count = len(self._turns(db, id))
                db.execute(
                    "UPDATE turns SET goals = ?, requests = ?, reply = ?, wizard_lease = ? "
                    "WHERE dialogue = ? AND position = ?",
                    (_json(goals), _json(requests), reply, lease, id, count - 1),
                )
                self._pass_on(db, id, "done" if finished or count >= MAX_TURNS else "user")

    def checked(self, goals: dict[str, str]) -> dict[str, str]:
        """A wizard's goals in their one spelling. A field that is left empty is no wish."""
        return {slot: read_goal(slot, typed, self.domain) for slot, typed in goals.items() if typed.strip()}

    def _redeem(self, db: Connection, lease: str, role: Role, content: tuple) -> int | None:
        """The leased dialogue, or None if this very contribution is stored already."""
        if used := db.execute(f"SELECT dialogue, position FROM turns WHERE {role}_lease = ?", [lease]).fetchone():
            id, position = used
            if content not in self._stored_as(db, id, position, role):
                raise NotStored("Not saved: this turn has already been sent with other content, and that stands.")
            return None
        found = db.execute("SELECT id FROM dialogues WHERE lease = ? AND waits_for = ?", (lease, role)).fetchone()
        if found is None:
            raise NotStored("Not saved: this turn took too long, and has gone to somebody else.")
        return found[0]

    def _stored_as(self, db: Connection, id: int, position: int, role: Role) -> list[tuple]:
        """The contributions that leave this turn as it is stored. The last possible turn ends a dialogue either way."""
        turns = self._turns(db, id)
        user, *wizard = turns[position]
        if role == "user":
            return [(user,)]
        (waits_for,) = db.execute("SELECT waits_for FROM dialogues WHERE id = ?", [id]).fetchone()
        ended_here = waits_for == "done" and position == len(turns) - 1
        return [(*wizard, finished) for finished in (ended_here, ended_here and len(turns) < MAX_TURNS)]

    def _pass_on(self, db: Connection, id: int, waits_for: str) -> None:
        db.execute(
            "UPDATE dialogues SET waits_for = ?, lease = NULL, worker = NULL, until = 0 WHERE id = ?", (waits_for, id)
        )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
