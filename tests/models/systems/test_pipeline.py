import shutil

import pytest
import torch

import dialogue_pipeline as dp
from dialogue_pipeline.assistant.replay import replay
from tests.conftest import trainer


def test_the_tracker_is_frozen_and_reads_each_turn_once(glad_run, corpus):
    system = dp.PipelineSystem(glad_run / "tracker", dp.Seq2SeqPolicy(16, 1), dp.PointerGenerator(16, 1))
    tracker, tracked = system.tracker, []

    def states():
        return [trace.state for trace in replay(corpus.split("test"), corpus.domain, tracker)]

    weights, before, track = {k: v.clone() for k, v in tracker.state_dict().items()}, states(), tracker.track
    tracker.track = lambda contexts, *rest: tracked.extend(contexts) or track(contexts, *rest)
    data = dp.PipelineDataModule(corpus)
    policy = system.prepare(data).policy.encoder.embedding.weight.clone()
    trainer(max_epochs=2).fit(system, datamodule=data)
    assert len(tracked) == sum(len(d.turns) for split in ("train", "dev") for d in corpus.split(split))
    assert not system.train().tracker.training
    assert all(torch.equal(value, weights[key]) for key, value in tracker.state_dict().items())
    assert states() == before
    assert not torch.equal(policy, system.policy.encoder.embedding.weight)


def test_its_checkpoint_is_enough_by_itself(glad_run, tmp_path):
    chat = dp.load(shutil.copy(glad_run / "model.ckpt", tmp_path)).start()
    assert chat.greeting == "Hello, how may I help?"
    assert chat.say("I want THAI!").text == "Where in town?"
    assert chat.say("South.").text == "OK, baan sorrel has thai food in the south."
    assert chat.say("The phone, please?").text == "The phone of baan sorrel is 01632 960104."
    assert chat.say("Good bye!").ended


def test_a_tracker_must_be_trained_and_for_these_slots(corpus, hotels_run):
    for tracker, message in (
        (dp.GLADTracker(), "must be trained"),
        (hotels_run / "tracker", "model.ckpt comes from another ontology"),
    ):
        with pytest.raises(dp.InputError, match=message):
            dp.PipelineSystem(tracker, dp.RulePolicy(), dp.TemplateGenerator()).prepare(dp.PipelineDataModule(corpus))


def test_the_constrained_generator_has_a_sentence_for_unseen_acts(corpus):
    generator = dp.PointerGenerator(8, 1, constrained=True).prepare(dp.GeneratorDataModule(corpus)).eval()
    offer = dp.Act("offer", "name", "Zed's")
    seen, unseen = (offer, dp.Act("inform", "phone", "555")), (offer, dp.Act("inform", "pricerange", "cheap"))
    texts = generator.generate([dp.Context(acts=seen), dp.Context(acts=unseen)], corpus.domain)
    assert texts == ["The phone of Zed's is 555.", "Zed's is in the cheap price range."]


def test_reinforcement_improves_an_untrained_policy(corpus):
    torch.manual_seed(0)
    system = dp.ReinforcedSystem(
        dp.KeywordTracker(), dp.MLPPolicy(32), dp.TemplateGenerator(), validation_dialogues=200, learning_rate=0.02
    )
    data, rewards = dp.EpisodeDataModule(corpus, 64, episodes=1920), []
    system.log = lambda name, value, *_, **__: rewards.append(value) if name == "train/reward" else None
    trainer(max_epochs=1, limit_val_batches=0).fit(system, datamodule=data)
    assert sum(rewards[-5:]) / 5 > sum(rewards[:2]) / 2 + 0.3
