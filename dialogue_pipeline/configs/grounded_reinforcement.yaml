# dialogue-pipeline fit --config grounded_reinforcement --data.source dstc2 --out runs/grounded \
#   --model.tracker runs/imitation --model.policy runs/imitation --model.generator runs/imitation
model:
  class_path: dialogue_pipeline.ReinforcedSystem
data:
  class_path: dialogue_pipeline.EpisodeDataModule
trainer: {max_epochs: 6, check_val_every_n_epoch: 2, gradient_clip_val: 1}
