"""A SQLite file that keeps whatever it has acknowledged."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import ClassVar

from dialogue_pipeline.core import InputError

_MAGIC = b"SQLite format 3"
_SETTINGS = "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT)"


def is_sqlite(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def is_store(path: Path) -> bool:
    """Whether it is one of our own databases, and not a user's table. A damaged one counts, and says so when opened."""
    if not is_sqlite(path):
        return False
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        try:
            if not connection.execute("SELECT 1 FROM sqlite_master WHERE sql = ?", [_SETTINGS]).fetchone():
                return False
            return {"kind", "token"} <= {key for (key,) in connection.execute("SELECT key FROM settings")}
        except sqlite3.Error, UnicodeDecodeError:
            return True


class NotStored(InputError):
    """A contribution came too late: its place has been filled, or has gone to somebody else."""


class Store:
    """A subclass gives the name of its kind, and its tables.

    Attributes:
        settings: What the file was created with, including the `token` for its pages.
    """

    KIND: ClassVar[str]
    SCHEMA: ClassVar[str]
    FORMAT: ClassVar[int] = 1

    def __init__(self, path: Path, settings: dict[str, str] | None = None) -> None:
        """Open the file. Given settings, create it if it does not exist."""
        self.path, self._lock = path, threading.Lock()
        if settings is None and not path.is_file():
            raise InputError(f"{path}: no such file. Name the database of a {self.KIND}.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
            self._connection.execute("PRAGMA synchronous = FULL")
            if settings is not None:
                self._create(settings)
            self.settings: dict[str, str] = dict(self._connection.execute("SELECT key, value FROM settings"))
            (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            raise InputError(f"{path}: cannot be opened as a {self.KIND} ({error}). Name another file.") from None
        if self.settings.get("kind") != self.KIND:
            raise InputError(f"{path} holds a {self.settings.get('kind')}, not a {self.KIND}. Name another file.")
        if version > self.FORMAT:
            raise InputError(f"{path}: format {version} is newer than this release reads. Upgrade dialogue-pipeline.")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One writer at a time, across threads and processes. It is on disk when the block ends."""
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    @contextmanager
    def intact(self) -> Iterator[None]:
        """Around reading what is stored: SQLite notices damage only when it gets there, and not all of it."""
        try:
            yield
        except (sqlite3.DatabaseError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.path}: the {self.KIND} is damaged ({error!r:.200}). Get it again.") from error

    def _create(self, settings: dict[str, str]) -> None:
        with self.transaction() as db:
            if db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                return
            for statement in f"{_SETTINGS}; {self.SCHEMA}".split(";"):
                db.execute(statement)
            given = settings | {"kind": self.KIND, "token": secrets.token_urlsafe(18)}
            db.executemany("INSERT INTO settings VALUES (?, ?)", given.items())
            db.execute(f"PRAGMA user_version = {self.FORMAT}")
