"""A rating study after Wen et al. (2017): one task, two systems blind and in random order, and a questionnaire."""

import math
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from sqlite3 import Connection
from statistics import fmean
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.store import NotStored, Store

COMPARISONS = "naturalness", "comprehension", "preference", "performance"
MAX_TURNS = 30

Score = Annotated[int, Meta(ge=1, le=5)]
Choice = Literal["first", "second", "tie"]


class Rating(Struct, forbid_unknown_fields=True):
    success: bool
    comprehension: Score
    naturalness: Score


class Questionnaire(Struct, forbid_unknown_fields=True):
    """About the system met first, the one met second, and which was better."""

    ratings: tuple[Rating, Rating]
    naturalness: Choice
    comprehension: Choice
    preference: Choice
    performance: Choice


class Talk(Struct):
    """One conversation. `lines` alternate, beginning with the system's."""

    lines: list[str]
    context: dict[str, Any]


class Study(Store):
    """A session is one rater's two conversations. The contexts stay here, as they would give the systems away."""

    KIND = "study"
    SCHEMA = """
        CREATE TABLE sessions (id TEXT PRIMARY KEY, rater TEXT, task TEXT, first INTEGER, talks TEXT, answers TEXT);
        CREATE INDEX raters ON sessions (rater)
    """

    @classmethod
    def start(cls, path: Path, names: Sequence[str], digests: Sequence[str]) -> Study:
        """A new study of two models, or the one that this file holds of the same two."""
        study = cls(path, {"names": msgspec.json.encode(names).decode(), "models": " ".join(digests)})
        if study.settings["models"] != " ".join(digests):
            raise InputError(f"{path} is a study of other models, or of these in the other order. Name a new file.")
        return study

    def session(self, rater: str, task: Callable[[], str], open_talk: Callable[[int], Talk]) -> dict[str, Any]:
        """The rater's unfinished session, or a new one."""
        with self.transaction() as db:
            found = db.execute(
                "SELECT id, task, talks FROM sessions WHERE rater = ? AND answers IS NULL", [rater]
            ).fetchone()
            if found is None:
                first = secrets.randbelow(2)
                found = secrets.token_urlsafe(12), task(), msgspec.json.encode([open_talk(first), open_talk(1 - first)])
                db.execute(
                    "INSERT INTO sessions (id, task, talks, rater, first) VALUES (?, ?, ?, ?, ?)",
                    (*found, rater, first),
                )
        talks = msgspec.json.decode(found[2], type=list[Talk])
        return {"session": found[0], "task": found[1], "lines": [talk.lines for talk in talks]}

    def say(self, session: str, side: int, seen: int, text: str, reply: Callable[[int, Talk, str], None]) -> list[str]:
        """The conversation after this message, which follows the `seen` lines. Sent again, it counts once."""
        with self.transaction() as db:
            first, talks, answers = self._session(db, session)
            talk = talks[side]
            if seen % 2 and talk.lines[seen : seen + 1] == [text]:
                return talk.lines
            if seen != len(talk.lines) or answers is not None:
                raise NotStored("Not sent: this conversation has gone on without this page.")
            if seen > 2 * MAX_TURNS:
                raise InputError("This conversation is long enough. Please go on to the next step.")
            reply(first ^ side, talk, text)
            db.execute("UPDATE sessions SET talks = ? WHERE id = ?", (msgspec.json.encode(talks), session))
        return talk.lines

    def rate(self, session: str, answers: Questionnaire) -> None:
        with self.transaction() as db:
            _, talks, stored = self._session(db, session)
            if any(len(talk.lines) < 2 for talk in talks):
                raise InputError("Please talk to both systems before you rate them.")
            if stored not in (None, answers):
                raise NotStored("Not saved: this task has already been rated with other answers, and those stand.")
            db.execute("UPDATE sessions SET answers = ? WHERE id = ?", (msgspec.json.encode(answers), session))

    def report(self) -> list[list[list[str]]]:
        """Wen's two tables, each with its header: how each system was rated, and which was preferred."""
        with self.intact(), self.transaction() as db:
            names = msgspec.json.decode(self.settings["names"], type=tuple[str, str])
            ids = db.execute("SELECT id FROM sessions WHERE answers IS NOT NULL").fetchall()
            sessions = [
                (first, talks, answers) for (id,) in ids for first, talks, answers in [self._session(db, id)] if answers
            ]
        if not sessions:
            raise InputError(f"{self.path}: nobody has completed a questionnaire yet.")
        rated = [["", *names], ["dialogues", *[str(len(sessions))] * 2]]
        for figure in ("success", "comprehension", "naturalness"):
            means = (fmean(getattr(a.ratings[first ^ system], figure) for first, _, a in sessions) for system in (0, 1))
            rated.append([figure, *(f"{mean:.1%}" if figure == "success" else f"{mean:.2f}" for mean in means)])
        turns = (fmean(len(talks[first ^ system].lines) // 2 for first, talks, _ in sessions) for system in (0, 1))
        rated.append(["turns", *(f"{mean:.2f}" for mean in turns)])
        compared = [["better in", *names, "tie", "p (sign test)"]]
        for figure in COMPARISONS:
            choices = [(first, getattr(answers, figure)) for first, _, answers in sessions]
            wins = [
                sum(choice == ("first", "second")[first ^ system] for first, choice in choices) for system in (0, 1)
            ]
            shares = (f"{count / len(sessions):.1%}" for count in (*wins, len(sessions) - sum(wins)))
            compared.append([figure, *shares, f"{sign_test(*wins):.4f}"])
        return [rated, compared]

    def _session(self, db: Connection, session: str) -> tuple[int, list[Talk], Questionnaire | None]:
        found = db.execute("SELECT first, talks, answers FROM sessions WHERE id = ?", [session]).fetchone()
        if found is None:
            raise InputError("There is no such session. Reload the page.")
        answers = msgspec.json.decode(found[2] or "null", type=Questionnaire | None)
        return found[0], msgspec.json.decode(found[1], type=list[Talk]), answers


def sign_test(wins: int, losses: int) -> float:
    """The two-sided p value of so uneven a split, ties aside."""
    return min(1.0, 2 * sum(math.comb(wins + losses, n) for n in range(min(wins, losses) + 1)) / 2 ** (wins + losses))
