# dialogue-pipeline fit --config handcrafted --out runs/handcrafted
model:
  class_path: dialogue_pipeline.PipelineSystem
  init_args:
    tracker: {class_path: dialogue_pipeline.KeywordTracker}
    policy: {class_path: dialogue_pipeline.RulePolicy}
    generator: {class_path: dialogue_pipeline.TemplateGenerator}
data:
  class_path: dialogue_pipeline.PipelineDataModule
trainer: {max_epochs: 0}
