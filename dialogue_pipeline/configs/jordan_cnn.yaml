# dialogue-pipeline fit --config jordan_cnn --data.source camrest676 --out runs/jordan
model:
  class_path: dialogue_pipeline.JordanTracker
  init_args: {features: cnn}
data:
  class_path: dialogue_pipeline.DialogueDataModule
  init_args: {batch_size: 8, together: false}
trainer: {max_epochs: 10, gradient_clip_val: 1}
