# wandb sweep examples/sweep.yaml, and then the `wandb agent` command that it prints.
method: random
run_cap: 12
metric: {name: val/joint_goal, goal: maximize}
parameters:
  model.size: {values: [32, 64, 128]}
  model.dropout: {min: 0.1, max: 0.5}
  model.learning_rate: {distribution: log_uniform_values, min: 0.002, max: 0.03}
command:
  - dialogue-pipeline
  - fit
  - --config=match_tracker
  - --data.source=demo
  - --out=runs/sweep
  - --overwrite
  - --online
  - ${args}
