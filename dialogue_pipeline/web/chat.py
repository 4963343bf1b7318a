"""Serving an agent. The caller keeps the context, so any worker can serve any turn."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated, Any

import msgspec
from fastapi import FastAPI, Response
from pydantic import BaseModel, Field

from dialogue_pipeline.assistant.agent import Agent
from dialogue_pipeline.core import UNHEARD
from dialogue_pipeline.web.app import MAX_MESSAGE, Body, add_page, new_app

_SHOWN_ROWS = 5


class TurnRequest(Body):
    text: Annotated[str, Field(max_length=MAX_MESSAGE, description="What the user typed.")]
    context: Annotated[dict[str, Any] | None, Field(description="From the previous reply; none on the first turn.")] = (
        None
    )
    explain: Annotated[bool, Field(description="Add the beliefs and the matching rows.")] = False


class TurnReply(BaseModel):
    text: str = Field(description="The reply.")
    state: dict[str, Any] = Field(description="goals: the user's wishes by slot. requests: the slots just asked about.")
    acts: list[dict[str, Any]] = Field(
        description="What the reply expresses: each act's type, slot, and value or wish."
    )
    entity: dict[str, str] | None = Field(description="The row under discussion.")
    understood: bool = Field(description="False when the message changed and asked nothing.")
    ended: bool = Field(description="True once the user has said goodbye.")
    context: dict[str, Any] = Field(description="Send this back with the next turn.")
    explanation: dict[str, Any] | None = Field(None, description="With explain: beliefs, count and rows.")


def chat_app(agent: Agent, allowed: Sequence[str] = ()) -> FastAPI:
    app, opening, domain = new_app(allowed), agent.start(), agent.domain
    first_context = opening.context
    agent.start(first_context).say("hello")  # builds the indexes before the first caller waits for them
    add_page(app, "/", "chat.html")
    add_page(app, "/docs", "docs.html")

    @app.get("/v1/greeting")
    async def greeting() -> dict[str, str]:
        """What the assistant says before the first turn."""
        return {"text": opening.greeting}

    # A turn takes a millisecond or two of processor time, so a thread for it would only add to that.
    @app.post("/v1/turn", response_model=TurnReply)
    async def turn(request: TurnRequest) -> Response:
        """Answer one message. Nothing is stored."""
        conversation = agent.start(first_context if request.context is None else request.context)
        reply = conversation.say(request.text)
        content = reply.to_plain() | {"context": conversation.context}
        if request.explain:
            matches = domain.matches(reply.state)
            content["explanation"] = {
                "beliefs": {
                    s: {v: p for v, p in of.items() if p > 0.02 and v != UNHEARD}
                    for s, of in reply.state.beliefs.items()
                },
                "count": len(matches),
                "columns": domain.ontology.names,
                "rows": [dict(domain.database.get(key)) for key in islice(matches, _SHOWN_ROWS)],
            }
        return Response(msgspec.json.encode(content), media_type="application/json")

    return app
