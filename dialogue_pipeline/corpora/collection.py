"""The database of a Wizard-of-Oz collection, read as a corpus."""

from functools import cached_property
from sqlite3 import Connection
from typing import Any

import msgspec

from dialogue_pipeline.core import Act, Dialogue, Domain, InputError, Say, Task
from dialogue_pipeline.corpora.jsonl import DialogueRecord, TaskRecord, TurnRecord, to_splits
from dialogue_pipeline.files.store import Store
from dialogue_pipeline.language.replies import render
from dialogue_pipeline.tables.stored import read_domain_json


class CollectionFile(Store):
    FORMAT = 2  # it differs from 1 only in how the domain is written
    KIND = "collection"
    SCHEMA = """
        CREATE TABLE dialogues (id INTEGER PRIMARY KEY, task TEXT, waits_for TEXT, lease TEXT, worker TEXT, until REAL);
        CREATE INDEX queue ON dialogues (waits_for, until);
        CREATE INDEX leases ON dialogues (lease);
        CREATE TABLE turns (
            dialogue INTEGER, position INTEGER, user TEXT, goals TEXT, requests TEXT, reply TEXT,
            user_lease TEXT UNIQUE, wizard_lease TEXT UNIQUE, PRIMARY KEY (dialogue, position)
        )
    """

    @cached_property
    def domain(self) -> Domain:
        with self.intact():
            return read_domain_json(self.settings["domain"])

    @cached_property
    def greeting(self) -> str:
        return render([Act(Say.WELCOME)], self.domain.ontology)

    def splits(self) -> tuple[Domain, dict[str, tuple[Dialogue, ...]]]:
        """Every dialogue as far as a wizard has labelled it."""
        records = []
        with self.intact(), self.transaction() as db:
            for id, stored, waits_for in db.execute("SELECT id, task, waits_for FROM dialogues").fetchall():
                turns, said = [], self.greeting
                for user, goals, requests, reply in self._turns(db, id):
                    if reply is not None:
                        turns.append(TurnRecord(user, said, goals, tuple(requests)))
                        said = reply
                task = msgspec.json.decode(stored, type=Task)
                record = TaskRecord(task.constraints, task.requests, task.text, finished=waits_for == "done")
                if turns:
                    closed = DialogueRecord([*turns, TurnRecord(None, said)], id, task=record)
                    records.append((f"{self.path}, dialogue {id}", closed))
        if not records:
            raise InputError(f"{self.path}: no wizard has answered a turn yet. Collect some dialogues first.")
        return to_splits(records, self.domain)

    def _turns(self, db: Connection, id: int) -> list[tuple[str, Any, Any, str | None]]:
        rows = db.execute("SELECT user, goals, requests, reply FROM turns WHERE dialogue = ? ORDER BY position", [id])
        return [
            (user, *(msgspec.json.decode(text or "null") for text in labels), reply) for user, *labels, reply in rows
        ]
