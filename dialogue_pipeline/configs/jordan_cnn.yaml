# dialogue-pipeline fit --config jordan_cnn --data.source camrest676 --out runs/jordan
model:
  class_path: dialogue_pipeline.JordanTracker
  init_args: {features: cnn, learning_rate: 0.003}
data:
  class_path: dialogue_pipeline.DialogueDataModule
  init_args: {batch_size: 8, together: false}
trainer: {max_epochs: 14, gradient_clip_val: 1}
