"""Task-oriented dialogue on PyTorch Lightning: tracker, policy and generator."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Names load on first use, because importing Lightning takes seconds.
_MODULES = {
    "assistant.agent": ["Agent", "Conversation", "Reply", "load"],
    "assistant.keywords": ["KeywordTracker"],
    "assistant.pipeline": ["Pipeline"],
    "assistant.policy": ["RulePolicy"],
    "core": [
        *("Act", "Context", "Corpus", "Decision", "Dialogue", "Domain", "End", "Frame", "Generator", "Hypothesis"),
        *("InputError", "Ontology", "Policy", "Reading", "Slot", "State", "Table", "Tracker", "Turn", "Utterance"),
        "Wish",
    ],
    "corpora.exchange": ["from_datasets", "to_datasets"],
    "corpora.jsonl": ["export"],
    "corpora.sources": ["load_corpus", "load_domain"],
    "evaluation.blame": ["blame"],
    "evaluation.simulated": ["SimulatedUsers", "simulate"],
    "evaluation.writer": ["ResultWriter"],
    "language.replies": ["TemplateGenerator"],
    "models.base.data": ["GeneratorDataModule", "PolicyDataModule"],
    "models.base.devices": ["default_accelerator"],
    "models.generators.pointer.generator": ["PointerGenerator"],
    "models.policies.mlp": ["MLPPolicy"],
    "models.policies.seq2seq": ["Seq2SeqPolicy"],
    "models.systems.copynet.system": ["CopyNetwork"],
    "models.systems.data": ["EndToEndDataModule", "EpisodeDataModule", "PipelineDataModule"],
    "models.systems.ndm.system": ["NDM"],
    "models.systems.pipeline": ["PipelineSystem"],
    "models.systems.reinforced": ["ReinforcedSystem"],
    "models.trackers.data": ["DialogueDataModule", "TrackerDataModule"],
    "models.trackers.glad": ["GLADTracker"],
    "models.trackers.jordan.tracker": ["JordanTracker"],
    "models.trackers.match.tracker": ["MatchTracker"],
    "tables.database": ["Database"],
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
