"""Task-oriented dialogue on PyTorch Lightning: tracker, policy and generator."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Names load on first use, because importing Lightning takes seconds.
_MODULES = {
    "corpora.exchange": ["from_datasets", "to_datasets"],
    "corpora.jsonl": ["export"],
    "corpora.sources": ["load_corpus"],
    "domain": [
        *("Act", "Context", "Corpus", "Database", "Decision", "Dialogue", "Domain", "Generator", "Hypothesis"),
        *("InputError", "Ontology", "Policy", "Reading", "State", "Tracker", "Turn", "Utterance"),
    ],
    "evaluation.blame": ["blame"],
    "evaluation.simulated": ["SimulatedUsers", "simulate"],
    "evaluation.writer": ["ResultWriter"],
    "generators.data": ["GeneratorDataModule"],
    "generators.pointer": ["PointerGenerator"],
    "policies.data": ["PolicyDataModule"],
    "policies.mlp": ["MLPPolicy"],
    "policies.seq2seq": ["Seq2SeqPolicy"],
    "rules.keywords": ["KeywordTracker"],
    "rules.policy": ["RulePolicy"],
    "rules.templates": ["TemplateGenerator"],
    "stages.devices": ["default_accelerator"],
    "systems.agent": ["Agent", "Conversation", "Reply", "load"],
    "systems.data": ["EndToEndDataModule", "EpisodeDataModule", "PipelineDataModule"],
    "systems.reinforced": ["ReinforcedSystem"],
    "systems.copynet": ["CopyNetwork"],
    "systems.ndm": ["NDM"],
    "systems.pipeline": ["PipelineSystem"],
    "trackers.data": ["DialogueDataModule", "TrackerDataModule"],
    "trackers.jordan": ["JordanTracker"],
    "trackers.match": ["MatchTracker"],
    "trackers.glad": ["GLADTracker"],
    "training.wandb": ["SampleDialogues", "wandb_logger"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
