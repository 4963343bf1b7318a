"""A system that has other stages as its parts."""

from pathlib import Path
from typing import Any, ClassVar, Self

from torch import nn

from dialogue_pipeline.core import Domain, Generator, InputError, Policy, Tracker
from dialogue_pipeline.models.base.checkpoint import Spec, describe, instantiate
from dialogue_pipeline.models.base.data import CorpusDataModule
from dialogue_pipeline.models.base.stage import Stage

ROLES: dict[str, type] = {"tracker": Tracker, "policy": Policy, "generator": Generator}


class Composite(Stage):
    """Builds, stores and restores its parts with itself, and keeps the frozen ones from learning.

    Attributes:
        parts: The roles of its parts, each of which is the attribute of that name.
        frozen: Those that must be trained already.
    """

    parts: ClassVar[tuple[str, ...]] = tuple(ROLES)
    frozen: ClassVar[tuple[str, ...]] = ("tracker",)

    def settings(self) -> dict[str, Any]:
        return super().settings() | {role: describe(getattr(self, role)) for role in self.parts}

    def prepare(self, data: CorpusDataModule) -> Self:
        for role, stage in self._learned_parts().items():
            if role in self.frozen:
                _check_trained(stage, role, data)
            stage.prepare(data)
        self._freeze()
        self.settings()  # a part that cannot be stored should fail now, not after training
        return super().prepare(data)

    def restore(self, spec: Spec, domain: Domain) -> None:
        for role, stage in self._learned_parts().items():
            stage.restore(spec["init_args"][role], domain)
        self._freeze()
        super().restore(spec, domain)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self._freeze()
        return self

    def _learned_parts(self) -> dict[str, Stage]:
        return {role: part for role in self.parts if isinstance(part := getattr(self, role), Stage)}

    def _freeze(self) -> None:
        for role in self.frozen:
            if isinstance(part := getattr(self, role), nn.Module):
                part.requires_grad_(False).eval()


def _check_trained(stage: Stage, role: str, data: CorpusDataModule) -> None:
    if stage.assets is None:
        raise InputError(f"The {role} must be trained already. Fit one, and pass its checkpoint.")
    ours, theirs = (set(domain.ontology.names) for domain in (stage.domain, data.corpus.domain))
    if ours != theirs:
        raise InputError(
            f"{stage.origin} comes from another ontology: its slots are {', '.join(sorted(ours))}, but "
            f"{data.corpus.source} has {', '.join(sorted(theirs))}. Use a {role} that was trained on this data."
        )


def stage_for(role: str, given: Any, trust: bool) -> Any:
    """The stage that a setting stands for: itself, a checkpoint that holds it, or its class and arguments."""
    stage = given
    if isinstance(given, str | Path):
        stage = Stage.load_from_checkpoint(given, trust=trust)
        if hasattr(stage, role):
            system, stage = stage, getattr(stage, role)
            if isinstance(stage, Stage):
                stage.origin, stage.run = str(given), system.run
    elif isinstance(given, dict) and "class_path" in given:
        stage = instantiate(given, True, f"The {role} setting")
    if not isinstance(stage, ROLES[role]):
        name = given if isinstance(given, str | Path) else f"The {role} setting"
        raise InputError(f"{name} holds a {type(stage).__name__}, which is not a {role}. Name a {role}.")
    return stage
