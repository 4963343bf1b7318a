# dialogue-pipeline fit --config copynet --data.source dstc2 --out runs/copynet
model:
  class_path: dialogue_pipeline.CopyNetwork
data:
  class_path: dialogue_pipeline.EndToEndDataModule
  init_args: {whole: true, batch_size: 8}
trainer: {max_epochs: 6, gradient_clip_val: 5}
