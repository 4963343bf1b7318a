# dialogue-pipeline fit --config seq2seq_policy --out runs/policy
model:
  class_path: dialogue_pipeline.Seq2SeqPolicy
  init_args: {size: 128, layers: 1, dropout: 0.2, learning_rate: 0.002, learning_rate_decay: 0.8}
data:
  class_path: dialogue_pipeline.PolicyDataModule
trainer: {max_epochs: 10, gradient_clip_val: 5}
