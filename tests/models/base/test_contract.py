"""What holds for every learned stage and system."""

import pytest
import pytorch_lightning as pl
import torch

import dialogue_pipeline as dp
from dialogue_pipeline.models.base.stage import Stage
from tests.conftest import trainer

FAST = {"learning_rate": 0.03, "learning_rate_decay": 1.0}
SEQ = {"size": 24, "layers": 1, "dropout": 0.0} | FAST


def ndm(**options):
    return dp.NDM(dp.KeywordTracker(), size=24, dropout=0.0, beam=2, **FAST, **options)


# A model, its data, a figure, and what fitting must bring that to.
STAGES = {
    "glad": (
        lambda: dp.GLADTracker(16, 12, 0.0, **FAST),
        lambda c: dp.TrackerDataModule(c, 16, swap=0),
        "joint_goal",
        0.9,
    ),
    "match": (lambda: dp.MatchTracker(16, **FAST), lambda c: dp.DialogueDataModule(c, 16), "joint_goal", 0.95),
    "jordan": (
        lambda: dp.JordanTracker(size=10, **FAST),
        lambda c: dp.DialogueDataModule(c, 8, False),
        "joint_goal",
        0.9,
    ),
    "ngram": (
        lambda: dp.JordanTracker("ngram", 10, **FAST),
        lambda c: dp.DialogueDataModule(c, 8, False),
        "joint_goal",
        0.9,
    ),
    "seq2seq": (lambda: dp.Seq2SeqPolicy(**SEQ), dp.PolicyDataModule, "acts", 0.95),
    "mlp": (lambda: dp.MLPPolicy(16, **FAST), dp.PolicyDataModule, "acts", 0.95),
    "pointer": (
        lambda: dp.PointerGenerator(**SEQ),
        lambda c: dp.GeneratorDataModule(c, batch_size=16),
        "response",
        0.9,
    ),
    "constrained": (
        lambda: dp.PointerGenerator(**SEQ, gate=False, constrained=True),
        lambda c: dp.GeneratorDataModule(c, batch_size=16),
        "response",
        0.9,
    ),
    "ndm": (ndm, lambda c: dp.EndToEndDataModule(c, batch_size=12), "response", 0.8),
    "ndm baseline": (
        lambda: ndm(state="turns", encoder="cnn", weighted=False),
        lambda c: dp.EndToEndDataModule(c, batch_size=12),
        "response",
        0.6,
    ),
    "copynet": (
        lambda: dp.CopyNetwork(32, 0.0, **FAST),
        lambda c: dp.EndToEndDataModule(c, True, batch_size=3),
        "response_delex",
        0.6,
    ),
}


def outputs(model, data, dialogues):
    model.trainer = trainer()
    model.trainer.datamodule = data
    with torch.no_grad():
        traces = model.trace(dialogues, model.domain)["predicted"]
    return [(trace.state.goals, trace.state.requests, trace.decided.acts, trace.response) for trace in traces]


@pytest.mark.parametrize("name", STAGES)
def test_it_learns_reloads_and_batches(name, corpus, tmp_path):
    make, make_data, figure, least = STAGES[name]
    pl.seed_everything(0)
    model, data = make(), make_data(corpus)
    fitter = trainer(max_epochs=10, check_val_every_n_epoch=10, gradient_clip_val=1)
    fitter.fit(model, datamodule=data)
    fitter.test(model, datamodule=data, verbose=False)
    assert model.results["predicted"][figure] >= least

    fitter.save_checkpoint(tmp_path / "model.ckpt")
    loaded, dialogues = Stage.load_from_checkpoint(tmp_path), corpus.split("test")[:3]
    assert type(loaded) is type(model) and not loaded.training
    together = outputs(model.eval(), data, dialogues)
    assert outputs(loaded, data, dialogues) == together
    assert [turn for dialogue in dialogues for turn in outputs(loaded, data, [dialogue])] == together


@pytest.mark.parametrize("name", STAGES)
def test_every_parameter_gets_a_gradient(name, corpus):
    make, make_data, *_ = STAGES[name]
    data = make_data(corpus)
    model = make().prepare(data)
    model.loss(list(data.examples(corpus.split("train")[:6]))).backward()
    assert [
        key for key, p in model.named_parameters() if p.requires_grad and (p.grad is None or not p.grad.any())
    ] == []


@pytest.mark.parametrize("name", STAGES)
@pytest.mark.parametrize(
    ("accelerator", "precision"),
    [("cpu", "bf16-mixed"), *(pytest.param("gpu", p, marks=pytest.mark.gpu) for p in ("16-mixed", "bf16-mixed"))],
)
def test_mixed_precision(name, accelerator, precision, corpus):
    make, make_data, *_ = STAGES[name]
    data = make_data(corpus)
    model = make().prepare(data)
    untrained = [parameter.clone() for parameter in model.parameters()]
    fitter = trainer(accelerator=accelerator, devices=1, precision=precision, max_steps=2, gradient_clip_val=1)
    fitter.fit(model, datamodule=data)
    assert fitter.callback_metrics["train/loss"].isfinite()
    fitter.test(model, datamodule=data, verbose=False)
    assert not all(map(torch.equal, untrained, model.parameters(), strict=True))

    model, batch = model.to(fitter.strategy.root_device).eval(), list(data.examples(corpus.split("train")[:6]))
    with torch.no_grad():
        full = model.loss(batch).item()
        with fitter.precision_plugin.forward_context():
            assert model.train(False).loss(batch).item() == pytest.approx(full, rel=0.05)
