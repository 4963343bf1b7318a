# dialogue-pipeline fit --config pointer_generator --data.source dstc2 --out runs/generator
model:
  class_path: dialogue_pipeline.PointerGenerator
  init_args: {size: 96, layers: 1, dropout: 0.1, learning_rate: 0.003, learning_rate_decay: 0.7}
data:
  class_path: dialogue_pipeline.GeneratorDataModule
trainer: {max_epochs: 6, gradient_clip_val: 5}
