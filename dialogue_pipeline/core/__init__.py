"""The immutable values that every other package passes around, and the protocols."""

from dialogue_pipeline.core.acts import NO, UNHEARD, YES, Act, Intent, Say
from dialogue_pipeline.core.context import Context, Decision, Frame, Reading, State
from dialogue_pipeline.core.corpus import Corpus, Dialogue, Split, Task, Turn
from dialogue_pipeline.core.domain import Domain
from dialogue_pipeline.core.errors import CellError, InputError
from dialogue_pipeline.core.ontology import Ontology
from dialogue_pipeline.core.protocols import Generator, Policy, System, Tracker
from dialogue_pipeline.core.slots import TEXT, Finder, Found, Kind, Scale, Slot
from dialogue_pipeline.core.table import Row, Table
from dialogue_pipeline.core.utterance import Hypothesis, Input, Parse, Utterance
from dialogue_pipeline.core.wishes import (
    ANYTHING,
    DONTCARE,
    EXTREMES,
    HIGHEST,
    LOWEST,
    NO_WISH,
    End,
    Wish,
    Wishes,
    plain_wishes,
)
