# dialogue-pipeline fit --config ndm_weighted --model.tracker runs/jordan --data.source camrest676 --out runs/ndm
model:
  class_path: dialogue_pipeline.NDM
  init_args: {attention: false, weighted: true}
data:
  class_path: dialogue_pipeline.EndToEndDataModule
  init_args: {batch_size: 32}
trainer: {max_epochs: 18, gradient_clip_val: 1}
