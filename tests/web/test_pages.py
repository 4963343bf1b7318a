"""The pages in Chromium, used by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

import dialogue_pipeline as dp
from dialogue_pipeline.corpora import jsonl
from dialogue_pipeline.web.chat import chat_app
from dialogue_pipeline.web.collect import collect_app
from dialogue_pipeline.web.collection import Collection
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
    collected = dp.load_corpus(tmp_path / "c.jsonl")
    asked, answered = collected.split("train")[0].turns
    assert (asked.transcript, asked.goals, asked.requests) == (f"thai food {MARKUP}", {"food": "thai"}, ("phone",))
    assert answered.system_acts[1] == dp.Act("inform", "phone", "01632 960104")
    short = f"--trainer.max_epochs 1 --trainer.limit_train_batches 2 --tracker.model.size 8 {QUIET}"
    short += " --simulate 5 --data.simulated 0"
    for recipe, option in ("grounded", "--reinforcement.model.validation_dialogues 5"), ("ndm", "--ndm.model.beam 1"):
        run(f"train --data {tmp_path}/c.jsonl --recipe {recipe} --out {tmp_path}/{recipe} {short} {option}")
        assert dp.load(tmp_path / recipe).system.run["data"]["hashes"]["train"] == collected.hashes["train"]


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


def duplicate(visit, page):
    """Another tab with the same session storage, as the browser's "Duplicate" makes."""
    twin = visit(page.url)
    twin.evaluate("identity => sessionStorage.identity = identity", page.evaluate("sessionStorage.identity"))
    twin.reload()
    return twin


def refused_with_its_text_kept(page, box, text):
    page.locator(box).fill(text)
    page.locator(box).press("Enter")
    expect(page.locator("#status")).to_contain_text(re.compile("^Not (saved|sent)"))
    expect(page.locator(box)).to_have_value(text)


def user_texts(collection):
    with collection.transaction() as db:
        return [text for (text,) in db.execute("SELECT user FROM turns")]


def test_a_duplicated_tab_keeps_what_could_not_be_stored(corpus, served, visit, tmp_path):
    collection = Collection.start(tmp_path / "c.db", corpus.domain)
    home, token = served(collect_app(collection)), collection.settings["token"]
    user = visit(f"{home}/user?token={token}")
    expect(user.locator("#task")).to_contain_text("Find")
    twin = duplicate(visit, user)
    expect(twin.locator("#task")).to_have_text(user.locator("#task").inner_text())
    send(user, "thai food")
    refused_with_its_text_kept(twin, "#text", "greek food")
    twin.locator("#onward").press("Enter")
    expect(twin.locator("#onward")).to_be_hidden()
    twin.locator("#text").press("Enter")
    expect(twin.locator("#status")).to_contain_text("Saved")
    assert user_texts(collection) == ["thai food", "greek food"]

    wizard = visit(f"{home}/wizard?token={token}")
    expect(wizard.locator("#lines")).to_contain_text("thai food")
    wizard.get_by_label("food").first.fill("thai")
    held = collection.lease("wizard", wizard.evaluate("sessionStorage.identity"))
    collection.add_wizard_turn(held["lease"], {}, [], "From the other tab.", False)
    refused_with_its_text_kept(wizard, "#reply", "Try baan sorrel.")
    expect(wizard.get_by_label("food").first).to_have_value("thai")


@pytest.mark.parametrize("lost", ["api/user", "api/lease"])
def test_writing_again_after_a_lost_answer_is_not_called_saved(lost, corpus, served, visit, tmp_path):
    collection = Collection.start(tmp_path / "c.db", corpus.domain)
    user = visit(f"{served(collect_app(collection))}/user?token={collection.settings['token']}")
    expect(user.locator("#task")).to_contain_text("Find")
    user.route(f"**/{lost}", lambda route: (route.fetch(), route.abort()), times=1)
    user.locator("#text").fill("thia food")
    keys(user, "Enter")
    expect(user.locator("#status")).to_contain_text(re.compile("cannot be reached|could not be loaded"))
    refused_with_its_text_kept(user, "#text", "thai food")
    assert user_texts(collection) == ["thia food"]


def test_a_duplicated_study_tab_keeps_its_message_and_its_answers(rules_run, served, visit, tmp_path):
    study = Study.start(tmp_path / "s.db", ["a", "b"], ["a", "b"])
    page = visit(f"{served(study_app(study, [dp.load(rules_run)] * 2))}/?token={study.settings['token']}")
    expect(page.locator("#step")).to_contain_text("first")
    twin = duplicate(visit, page)
    expect(twin.locator("#step")).to_contain_text("first")
    for _ in range(2):
        send(page, "thai food")
        page.locator("#done").click()
    refused_with_its_text_kept(twin, "#text", "greek food")
    twin.locator("#onward").click()
    expect(twin.locator("#step")).to_contain_text("second")
    twin.locator("#done").click()
    for tab, choice, status in (page, "first", "Saved"), (twin, "last", "Not saved"):
        for question in tab.locator("fieldset").all():
            getattr(question.locator("input"), choice).check()
        tab.get_by_text("Submit").click()
        expect(tab.locator("#status")).to_contain_text(status)
    expect(twin.locator("input:checked")).to_have_count(10)
    assert study.report()[0][2] == ["success", "100.0%", "100.0%"]
