"""What one caller can cost a server, and what `serve` promises."""

import json
import mimetypes
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.web.chat import chat_app


@contextmanager
def serving(model, workers):
    """The port of `serve`, from the moment that it prints its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "dialogue_pipeline", "serve", model, f"--port={port}", f"--workers={workers}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert str(port) in server.stdout.readline().decode()
            yield port
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def port(rules_run):
    with serving(rules_run, 1) as port:
        yield port


def sent(port, data):
    connection = socket.create_connection(("127.0.0.1", port), timeout=30)
    connection.sendall(data)
    return connection


def test_the_address_is_printed_once_it_listens(rules_run):
    with serving(rules_run, 2) as port:
        assert httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).json() == {"status": "ok"}


@pytest.mark.parametrize(("size", "status"), [(30_000, b"200"), (70_000, b"431")])
def test_headers_are_bounded(size, status, port):
    with sent(port, b"GET /health HTTP/1.1\r\nhost: localhost\r\ncookie: " + b"x" * size + b"\r\n\r\n") as connection:
        assert connection.recv(100).split()[1] == status


def test_the_bound_is_for_each_request_and_not_for_bodies(port):
    body = {"text": "thai", "context": {"memory": "x" * 200_000}}
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers={"cookie": "x" * 30_000}, trust_env=False) as client:
        assert [client.post("/v1/turn", json=body).status_code for _ in range(4)] == [200] * 4


def test_half_sent_requests_are_timed_out(port):
    head = b"POST /v1/turn HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: 50\r\n"
    connections = [sent(port, data) for data in (b"", b"\r\n", head, head + b'\r\n{"text"')]
    for connection in connections:
        with connection:
            assert connection.makefile("rb").read().startswith(b"HTTP/1.1 408")


def test_scripts_have_their_type_whatever_the_system_says(rules_run, served, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".html"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    home = served(chat_app(dp.load(rules_run)))
    for path, kind in ("static/chat.js", "text/javascript"), ("static/style.css", "text/css"), ("", "text/html"):
        assert httpx.get(f"{home}/{path}", trust_env=False).headers["content-type"].startswith(kind)


NUMBERS = list(map(str, range(5000)))


@pytest.mark.parametrize(
    ("context", "message"),
    [
        ({"state": {"excluded": {"price": NUMBERS}}}, "over 100 values ruled out"),
        ({"state": {"included": {"price": NUMBERS}}}, "over 100 values included"),
        ({"acts": [["expl-conf", "price", number] for number in NUMBERS]}, "acts"),
        ({"acts": [["expl-conf", "area", "north " * 9000]]}, "characters"),
        ({"memory": json.loads("[" * 600 + "]" * 600)}, "levels"),
        ({"memory": "\ud800"}, "malformed"),
    ],
    ids=range(6),
)
def test_a_context_that_no_conversation_gives_is_refused(context, message, hotels, served):
    body = json.dumps({"text": "another one in the north", "context": context})
    answer = httpx.post(
        f"{served(chat_app(hotels))}/v1/turn",
        content=body,
        headers={"content-type": "application/json"},
        trust_env=False,
    )
    assert answer.status_code == 422 and message in answer.json()["detail"]


class Refusing:
    def track(self, contexts, utterances, domain):
        return [dp.Reading(wishes={"price": dp.Wish(none_of=(said.hypotheses[0].text,))}) for said in utterances]


def test_a_conversation_never_outgrows_its_own_context(hotels_domain):
    agent = dp.Agent(dp.PipelineSystem(Refusing(), dp.RulePolicy(), dp.TemplateGenerator()), hotels_domain)
    context = agent.start({"state": {"beliefs": {"price": dict.fromkeys(NUMBERS, 1e-5)}}}).context
    assert len(context["state"]["frame"]["beliefs"]["price"]) == 200
    for price in range(100, 230):
        chat = agent.start(context)
        excluded, context = chat.say(str(price)).state.excluded["price"], chat.context
    assert len(excluded) == 100 and "229" in excluded
