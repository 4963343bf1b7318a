"""The immutable values that every other layer passes around, and the three protocols."""

from dialogue_pipeline.domain.acts import DONTCARE, HIGHEST, LOWEST, NO, UNHEARD, YES, Act, Intent, Say
from dialogue_pipeline.domain.context import Context, Decision, Query, Reading, State
from dialogue_pipeline.domain.corpus import Corpus, Dialogue, Split, Task, Turn
from dialogue_pipeline.domain.database import Database, Row
from dialogue_pipeline.domain.errors import InputError
from dialogue_pipeline.domain.ontology import Domain, Ontology
from dialogue_pipeline.domain.protocols import Generator, Policy, System, Tracker
from dialogue_pipeline.domain.utterance import Hypothesis, Input, Parse, Utterance

__all__ = [
    "DONTCARE",
    "HIGHEST",
    "LOWEST",
    "NO",
    "UNHEARD",
    "YES",
    "Act",
    "Context",
    "Corpus",
    "Database",
    "Decision",
    "Dialogue",
    "Domain",
    "Generator",
    "Hypothesis",
    "Input",
    "InputError",
    "Intent",
    "Ontology",
    "Parse",
    "Policy",
    "Query",
    "Reading",
    "Row",
    "Say",
    "Split",
    "State",
    "System",
    "Task",
    "Tracker",
    "Turn",
    "Utterance",
]
