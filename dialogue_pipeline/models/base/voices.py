"""Which of the logged systems a stage imitates."""

from collections import Counter
from collections.abc import Iterable, Sequence

from dialogue_pipeline.core import Dialogue


def voices_of(dialogues: Iterable[Dialogue]) -> list[str]:
    """The voices, commonest first by number of turns."""
    turns = Counter(dialogue.voice for dialogue in dialogues for _ in dialogue.turns)
    return [voice for voice, _ in turns.most_common() if voice is not None]


def voice_symbols(voice: str | None, voices: Sequence[str]) -> list[str]:
    """The input symbol for a voice, or none when there are no voices. An unknown voice is the commonest."""
    return [f"voice {voice if voice in voices else voices[0]}"] if voices else []
