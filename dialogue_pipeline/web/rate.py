"""The page of a rating study."""

from collections.abc import Sequence
from random import Random
from typing import Any, Literal

import msgspec
from fastapi import APIRouter, FastAPI

from dialogue_pipeline.assistant.agent import Agent
from dialogue_pipeline.core import InputError
from dialogue_pipeline.simulation.goals import Goals
from dialogue_pipeline.simulation.instructions import draw_task
from dialogue_pipeline.web.app import Body, Name, Text, add_page, needs, new_app
from dialogue_pipeline.web.study import Questionnaire, Study, Talk


class SessionRequest(Body):
    rater: Name


class Message(Body):
    session: Name
    side: Literal[0, 1]
    seen: int
    text: Text


class Answers(Body):
    session: Name
    answers: dict[str, Any]


def study_app(study: Study, agents: Sequence[Agent], allowed: Sequence[str] = ()) -> FastAPI:
    app, token, goals = new_app(allowed), study.settings["token"], Goals(agents[0].domain)
    api = APIRouter(prefix="/api", dependencies=[needs(token)])
    add_page(app, "/", "study.html", token)

    def open_talk(system: int) -> Talk:
        conversation = agents[system].start()
        return Talk([conversation.greeting], conversation.context)

    def reply(system: int, talk: Talk, text: str) -> None:
        conversation = agents[system].start(talk.context)
        talk.lines += [text, conversation.say(text).text]
        talk.context = conversation.context

    @api.post("/session")
    def session(request: SessionRequest) -> dict[str, Any]:
        return study.session(request.rater, lambda: draw_task(goals, Random()).text, open_talk)

    @api.post("/say")
    def say(message: Message) -> list[str]:
        return study.say(message.session, message.side, message.seen, message.text, reply)

    @api.post("/rate")
    def rate(given: Answers) -> None:
        try:
            answers = msgspec.convert(given.answers, Questionnaire)
        except msgspec.ValidationError as error:
            raise InputError(f"The questionnaire is incomplete: {error}.") from None
        study.rate(given.session, answers)

    app.include_router(api)
    return app
