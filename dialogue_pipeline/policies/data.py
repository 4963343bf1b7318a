"""The logged system's decisions, for a policy that is fitted alone."""

from dialogue_pipeline.stages.data import CorpusDataModule


class PolicyDataModule(CorpusDataModule):
    """Each logged decision, with the labelled state that it answered."""
