# dialogue-pipeline train --data camrest676 --recipe ndm --out runs/ndm
# The best row of Wen et al. (2017): CNN trackers, frozen; then attention and weighted decoding.
stages:
  - {name: tracker, config: jordan_cnn}
  - {name: ndm, config: ndm_attention_weighted, checkpoints: {model.tracker: tracker}}
