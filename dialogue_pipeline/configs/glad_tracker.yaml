# dialogue-pipeline fit --config glad_tracker --data.source dstc2 --out runs/tracker
# The class's defaults are the paper's sizes. These smaller ones were chosen on dev.
model:
  class_path: dialogue_pipeline.GLADTracker
  init_args: {embedding_size: 64, hidden_size: 48, learning_rate: 0.004, learning_rate_decay: 0.8}
data:
  class_path: dialogue_pipeline.TrackerDataModule
trainer: {max_epochs: 8, gradient_clip_val: 5}
