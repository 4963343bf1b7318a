"""The logged system's sentences, for a generator that is fitted alone."""

from dialogue_pipeline.stages.data import CorpusDataModule


class GeneratorDataModule(CorpusDataModule):
    """Each logged sentence, with the acts that it expressed."""
