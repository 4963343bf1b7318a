import functools
import http.server
import json
import threading

import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.corpora import dstc2, sources
from dialogue_pipeline.corpora.downloads import Download
from tests import invented

LOG = "data/Mar13_S0/voip-3/log.json"


def test_a_call_is_read_with_everything_in_it(corpus):
    assert {name: len(of) for name, of in corpus.splits.items()} == {"train": 40, "dev": 8, "test": 8}
    call = corpus.split("train")[0]
    assert (call.id, call.voice, call.task.requests) == ("voip-0", "0", ("postcode",))
    assert call.turns[2].system_acts == (dp.Act("request", "area"),)
    assert call.turns[-1].system_acts[1] == dp.Act("inform", "postcode", "m.w 1, 7 a.b")
    assert call.turns[-1].goals == {"food": "chinese", "area": "north"}
    speech = call.turns[0].speech
    assert [h.probability for h in speech.hypotheses] == pytest.approx([0.9089, 0.0911], abs=1e-4)
    assert speech.parses[0].acts == (dp.Act("inform", "food", "klingon"),)
    assert corpus.domain.database.rows["jade heron"]["addr"] == "1 Weir Lane"


def test_each_input_hears_only_its_sources(corpus):
    turn = corpus.split("test")[0].turns[0]
    assert turn.heard("transcript") == dp.Utterance.typed(turn.transcript)
    assert turn.heard("asr").batch_hypotheses
    assert turn.heard("asr-live").parses and not turn.heard("asr-live").batch_hypotheses


@pytest.mark.parametrize("layout", ["side by side", "merged"])
def test_unpacked_equals_packed(layout, corpus, tmp_path):
    assert dp.load_corpus(invented.write_dstc2(tmp_path, layout)).splits == corpus.splits


def test_the_cache_is_used_until_a_file_changes(tmp_path, monkeypatch):
    first = dp.load_corpus(invented.write_dstc2(tmp_path, "merged"))
    sources._latest.clear()
    with monkeypatch.context() as patch:
        patch.setattr(dstc2, "parse", None)
        assert dp.load_corpus(tmp_path).splits == first.splits
    (tmp_path / LOG).write_text((tmp_path / LOG).read_text().replace("Hello", "Howdy"))
    second = dp.load_corpus(tmp_path)
    assert second.split("train")[3].turns[0].system_text.startswith("Howdy")
    assert second.hashes["train"] != first.hashes["train"] and second.hashes["test"] == first.hashes["test"]


def test_a_missing_database_is_rebuilt_and_that_is_said(tmp_path, caplog):
    (invented.write_dstc2(tmp_path) / "CamRest.json").unlink()
    rows = dp.load_corpus(tmp_path).domain.database.rows
    assert rows["jade heron"]["phone"] == "01632 960100" and "addr" not in rows["jade heron"]
    assert "rebuilt" in caplog.text


def shortened(content):
    log = json.loads(content)
    return json.dumps(log | {"turns": log["turns"][1:]}).encode()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:200], r"voip-3/log.json.*not valid"),
        (lambda content: content.replace(b'"turns"', b'"turn"'), r"voip-3/log.json: unexpected content.*turns"),
        (shortened, r"voip-3: log.json has 3 turns but label.json has 4"),
        (lambda content: None, r"lists Mar13_S0/voip-3, but its log.json is missing"),
    ],
)
def test_a_bad_call_is_named(damage, message, tmp_path):
    files = invented.dstc2_files()["dstc2_traindev.tar.gz"]
    files[LOG] = damage(files[LOG])
    invented.write_archive(tmp_path / "dstc2_traindev.tar.gz", {name: of for name, of in files.items() if of})
    with pytest.raises(dp.InputError, match=message):
        dp.load_corpus(tmp_path)


@pytest.mark.parametrize("kept", [0, 100, -5])
def test_a_cut_archive_is_named(kept, tmp_path):
    archive = invented.write_dstc2(tmp_path) / "dstc2_test.tar.gz"
    archive.write_bytes(archive.read_bytes()[:kept])
    with pytest.raises(dp.InputError, match=r"dstc2_test\.tar\.gz: not a whole"):
        dp.load_corpus(tmp_path)


def test_an_archive_writes_nothing(tmp_path):
    files = invented.dstc2_files()["dstc2_traindev.tar.gz"] | {"../escaped.txt": b"x"}
    invented.write_table(tmp_path / "in")
    invented.write_archive(tmp_path / "in/dstc2_traindev.tar.gz", files)
    assert len(dp.load_corpus(tmp_path / "in").split("train")) == 40
    assert {path.name for path in tmp_path.rglob("*")} == {"in", "CamRest.json", "dstc2_traindev.tar.gz"}


def test_a_named_corpus_is_downloaded_and_a_broken_download_leaves_nothing(calls, corpus, tmp_path, monkeypatch):
    class Flaky(http.server.SimpleHTTPRequestHandler):
        fault = None

        def copyfile(self, source, output):
            content = source.read()
            output.write({"cut": content[:50], "page": b"<html>Log in".ljust(len(content))}.get(Flaky.fault, content))

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Flaky, directory=calls)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("DIALOGUE_PIPELINE_DATA", str(tmp_path))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(dstc2, "ARCHIVES", [Download(home + archive.name) for archive in dstc2.ARCHIVES])
        monkeypatch.setattr(sources, "DATABASE", Download(home + "CamRest.json"))
        for Flaky.fault in ("cut", "page"):
            with pytest.raises(dp.InputError, match="could not be downloaded"):
                dp.load_corpus("dstc2")
            assert not list((tmp_path / "dstc2").iterdir())
        Flaky.fault = None
        assert dp.load_corpus("dstc2").splits == corpus.splits
        (tmp_path / "ordinary").touch()
        assert {file.stat().st_mode for file in tmp_path.glob("dstc2/*")} == {(tmp_path / "ordinary").stat().st_mode}
        server.shutdown()


def test_woz_gets_dstc2s_spellings(tmp_path):
    corpus = dp.load_corpus(invented.write_woz(tmp_path / "woz"))
    turn = corpus.split("train")[3].turns[1]
    assert (turn.goals, turn.requests) == ({"pricerange": "cheap", "area": "centre"}, ("addr",))
    assert turn.system_acts == (dp.Act("request", "area"),)
    assert not corpus.has_system_side


def test_camrest_keeps_the_wizards_last_reply(tmp_path):
    corpus = dp.load_corpus(invented.write_camrest(tmp_path))
    assert list(map(len, corpus.splits.values())) == [24, 8, 8]
    _, asking, last = corpus.split("train")[0].turns
    assert asking.requests == ("phone",) and asking.system_acts[0] == dp.Act("offer", "name", "jade heron")
    assert last.unanswered and last.system_acts == (dp.Act("inform", "phone", "01632 960100"),)
    assert not corpus.split("test")[-1].task.finished


@pytest.mark.corpus
def test_the_real_corpora_have_their_published_sizes():
    splits = dp.load_corpus("dstc2").splits.values()
    turns = [[turn for call in calls for turn in call.turns] for calls in splits]
    assert list(map(len, splits)) == [1612, 506, 1117]
    assert list(map(len, turns)) == [11677, 3934, 9890]
    assert [len({turn.transcript for turn in of}) for of in turns] == [2912, 1321, 2482]
    assert [{call.voice for call in calls} for calls in splits] == [{"0", "1"}, {"0", "1"}, {"2"}]
    assert list(map(len, dp.load_corpus("woz").splits.values())) == [600, 200, 400]
    camrest = dp.load_corpus("camrest676")
    assert list(map(len, camrest.splits.values())) == [405, 135, 136]
    assert sum(not d.task.finished for of in camrest.splits.values() for d in of) == 26
    assert len(camrest.domain.database) == 110


@pytest.mark.corpus
def test_dstc2s_test_calls_have_counts_and_the_hash_of_the_first_release():
    corpus = dp.load_corpus("dstc2")
    acts = [act for dialogue in corpus.split("test") for turn in dialogue.turns for act in turn.system_acts]
    assert sum(act.type == "count" and act.value.isdigit() for act in acts) == 1213
    assert corpus.hashes["test"].startswith("698080022b0b15b1")
