# dialogue-pipeline fit --config ndm_seq2seq --data.source camrest676 --out runs/ndm
model:
  class_path: dialogue_pipeline.NDM
  init_args: {state: nothing, attention: false, weighted: false, tracker: {class_path: dialogue_pipeline.KeywordTracker}}
data:
  class_path: dialogue_pipeline.EndToEndDataModule
  init_args: {batch_size: 32}
trainer: {max_epochs: 18, gradient_clip_val: 1}
