import shutil
from pathlib import Path

import pytest
import torch

import dialogue_pipeline as dp
from dialogue_pipeline.models.base.checkpoint import upgraded
from dialogue_pipeline.web.collection import Collection
from tests.conftest import ROOT, run


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def edited(folder, target, edit):
    checkpoint = torch.load(folder / "model.ckpt", weights_only=True)
    edit(checkpoint["dialogue_pipeline"])
    torch.save(checkpoint, target / "model.ckpt")
    return target


@pytest.mark.parametrize("content", [b"", b"hello", {"state_dict": {}}, "trap"])
def test_a_foreign_file_is_named_and_runs_nothing(content, tmp_path):
    file = tmp_path / "other.ckpt"
    if isinstance(content, bytes):
        file.write_bytes(content)
    else:
        torch.save(Trap(tmp_path / "sprung") if content == "trap" else content, file)
    with pytest.raises(dp.InputError, match=r"other\.ckpt: not a dialogue-pipeline checkpoint"):
        dp.load(file)
    assert not (tmp_path / "sprung").exists()


class OwnPolicy(dp.RulePolicy):
    pass


def test_a_class_from_outside_needs_trust(rules_run, tmp_path):
    def edit(entry):
        entry["model"]["init_args"]["policy"]["class_path"] = "tests.models.base.test_checkpoints.OwnPolicy"
        entry["model"]["init_args"]["trust"] = True

    with pytest.raises(dp.InputError, match="--trust"):
        dp.load(edited(rules_run, tmp_path, edit))
    assert type(dp.load(tmp_path, trust=True).system.policy).__name__ == "OwnPolicy"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda entry: entry.update(format=3), "newer"),
        (lambda entry: entry.update(domain="[]"), "damaged"),
        (lambda entry: entry["model"].update(class_path="dialogue_pipeline.export"), "no stage"),
    ],
)
def test_an_edited_checkpoint_is_refused(edit, message, rules_run, tmp_path):
    with pytest.raises(dp.InputError, match=message):
        dp.load(edited(rules_run, tmp_path, edit))


def test_one_changed_digit_of_a_fact_is_noticed(rules_run, tmp_path):
    content = (rules_run / "model.ckpt").read_bytes()
    (tmp_path / "model.ckpt").write_bytes(content.replace(b"01632", b"01633", 1))
    with pytest.raises(dp.InputError, match="damaged"):
        dp.load(tmp_path)


def test_a_tracker_alone_cannot_chat(glad_run):
    with pytest.raises(dp.InputError, match="GLADTracker alone"):
        dp.load(glad_run / "tracker")


def test_every_stored_format_still_opens(tmp_path, capsys):
    """Made from invented data by the first release. Never regenerate these: add files for a new format."""
    stored = ROOT / "tests/stored"
    checkpoints = sorted(stored.glob("*-1.ckpt"))
    assert len(checkpoints) == 4
    for checkpoint in checkpoints:
        agent, weights = dp.load(checkpoint), torch.load(checkpoint, weights_only=True)["state_dict"]
        torch.testing.assert_close(agent.system.state_dict(), weights, rtol=0, atol=0)
        assert agent.start().say("the phone of jade heron").acts[0].type in ("offer", "request")
        assert agent.domain.database.rows["jade heron"]["phone"] == "01632 960100"
    assert "01632 960100" in dp.load(stored / "copynet-1.ckpt").start().say("the phone of jade heron").text
    assert dp.load(stored / "grounded-1.ckpt").start().say("thai food").entity["name"] == "baan sorrel"
    assert dp.load_corpus(stored / "corpus-1.jsonl").split("train")[0].turns[1].goals == {"food": "chinese"}
    run(f"export {stored / 'collection-1.db'} --out {tmp_path / 'out.jsonl'}")
    assert "thai food please" in (tmp_path / "out.jsonl").read_text()
    run(f"compare {stored / 'study-1.db'}")
    assert "100.0%" in capsys.readouterr().out


def test_data_keeps_the_hash_under_which_results_were_stored(corpus):
    stored = torch.load(ROOT / "tests/stored/glad-1.ckpt", weights_only=True)["dialogue_pipeline"]["run"]["data"]
    assert corpus.hashes.items() < stored["hashes"].items()


def test_a_stored_collection_goes_on_with_its_table(corpus, tmp_path):
    file = shutil.copy(ROOT / "tests/stored/collection-1.db", tmp_path)
    collection = Collection.start(Path(file), corpus.domain)
    collection.add_user_turn(collection.lease("user", "later")["lease"], "somewhere cheap")
    assert "somewhere cheap" in collection.lease("wizard", "later")["lines"]


def test_features_of_format_1_keep_their_place_under_their_new_names():
    acts = dp.Act("canthelp", "a", wish=dp.Wish(low=dp.End(1))), dp.Act("canthelp", "a", wish=dp.Wish(none_of=("b",)))
    stored = ["said canthelp.exception", "said canthelp.within a", "said canthelp.without a"]
    renamed = [stored[0], *(f"said {act.form} a" for act in acts)]
    assert upgraded({"policy": {"assets": {"inputs": stored}}}) == {"policy": {"assets": {"inputs": renamed}}}
