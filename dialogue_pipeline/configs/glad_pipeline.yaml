# dialogue-pipeline fit --config glad_pipeline --model.tracker runs/tracker --out runs/pipeline
model:
  class_path: dialogue_pipeline.PipelineSystem
  init_args:
    policy:
      class_path: dialogue_pipeline.Seq2SeqPolicy
      init_args: {size: 128, layers: 1, dropout: 0.2}
    generator:
      class_path: dialogue_pipeline.PointerGenerator
      init_args: {size: 128, layers: 1, dropout: 0.2}
    learning_rate: 0.002
    learning_rate_decay: 0.8
data:
  class_path: dialogue_pipeline.PipelineDataModule
trainer: {max_epochs: 10, gradient_clip_val: 5}
