"""When a user names a row, and several have that name."""

from itertools import islice

from msgspec.structs import replace

from dialogue_pipeline.core import Act, Context, Domain, Say, Wishes

_MOST_CHOICES = 4  # with more values than this, the question is an open one
_ROWS_COMPARED = 10


def which_one(heard: Context, domain: Domain) -> tuple[Act, ...]:
    """A question about the column that tells them apart best, or nothing if there is no need or no such column.

    Its acts also hold what the user has asked, which is answered once they have chosen.
    """
    query, ontology, table = _open_choice(heard, domain), domain.ontology, domain.database
    free = (slot for slot in ontology.searchable if query and slot not in query and not ontology[slot].kind.several)
    choices = {slot: values for slot in free if len(values := table.distinct(slot, query)) > 1}
    if not choices:
        return ()
    slot = min(choices, key=lambda slot: (max(choices[slot].values()), slot in ontology.scales))
    question = [
        Act(Say.SELECT, slot, domain.spelled(slot, value)) for value in islice(choices[slot], _MOST_CHOICES + 1)
    ]
    name = table.get(next(iter(table.search(query))))[ontology.name_slot]
    return (
        Act(Say.WHICH, ontology.name_slot, name),
        *(Act(Say.WHICH, asked) for asked in sorted(heard.state.asked)),
        *(question if len(question) <= _MOST_CHOICES else [Act(Say.REQUEST, slot)]),
    )


def with_telling_fact(heard: Context, domain: Domain) -> Context:
    """Where no question can tell them apart, the reply is to give a fact that does, such as the address."""
    query, table = _open_choice(heard, domain), domain.database
    if not query or which_one(heard, domain):
        return heard
    rows = list(map(table.get, islice(table.search(query), _ROWS_COMPARED)))
    differing = (slot for slot in domain.ontology.names[1:] if len({row.get(slot) for row in rows}) > 1)
    telling = list(islice((slot for slot in differing if slot not in heard.state.asked), 1))
    return replace(heard, state=replace(heard.state, requests=heard.state.requests.union(telling)))


def _open_choice(heard: Context, domain: Domain) -> Wishes:
    """The search, if this turn's name leaves several rows and none of them is under discussion already."""
    state = heard.state
    if not (state.frame.by_name and state.changed):
        return {}
    query = domain.query(state)
    matches = domain.database.search(query)
    is_left_to_us = any(wish.extreme or wish.dont_care for slot, wish in state.wishes.items() if slot in state.changed)
    return query if len(matches) > 1 and heard.entity not in matches and not is_left_to_us else {}
