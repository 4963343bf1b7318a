"""Pang's pipeline from Python: fit GLAD, freeze it, fit policy and generator jointly, test, and talk.

python examples/three_stages.py [SOURCE] [EPOCHS]
"""

import sys

import pytorch_lightning as pl

import dialogue_pipeline as dp

source = sys.argv[1] if len(sys.argv) > 1 else "demo"
epochs = float(sys.argv[2]) if len(sys.argv) > 2 else 3


def trainer(*callbacks: pl.Callback) -> pl.Trainer:
    length = {"max_epochs": max(1, int(epochs)), "limit_train_batches": min(1.0, epochs)}
    device = {"accelerator": dp.default_accelerator(), "devices": 1}
    return pl.Trainer(**length, **device, logger=False, enable_checkpointing=False, callbacks=list(callbacks))


pl.seed_everything(0)
tracker = dp.GLADTracker(embedding_size=64, hidden_size=48, learning_rate=4e-3)
trainer().fit(tracker, datamodule=dp.TrackerDataModule(source))

small = {"size": 64, "layers": 1, "dropout": 0.1}
system = dp.PipelineSystem(tracker, dp.Seq2SeqPolicy(**small), dp.PointerGenerator(**small), learning_rate=3e-3)
data = dp.PipelineDataModule(source)
fitter = trainer(dp.ResultWriter("runs/three_stages"))
fitter.fit(system, datamodule=data)
fitter.test(system, datamodule=data, verbose=False)
fitter.save_checkpoint("runs/three_stages/model.ckpt")
print("response accuracy:", system.results["predicted"]["response"])

chat = dp.load("runs/three_stages").start()
print(chat.greeting)
for message in ("Something cheap in the north, please.", "What's the phone number?"):
    print(f"> {message}\n{chat.say(message).text}")
