# dialogue-pipeline train --data dstc2 --recipe copynet --out runs/copynet
# Eric and Manning (2017).
stages:
  - {name: copynet, config: copynet}
