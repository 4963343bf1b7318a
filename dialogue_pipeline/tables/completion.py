"""Filling in all that a user has not said about a table."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from dialogue_pipeline.core import TEXT, InputError
from dialogue_pipeline.files.reading import no_garbage_collection
from dialogue_pipeline.language.everyday import text_slot
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.tables.columns import PROSE, Profile, find_name, find_noun
from dialogue_pipeline.tables.description import DOMAIN_FILE, Column, Description, by_heading, open_table
from dialogue_pipeline.tables.grids import Grid
from dialogue_pipeline.tables.privacy import why_withheld
from dialogue_pipeline.tables.sheets import Settings

MAX_SEARCHABLE = 30


@no_garbage_collection()
def describe(
    source: Any, name: str | None = None, database: Any = None, settings: Settings | None = None
) -> tuple[Description, Grid]:
    """The complete description of a table, and the table. `name` is the heading of its name column.

    The other arguments are those of `open_table`.
    """
    given, table = open_table(source, database, settings)
    columns = with_withheld(given.columns | by_heading({name: Column("name")} if name else {}, table, "--name"), table)
    profiles = {h: Profile(h, table) for h in table.columns if columns.get(h, Column()).role != "ignore"}
    names = [heading for heading, column in columns.items() if column.role == "name"]
    if len(names) > 1:
        raise InputError(f"{DOMAIN_FILE}: {' and '.join(names)} both have the role name. Give it to one column.")
    free = {heading: profile for heading, profile in profiles.items() if not columns.get(heading, Column()).role}
    if name := names[0] if names else find_name(table, free):
        columns[name] = replace(columns.get(name, Column()), role="name")
    noun = given.noun or find_noun(table, profiles, name)
    return replace(given, noun=noun, columns=completed(columns, table, profiles)), table


def with_withheld(columns: dict[str, Column], table: Grid) -> dict[str, Column]:
    """A hidden or private column is ignored, unless it has been given a role."""
    withheld = (h for h in table.columns if why_withheld(h, table) and columns.get(h, Column()).role is None)
    return columns | {heading: Column("ignore") for heading in withheld}


def completed(
    given: Mapping[str, Column], table: Grid, profiles: Mapping[str, Profile], taken: Iterable[str] = ()
) -> dict[str, Column]:
    """Each column of the table in full. One without a profile is ignored. `taken` has words that other columns own."""
    columns = {
        heading: _completed(given.get(heading, Column()), heading, profiles[heading])
        if heading in profiles
        else Column("ignore")
        for heading in table.columns
    }
    searched = [heading for heading, column in columns.items() if column.role == "search"]
    guessed = [heading for heading in searched if given.get(heading, Column()).role is None]
    for heading in guessed[::-1][: max(0, len(searched) - MAX_SEARCHABLE)]:
        columns[heading] = _completed(replace(given.get(heading, Column()), role="ask"), heading, profiles[heading])
    _share_out_aliases(columns, given, set(taken))
    return columns


def _completed(given: Column, heading: str, profile: Profile) -> Column:
    """What the user has said about the column, and a guess at all the rest."""
    if given.role == "name":
        return given
    kind = KINDS[given.type] if given.type else profile.kind
    role = given.role or profile.role(kind)
    if role == "keep":
        return Column(role)
    if kind is PROSE and role == "search":  # by its whole cells, as text is
        kind = TEXT
    parts = {part.casefold() for cell in profile.sample for part in kind.parts(cell)}
    guess = kind.worded(text_slot(heading.casefold(), given.label or profile.label, parts))
    if role != "search" and not kind.binary:  # a fact is given under its label, and nobody wishes for it
        guess = replace(guess, say="", synonyms={})
    synonyms: dict[str, list[str] | str] = {value: list(said) for value, said in guess.synonyms.items()}
    if given.synonyms is not None:
        synonyms = {value.casefold(): said for value, said in given.synonyms.items()}
    return replace(
        given,
        role=role,
        type=kind.name,
        label=given.label or guess.label,
        aliases=list(guess.aliases) if given.aliases is None else given.aliases,
        say=given.say or guess.say or None,
        say_no=(given.say_no or guess.say_no) if kind.binary else None,
        synonyms=synonyms or None,
    )


def _share_out_aliases(columns: dict[str, Column], given: Mapping[str, Column], taken: set[str]) -> None:
    """A guessed alias must not name another column."""
    taken |= {column.label for column in columns.values() if column.label}
    for heading, column in sorted(columns.items(), key=lambda item: item[1].role != "search"):
        if heading not in given or given[heading].aliases is None:
            column.aliases = [alias for alias in column.aliases or () if alias not in taken] or None
        taken.update(column.aliases or ())
