# dialogue-pipeline fit --config ndm_turns --data.source camrest676 --out runs/ndm
model:
  class_path: dialogue_pipeline.NDM
  init_args: {state: turns, attention: false, weighted: false, tracker: {class_path: dialogue_pipeline.KeywordTracker}, size: 96, dropout: 0.4, learning_rate: 0.005, learning_rate_decay: 0.88}
data:
  class_path: dialogue_pipeline.EndToEndDataModule
  init_args: {batch_size: 16}
trainer: {max_epochs: 16, gradient_clip_val: 1}
