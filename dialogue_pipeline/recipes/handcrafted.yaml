# dialogue-pipeline train --data dstc2 --recipe handcrafted --out runs/handcrafted
# Keywords, rules and templates. Nothing is learned.
stages:
  - {name: pipeline, config: handcrafted}
