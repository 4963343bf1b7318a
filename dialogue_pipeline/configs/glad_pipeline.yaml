# dialogue-pipeline fit --config glad_pipeline --model.tracker runs/tracker --data.source dstc2 --out runs/pipeline
model:
  class_path: dialogue_pipeline.PipelineSystem
  init_args:
    policy:
      class_path: dialogue_pipeline.Seq2SeqPolicy
      init_args: {size: 96, layers: 1, dropout: 0.1}
    generator:
      class_path: dialogue_pipeline.PointerGenerator
      init_args: {size: 96, layers: 1, dropout: 0.1}
    learning_rate: 0.003
    learning_rate_decay: 0.7
data:
  class_path: dialogue_pipeline.PipelineDataModule
trainer: {max_epochs: 6, gradient_clip_val: 5}
