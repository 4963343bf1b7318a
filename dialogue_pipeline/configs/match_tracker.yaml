# dialogue-pipeline fit --config match_tracker --data.source dstc2 --data.input asr --out runs/match
model:
  class_path: dialogue_pipeline.MatchTracker
data:
  class_path: dialogue_pipeline.DialogueDataModule
  init_args: {epoch_size: 4000}
trainer: {max_epochs: 5, check_val_every_n_epoch: 5, gradient_clip_val: 1}
