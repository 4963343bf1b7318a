# dialogue-pipeline train --data dstc2 --out runs/grounded
# The match tracker; the MLP policy and the constrained generator by imitation; then the policy by reinforcement.
stages:
  - name: tracker
    config: match_tracker
    settings: {data.simulated: 1000}
  - name: imitation
    config: grounded_imitation
    checkpoints: {model.tracker: tracker}
  - name: reinforcement
    config: grounded_reinforcement
    checkpoints: {model.tracker: imitation, model.policy: imitation, model.generator: imitation}
