"""A SQLite file, or any database that SQLAlchemy reaches. Nothing is written to either."""

import re
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy import sqlalchemy  # a SQLite file does without this extra

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.urls import HIDDEN, PASSWORD_VARIABLE, with_password, without_secrets_of
from dialogue_pipeline.tables.formats.records import of_rows
from dialogue_pipeline.tables.sheets import Settings, Sheet, chosen

_SQLITE_URL = re.compile(r"sqlite(?:\+\w+)?:///([^?]+).*")
_LITERAL = re.compile(r"'[^']*'|--[^\n]*|/\*.*?\*/", re.DOTALL)
_STATEMENT = re.compile(r"\s*(select|with|insert|update|delete|drop|create|alter|truncate)\b\s*\S", re.IGNORECASE)
_SQLITE_TABLES = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'"
_CONNECT_SECONDS = 10  # a server that is not there should not look like a hang
_ROWS_AT_ONCE = 10_000


def read_file(path: Path, settings: Settings) -> Sheet:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            tables = (name for (name,) in connection.execute(_SQLITE_TABLES))
            title, query = _query(str(path), settings, tables, lambda name: '"{}"'.format(name.replace('"', '""')))
            rows = connection.execute(query)
            return of_rows(str(path), [column[0] for column in rows.description], rows)._replace(title=title)
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot be read ({error}). Check the file and the query.") from None


def read_url(url: str, settings: Settings) -> Sheet:
    """`url` has its password hidden. The transaction is never committed, and PostgreSQL is told to refuse writes."""
    if file := _SQLITE_URL.fullmatch(url):
        return read_file(Path(file[1]), settings)
    if url.startswith(("http://", "https://")):
        raise InputError(f"{url}: a table is not fetched from the web. Download it, and name the file.")
    if find_spec("sqlalchemy") is None:
        raise InputError("A database URL needs the extra sql: pip install 'dialogue-pipeline[sql]'.")
    try:
        with _engine(url).connect() as connection:
            inspector = sqlalchemy.inspect(connection)
            tables = [*inspector.get_table_names(), *inspector.get_view_names()]
            title, query = _query(url, settings, tables, connection.dialect.identifier_preparer.quote)
            rows = connection.execution_options(yield_per=_ROWS_AT_ONCE, no_parameters=True).exec_driver_sql(query)
            with closing(rows):
                return of_rows(url, list(rows.keys()), rows)._replace(title=title)
    except InputError:
        raise
    except (sqlalchemy.exc.SQLAlchemyError, ImportError, ValueError) as error:
        problem = without_secrets_of(url, str(getattr(error, "orig", None) or error)).partition("\n")[0]
        fix = "Install that driver." if isinstance(error, ImportError) else "Check the URL and the query."
        password = f" A stored URL takes its password from {PASSWORD_VARIABLE}." * (HIDDEN in url)
        raise InputError(f"{url}: cannot be read ({problem}). {fix}{password}") from None


def _engine(url: str) -> Any:
    address = sqlalchemy.make_url(re.sub("^postgres://", "postgresql://", with_password(url)))
    if address.get_backend_name() != "postgresql":
        return sqlalchemy.create_engine(address, poolclass=sqlalchemy.NullPool)
    if address.get_driver_name().startswith("psycopg") and "connect_timeout" not in address.query:
        address = address.update_query_dict({"connect_timeout": str(_CONNECT_SECONDS)})
    options = {"postgresql_readonly": True}
    return sqlalchemy.create_engine(address, poolclass=sqlalchemy.NullPool, execution_options=options)


def _query(name: str, settings: Settings, tables: Iterable[str], quoted: Callable[[str], str]) -> tuple[str, str]:
    """The table's title and the statement to run. `query` is one SELECT, or the name of a table."""
    bare = _LITERAL.sub(" ", settings.query or "").strip().rstrip(";")
    statement = _STATEMENT.match(bare)
    if statement is None:
        title, _ = chosen(dict.fromkeys(tables), settings.query, name, "query")
        return title, f"SELECT * FROM {quoted(title)}"
    if statement[1].casefold() not in ("select", "with") or ";" in bare:
        raise InputError(f"{name}: a query may only read. Give one SELECT, or the name of a table.")
    first_table = re.search(r"\bfrom\s+(?:\w+\.)?\W?(\w+)", bare, re.IGNORECASE)
    return first_table[1] if first_table else "", (settings.query or "").strip().rstrip(";")
