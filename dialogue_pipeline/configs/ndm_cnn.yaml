# dialogue-pipeline fit --config ndm_cnn --model.tracker runs/jordan --data.source camrest676 --out runs/ndm
model:
  class_path: dialogue_pipeline.NDM
  init_args: {encoder: cnn, attention: false, weighted: false, size: 96, dropout: 0.1, learning_rate: 0.002}
data:
  class_path: dialogue_pipeline.EndToEndDataModule
  init_args: {batch_size: 16}
trainer: {max_epochs: 16, gradient_clip_val: 1}
