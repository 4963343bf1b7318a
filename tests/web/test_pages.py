"""The pages in Chromium, used by keyboard alone."""

import pytest
from playwright.sync_api import expect

import dialogue_pipeline as dp
from dialogue_pipeline.corpora import jsonl
from dialogue_pipeline.corpora.collection import Collection
from dialogue_pipeline.web.chat import chat_app
from dialogue_pipeline.web.collect import collect_app
from dialogue_pipeline.web.rate import study_app
from dialogue_pipeline.web.study import Study
from tests.conftest import QUIET, run

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def visit(browser):
    problems, context = [], browser.new_context(viewport={"width": 375, "height": 700})
    context.on("weberror", problems.append)
    context.on("request", lambda request: request.url.startswith("http://127.0.0.1") or problems.append(request.url))

    def open_page(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for page in context.pages:
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    context.close()
    assert not problems


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def send(page, text):
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.type(text)
    keys(page, "Enter")
    expect(page.locator("#text")).to_have_value("")


def test_chat(rules_run, served, visit):
    home = served(chat_app(dp.load(rules_run)))
    page = visit(home)
    expect(page.locator("#lines")).to_contain_text("Hello")
    send(page, f"chinese {MARKUP}")
    expect(page.locator("#lines .user")).to_have_text(f"chinese {MARKUP}")
    expect(page.locator("#beliefs")).to_contain_text("food = chinese")
    expect(page.locator("#rows")).to_contain_text("paper crane")
    expect(page.locator("#acts")).to_contain_text("offer(name=jade heron)")
    send(page, "phone?")
    expect(page.locator("#lines")).to_contain_text("01632 960100")
    expect(visit(f"{home}/docs").locator("#routes")).to_contain_text("POST /v1/turn")


def test_collect_export_and_train(corpus, served, visit, tmp_path, monkeypatch):
    collection = Collection.start(tmp_path / "c.db", corpus.domain)
    home, token = served(collect_app(collection)), collection.settings["token"]
    user = visit(f"{home}/user?token={token}")
    expect(user.locator("#task")).to_contain_text("Find the right restaurant")
    send(user, f"thai food {MARKUP}")
    wizard = visit(f"{home}/wizard?token={token}")
    expect(wizard.get_by_label("food").first).to_be_focused()
    wizard.keyboard.type("thai")
    expect(wizard.locator("#count")).to_have_text("1 matching row")
    keys(wizard, *["Tab"] * 7, "Space", *["Tab"] * 4, "Space", "Tab")
    wizard.keyboard.type("Try baan sorrel on 01632 960104.")
    keys(wizard, "Enter")
    expect(wizard.locator("#waiting")).to_be_visible()

    monkeypatch.setattr(jsonl, "SIMULATED_BESIDE_A_TABLE", 30)
    run(f"export {collection.path} --out {tmp_path}/c.jsonl")
    asked, answered = dp.load_corpus(tmp_path / "c.jsonl").split("train")[0].turns
    assert (asked.transcript, asked.goals, asked.requests) == (f"thai food {MARKUP}", {"food": "thai"}, ("phone",))
    assert answered.system_acts[1] == dp.Act("inform", "phone", "01632 960104")
    short = f"--trainer.max_epochs 1 --trainer.limit_train_batches 2 --tracker.model.size 8 {QUIET}"
    short += " --simulate 5 --data.simulated 0"
    for recipe, option in ("grounded", "--reinforcement.model.validation_dialogues 5"), ("ndm", "--ndm.model.beam 1"):
        run(f"train --data {tmp_path}/c.jsonl --recipe {recipe} --out {tmp_path}/{recipe} {short} {option}")
        assert dp.load(tmp_path / recipe).start().say("thai").text


def test_a_study(rules_run, glad_run, served, visit, tmp_path, capsys):
    study = Study.start(tmp_path / "s.db", ["rules", "glad"], ["a", "b"])
    page = visit(
        f"{served(study_app(study, [dp.load(rules_run), dp.load(glad_run)]))}/?token={study.settings['token']}"
    )
    expect(page.locator("#step")).to_contain_text("first")
    rules_first = "I can find" in page.locator("#lines").inner_text()
    for _ in range(2):
        send(page, "thai food")
        keys(page, "Tab", "Tab", "Enter")
    assert "glad" not in page.content()
    # The first of each choice, but "no" for the second system's success.
    keys(page, *["Space", "Tab"] * 3, "ArrowRight", "Tab", *["Space", "Tab"] * 6, "Enter")
    expect(page.locator("#status")).to_contain_text("Saved")
    rated, compared = study.report()
    shares = ["100.0%", "0.0%"] if rules_first else ["0.0%", "100.0%"]
    assert rated[2] == ["success", *shares] and compared[3] == ["preference", *shares, "0.0%", "1.0000"]
    run(f"compare {study.path}")
    assert "sign test" in capsys.readouterr().out
