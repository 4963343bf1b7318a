# dialogue-pipeline train --data dstc2 --recipe glad --out runs/glad
# Pang (2019): GLAD, frozen, then the seq2seq policy and the pointer generator jointly.
stages:
  - {name: tracker, config: glad_tracker}
  - {name: pipeline, config: glad_pipeline, checkpoints: {model.tracker: tracker}}
