"""The data of a whole pipeline."""

from collections.abc import Sequence
from typing import Any

from dialogue_pipeline.assistant.replay import replay
from dialogue_pipeline.core import Dialogue
from dialogue_pipeline.models.base.data import CorpusDataModule, Source


class PipelineDataModule(CorpusDataModule):
    """Each logged reply. `PipelineSystem` swaps the labelled state for its frozen tracker's."""


class EpisodeDataModule(CorpusDataModule):
    """How many simulated dialogues `ReinforcedSystem` plays. Their tasks come from the corpus.

    Args:
        batch_size: Dialogues per training step.
        episodes: Dialogues per epoch.
    """

    def __init__(self, source: Source = "demo", batch_size: int = 128, episodes: int = 6400, **kwargs: Any) -> None:
        super().__init__(source, batch_size=batch_size, **kwargs)
        self.episodes = episodes

    def examples(self, dialogues: Sequence[Dialogue]) -> range:
        return range(self.episodes)


class EndToEndDataModule(CorpusDataModule):
    """Each logged reply with the labelled state that it answered, or whole dialogues.

    Args:
        whole: Give dialogues, as `CopyNetwork` needs, and not replies, as `NDM` does.
    """

    def __init__(self, source: Source = "demo", whole: bool = False, **kwargs: Any) -> None:
        super().__init__(source, **kwargs)
        self.whole = whole

    def examples(self, dialogues: Sequence[Dialogue]) -> Sequence[Any]:
        return dialogues if self.whole else [t for t in replay(dialogues, self.corpus.domain) if not t.turn.faulty]
