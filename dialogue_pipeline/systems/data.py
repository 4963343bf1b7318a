"""The data of a whole pipeline."""

from dialogue_pipeline.stages.data import CorpusDataModule


class PipelineDataModule(CorpusDataModule):
    """Each logged reply. `PipelineSystem` swaps the labelled state for its frozen tracker's."""
