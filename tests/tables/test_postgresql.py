"""A real PostgreSQL server, which these tests start for themselves if its programs are installed."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.files.urls import PASSWORD_VARIABLE
from tests.asking import agent_for, found, saved
from tests.conftest import QUIET

PASSWORD = "xyzzy@plugh/1:%"
INITDB = shutil.which("initdb") or next(iter(sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))), None)
TABLES = """
CREATE TABLE inns (id serial, name text, price numeric(8, 3), opened date, check_in time, stay interval,
                   pets boolean, extras text[], rooms jsonb);
INSERT INTO inns VALUES (DEFAULT, 'Ash', 1.125, '2020-01-03', '12:30', '26:30', true, '{pool,gym}', '{"single": 2}'),
                        (DEFAULT, 'Box', 899, '2020-03-01', '14:00', '1:05', false, '{gym}', '{"single": 5}');
CREATE TABLE staff (name text);
"""

pytestmark = pytest.mark.skipif(INITDB is None, reason="PostgreSQL is not installed")


@pytest.fixture(scope="module")
def url():
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def call(program, *args):
            subprocess.run([Path(INITDB).with_name(program), "-D", "data", *args], cwd=folder, user=user, check=True)

        call("initdb", "-U", "shop", "-A", "scram-sha-256", "--pwfile", "password", "--no-sync", "-E", "UTF8")
        call("pg_ctl", "start", "-w", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k ''")
        try:
            address = f"postgresql://shop:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/postgres"
            with psycopg.connect(address) as connection:
                connection.execute(TABLES)
            yield address
        finally:
            call("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(autouse=True)
def forgotten_passwords(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))


def described(folder, url, query):
    return saved(folder, f'table: "{url}"\nquery: "{query}"', "domain.yaml")


def program(command, **variables):
    env = os.environ | {"WANDB_MODE": "offline"} | variables
    return subprocess.run(
        [sys.executable, "-m", "dialogue_pipeline", *command], capture_output=True, text=True, env=env
    )


def test_a_table_keeps_its_types(url, tmp_path):
    agent = agent_for(described(tmp_path, url, "inns"))
    ontology = agent.domain.ontology
    kinds = [ontology[slot].kind.name for slot in ontology.searchable]
    assert (ontology.noun, kinds) == ("inn", ["number", "date", "time", "number", "yes-no", "list", "number"])
    for said in "price under 2", "over 26 hours", "with a pool", "in January 2020":
        assert found(agent, said) == ["ash"]


def test_a_query_with_an_unescaped_password(url, tmp_path):
    typed = url.replace(quote(PASSWORD, safe=""), PASSWORD).replace("postgresql", "postgres", 1)
    query = "SELECT name, pets FROM inns WHERE name LIKE '%' ORDER BY name DESC"
    assert list(dp.load_domain(described(tmp_path, typed, query)).database.rows) == ["box", "ash"]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM inns",
        "SELECT 1; COMMIT; DROP TABLE inns",
        "WITH x AS (DELETE FROM inns RETURNING *) SELECT * FROM x",
        "SELECT nextval('inns_id_seq')",
    ],
)
def test_nothing_is_written(query, url, tmp_path):
    with pytest.raises(dp.InputError, match=r"may only read|read-only|data-modifying"):
        dp.load_domain(described(tmp_path, url, query))
    with psycopg.connect(url) as connection:
        assert connection.execute("SELECT count(*), max(last_value) FROM inns, inns_id_seq").fetchone() == (2, 2)


def test_no_message_has_a_password(url, tmp_path):
    address = url.rpartition("@")[2]
    sources = {
        url: '"inns" and "staff"|"staff" and "inns"',
        f"postgresql://shop:xyzzy@{address}": "authentication failed",
        f"postgresql://shop@{address}?password=xyzzy": "authentication failed",
        f"nosuch://shop:xyzzy@{address}": "nosuch",
        saved(tmp_path, f"table: {url}: [", "broken.yaml"): "line 1",
    }
    for source, cause in sources.items():
        with pytest.raises(dp.InputError, match=cause) as error:
            dp.load_domain(source)
        assert "xyzzy" not in str(error.value)


def test_no_output_of_a_run_has_the_password(url, tmp_path):
    options = ["--recipe", "handcrafted", "--simulate", "5", *QUIET.split()]
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE single")
    with psycopg.connect(single := url.replace("/postgres", "/single").replace(":/single", ":/postgres")) as connection:
        connection.execute(TABLES.partition("CREATE TABLE staff")[0])
    trained = program(["train", "--data", single, "--out", str(tmp_path), *options])
    assert trained.returncode == 0 and list(tmp_path.glob("wandb/*/*.wandb"))
    assert "xyzzy" not in trained.stdout + trained.stderr
    assert [file for file in tmp_path.rglob("*") if file.is_file() and b"xyzzy" in file.read_bytes()] == []

    again = ["train", "--dry-run", "--data", str(tmp_path / "domain.yaml")]
    assert PASSWORD_VARIABLE in program(again).stderr
    assert "2 rows" in program(again, **{PASSWORD_VARIABLE: PASSWORD}).stdout
    assert len(dp.load(tmp_path, database=single).domain.database) == 2
