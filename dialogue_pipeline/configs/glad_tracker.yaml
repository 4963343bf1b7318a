# dialogue-pipeline fit --config glad_tracker --out runs/tracker
# The class's defaults are the paper's sizes. These smaller ones were chosen on dev.
model:
  class_path: dialogue_pipeline.GLADTracker
  init_args: {embedding_size: 96, hidden_size: 64, learning_rate: 0.003, learning_rate_decay: 0.85}
data:
  class_path: dialogue_pipeline.TrackerDataModule
trainer: {max_epochs: 16}
patience: 4
