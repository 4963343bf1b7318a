import itertools
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.web.chat import chat_app
from dialogue_pipeline.web.collect import collect_app
from dialogue_pipeline.web.collection import Collection
from dialogue_pipeline.web.study import sign_test


@pytest.fixture
def client(rules_run, served):
    with httpx.Client(base_url=served(chat_app(dp.load(rules_run), ["shop.example"])), trust_env=False) as client:
        yield client


def test_the_context_carries_the_conversation(client):
    first = client.post("/v1/turn", json={"text": "thai food"}).json()
    client.post("/v1/turn", json={"text": "italian food"})
    second = client.post("/v1/turn", json={"text": "phone?", "context": first["context"]}).json()
    assert second["state"] == {"goals": {"food": "thai"}, "requests": ["phone"]} and "01632 960104" in second["text"]
    assert client.get("/health").json() == {"status": "ok"}
    assert "/v1/turn" in client.get("/openapi.json").json()["paths"]


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {"text": "x" * 2001}}, 422),
        ({"json": {"text": "x" * 300_000}}, 413),
        ({"content": iter([b" " * 100_000] * 3)}, 413),
        ({"json": {"text": "hi", "context": {"state": []}}}, 422),
        ({"json": {"txet": "hi"}}, 422),
        ({"content": b'{"text": "\\ud800", "\\ud800": 1}', "headers": {"content-type": "application/json"}}, 422),
        ({"json": {"text": "hi"}, "headers": {"host": "evil.example"}}, 400),
        ({"json": {"text": "hi"}, "headers": {"origin": "https://evil.example"}}, 403),
        ({"json": {"text": "hi"}, "headers": {"origin": "http://localhost:1"}}, 403),
        ({"json": {"text": "hi"}, "headers": {"origin": "null"}}, 403),
        ({"json": {"text": "hi"}, "headers": {"origin": "https://shop.example"}}, 200),
        ({"json": {"text": "hi"}, "headers": {"host": "shop.example"}}, 200),
    ],
)
def test_who_may_send_what(request_, status, client):
    assert client.post("/v1/turn", **request_).status_code == status


def test_deep_nesting_is_refused(client):
    """By the JSON parser or else by the context's limits, as the size of the stack decides."""
    content = b'{"text":"a","context":{"memory":' + b"[" * 50_000 + b"]" * 50_000 + b"}}"
    response = client.post("/v1/turn", content=content, headers={"content-type": "application/json"})
    assert response.status_code in (400, 422) and len(response.content) < 1000


def test_the_collection_needs_its_token(corpus, served, tmp_path):
    collection = Collection.start(tmp_path / "c.db", corpus.domain)
    with httpx.Client(base_url=served(collect_app(collection)), trust_env=False) as client:
        assert client.get("/wizard?token=wrong").status_code == 403
        assert client.post("/api/lease", json={"role": "user", "worker": "w"}).status_code == 403
        assert client.get("/wizard", params={"token": collection.settings["token"]}).status_code == 200


def test_a_turn_is_leased_to_one_person_until_abandoned(corpus, tmp_path):
    collection = Collection.start(tmp_path / "c.db", corpus.domain)
    assert collection.lease("wizard", "a") is None
    collection.add_user_turn(collection.lease("user", "u")["lease"], "thai")
    held = collection.lease("wizard", "a")
    assert collection.lease("wizard", "b") is None
    assert collection.lease("wizard", "a", seconds=-1) == held
    taken = collection.lease("wizard", "b")
    with pytest.raises(dp.InputError, match="took too long"):
        collection.add_wizard_turn(held["lease"], {}, [], "late", False)
    first = {"goals": {"food": " Thai"}, "requests": ["phone", "addr"], "reply": "first", "finished": False}
    for same in ({}, {"goals": {"food": "thai"}, "requests": ["addr", "phone"]}):
        collection.add_wizard_turn(taken["lease"], **first | same)
    for other in ({"goals": {}}, {"requests": []}, {"reply": "second"}, {"finished": True}):
        with pytest.raises(dp.InputError, match="Not saved"):
            collection.add_wizard_turn(taken["lease"], **first | other)
    assert collection.lease("user", "v")["lines"][1:] == ["thai", "first"]


def test_twenty_contributors_lose_and_repeat_nothing_when_the_server_is_killed(corpus, tmp_path):
    store = Collection.start(tmp_path / "c.db", corpus.domain)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "dialogue_pipeline", "collect", "--out", store.path, "--port", str(port)]
    acknowledged, stop, deadline = [], threading.Event(), time.monotonic() + 90

    def contribute(worker):
        role, headers = ("user", "wizard")[worker % 2], {"x-token": store.settings["token"]}
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api/", headers=headers, trust_env=False, verify=False
        ) as client:

            def post(path, body):
                while time.monotonic() < deadline:
                    try:
                        return client.post(path, json=body).raise_for_status().json()
                    except httpx.TransportError:
                        time.sleep(0.1)
                raise TimeoutError

            for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
                if work := post("lease", {"role": role, "worker": str(worker)}):
                    text = f"{worker}-{number}"
                    fields = {"text": text} if role == "user" else {"reply": text, "goals": {}, "requests": []}
                    post(role, fields | {"lease": work["lease"]})
                    acknowledged.append(text)

    with ThreadPoolExecutor(20) as pool:
        contributors = [pool.submit(contribute, worker) for worker in range(20)]
        for goal in (100, 200):
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
                while len(acknowledged) < goal and time.monotonic() < deadline:
                    time.sleep(0.005)
                if goal == 200:
                    stop.set()
                    errors = [contributor.exception() for contributor in contributors]
                server.kill()
    with store.transaction() as db:
        stored = [text for row in db.execute("SELECT user, reply FROM turns") for text in row if text]
    assert not any(errors) and len(stored) >= 200 and sorted(stored) == sorted(acknowledged)


def test_the_sign_test():
    assert sign_test(9, 1) == pytest.approx(22 / 1024)
    assert sign_test(0, 0) == sign_test(5, 5) == 1
