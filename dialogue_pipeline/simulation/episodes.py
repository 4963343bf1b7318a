"""Many dialogues between a policy and simulated users at once, at the level of acts."""

from collections.abc import Callable, Sequence
from random import Random

from dialogue_pipeline.assistant.update import after_system, after_user
from dialogue_pipeline.core import Act, Context, Decision, Say
from dialogue_pipeline.simulation.channel import Channel
from dialogue_pipeline.simulation.goals import Goals
from dialogue_pipeline.simulation.user import User

SUCCESS_REWARD = 20

# Decides for the dialogues with these numbers, from their contexts.
Decide = Callable[[list[int], list[Context]], list[Decision]]


def reward(user: User) -> int:
    """20 for success, less 1 for each turn and for each fact that nobody asked for."""
    return SUCCESS_REWARD * (user.outcome == "success") - user.turns - user.unasked


def play(decide: Decide, goals: Goals, channels: Sequence[Channel], count: int, random: Random) -> list[User]:
    """The users, once they have all left. The channels take turns, a dialogue each."""
    users = [User(goals.draw(random), goals.domain, random) for _ in range(count)]
    contexts = dict.fromkeys(range(count), Context(acts=(Act(Say.WELCOME),)))
    while True:
        heard = {}
        for number, context in contexts.items():
            user = users[number]
            acts = user.respond(context.acts)
            if user.outcome is None:
                reading = channels[number % len(channels)].read(context, acts, random)
                context = after_user(context, reading, goals.domain)
                if context.state.is_done:
                    user.outcome = "the system hung up"
                else:
                    heard[number] = context
        if not heard:
            return users
        decisions = decide(list(heard), list(heard.values()))
        contexts = dict(zip(heard, map(after_system, heard.values(), decisions, strict=True), strict=True))
