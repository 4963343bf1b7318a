# dialogue-pipeline fit --config mlp_policy --data.source dstc2 --out runs/mlp
model:
  class_path: dialogue_pipeline.MLPPolicy
data:
  class_path: dialogue_pipeline.PolicyDataModule
trainer: {max_epochs: 10}
