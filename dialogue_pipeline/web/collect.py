"""The user's page and the wizard's."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from fastapi import APIRouter, FastAPI

from dialogue_pipeline.core import Frame, State
from dialogue_pipeline.web.app import Body, Name, Text, add_page, needs, new_app
from dialogue_pipeline.web.collection import LEASE_SECONDS, Collection, Role

_SHOWN_ROWS = 20
_SUGGESTED_VALUES = 500


class LeaseRequest(Body):
    role: Role
    worker: Name


class UserTurn(Body):
    lease: Name
    text: Text


class Search(Body):
    goals: dict[Name, Name]


class WizardTurn(Search):
    lease: Name
    requests: list[Name]
    reply: Text
    finished: bool = False


def collect_app(collection: Collection, allowed: Sequence[str] = (), lease_seconds: float = LEASE_SECONDS) -> FastAPI:
    app, token, domain = new_app(allowed), collection.settings["token"], collection.domain
    api, ontology = APIRouter(prefix="/api", dependencies=[needs(token)]), domain.ontology
    add_page(app, "/user", "user.html", token)
    add_page(app, "/wizard", "wizard.html", token)

    @api.post("/lease")
    def lease(request: LeaseRequest) -> dict[str, Any] | None:
        """A turn to write, or null when no user is waiting for a wizard."""
        return collection.lease(request.role, request.worker, lease_seconds)

    @api.post("/user")
    def user(turn: UserTurn) -> None:
        collection.add_user_turn(turn.lease, turn.text)

    @api.post("/wizard")
    def wizard(turn: WizardTurn) -> None:
        collection.add_wizard_turn(turn.lease, turn.goals, turn.requests, turn.reply, turn.finished)

    @api.post("/form")
    def form() -> dict[str, Any]:
        values = {s: (*ontology[s].implicit_goals, *of[:_SUGGESTED_VALUES]) for s, of in ontology.informable.items()}
        return {
            "goals": [[slot, ontology.label(slot), list(dict.fromkeys(of))] for slot, of in values.items()],
            "requests": [[slot, ontology.label(slot)] for slot in ontology.requestable],
        }

    @api.post("/rows")
    def rows(search: Search) -> dict[str, Any]:
        wishes = {slot: ontology[slot].wish_for(goal) for slot, goal in collection.checked(search.goals).items()}
        matches = domain.matches(State(Frame(wishes, by_name=True)))
        found = [dict(domain.database.get(key)) for key in islice(matches, _SHOWN_ROWS)]
        return {"count": len(matches), "columns": ontology.names, "rows": found}

    app.include_router(api)
    return app
