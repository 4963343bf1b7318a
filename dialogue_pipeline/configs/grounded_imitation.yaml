# dialogue-pipeline fit --config grounded_imitation --model.tracker runs/match --data.source dstc2 --out runs/imitation
model:
  class_path: dialogue_pipeline.PipelineSystem
  init_args:
    policy:
      class_path: dialogue_pipeline.MLPPolicy
    generator:
      class_path: dialogue_pipeline.PointerGenerator
      init_args: {size: 48, layers: 1, dropout: 0.0, constrained: true}
    learning_rate: 0.01
    learning_rate_decay: 0.6
data:
  class_path: dialogue_pipeline.PipelineDataModule
  init_args: {batch_size: 128}
trainer: {max_epochs: 4, check_val_every_n_epoch: 2, limit_train_batches: 90, gradient_clip_val: 5}
