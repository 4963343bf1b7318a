import io
import json
import subprocess
import sys

import pytest

from tests.conftest import ROOT, run


def test_help_does_not_import_torch():
    code = "import sys; from dialogue_pipeline.cli.main import main\n"
    code += "try: main(['--help'])\nfinally: print('torch' in sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "simulate" in printed and printed.endswith("False\n")


def test_chat_prints_one_object_a_line_until_goodbye(rules_run, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Thai!\n\xff\nphone?\nbye\nchinese\n")))
    run(f"chat {rules_run} --json")
    replies = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(reply["understood"], reply["ended"]) for reply in replies] == [
        (True, False),
        (False, False),
        (True, False),
        (True, True),
    ]
    assert replies[2]["state"] == {"goals": {"food": "thai"}, "requests": ["phone"]}
    assert replies[2]["entity"]["phone"] in replies[2]["text"]


def test_chat_explains_itself(rules_run, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"thai\n")))
    run(f"chat {rules_run} --explain")
    printed = capsys.readouterr().out
    assert "food=thai (1.00)" in printed and "offer(name=baan sorrel)" in printed


def test_a_dry_run_shows_the_reading_as_text_and_writes_nothing(tmp_path, capsys):
    (tmp_path / "inns.csv").write_text("Title,Area\n[bold]A\x1b[2J,north\nB,south\n")
    run(f"train --data {tmp_path}/inns.csv --out {tmp_path}/run --dry-run")
    printed = capsys.readouterr().out
    assert "[bold]A" in printed and "\x1b" not in printed and "search by it" in printed
    assert not (tmp_path / "run").exists()


def test_an_edited_description_is_not_overwritten(tmp_path, refused):
    (tmp_path / "domain.yaml").write_text("mine")
    assert "differs" in refused(f"train --data {ROOT}/examples/hotels.csv --out {tmp_path}")
    assert (tmp_path / "domain.yaml").read_text() == "mine"


def test_simulate_saves_its_figures_and_failures(hotels_run, tmp_path, capsys):
    run(f"simulate {hotels_run} --dialogues 200 --out {tmp_path}")
    found = json.loads((tmp_path / "simulation.json").read_text())
    assert found["sim_success_unrescued"] > 0.9
    assert len((tmp_path / "failures.jsonl").read_text().splitlines()) == round(200 * (1 - found["sim_success"]))
    assert "95% interval" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train --data nowhere", "nowhere: no such file"),
        ("train --data CALLS --recipe gald", "one of the recipes: copynet, glad"),
        ("train --data CALLS --imitation.model.sise 3", "sise"),
        ("train --data CALLS --tracker nowhere", "no such checkpoint"),
        ("train --data CALLS --recipe handcrafted --tracker x", "no stage named tracker"),
        ("fit --config nothing", "nothing: no such file"),
        ("fit --config glad_tracker --data.batch_size many", "batch_size"),
        ("chat nowhere", "no such checkpoint"),
        ("serve a b", "--study"),
        ("compare nowhere", "no metrics.json"),
    ],
)
def test_a_mistake_gets_one_message(command, message, calls, refused, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in refused(command.replace("CALLS", str(calls)))
    assert not list(tmp_path.iterdir())
