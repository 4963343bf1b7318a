"""Asking the rule stages about a table, which needs no training."""

from datetime import date

import dialogue_pipeline as dp

TODAY = date(2027, 1, 6)  # a Wednesday
RULES = dp.Pipeline(dp.KeywordTracker(), dp.RulePolicy(), dp.TemplateGenerator())


def saved(folder, content, name="things.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def agent_for(source):
    domain = dp.load_domain(source)
    return dp.Agent(RULES, dp.Domain(domain.ontology, domain.database, TODAY))


def found(agent, said):
    """The keys of the rows that meet a message's wishes, or None if it has none."""
    state = agent.start().say(said).state
    return list(agent.domain.matches(state)) if state.wishes else None


def column_of(folder, heading, cells, settings=""):
    """The slot of a column with those cells, and each cell's values."""
    rows = "".join(f"Thing {'abcdefghijklmnopqrstuvwxyz'[n]}\t{'ns'[n % 2]}\t{cell}\n" for n, cell in enumerate(cells))
    source = saved(folder, f"Name\tSide\t{heading}\n{rows}", "things.tsv")
    if settings:
        source = saved(folder, f'table: things.tsv\ncolumns: {{"{heading}": {{{settings}}}}}', "domain.yaml")
    domain = dp.load_domain(source)
    slot = domain.ontology[heading.casefold()]
    return slot, [" ".join(slot.values_of(row.get(slot.name, ""))) for row in domain.database.rows.values()]
