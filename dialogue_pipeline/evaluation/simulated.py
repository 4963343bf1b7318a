"""Scoring an agent against simulated users, at the level of text."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, cast

from pytorch_lightning import Callback, Trainer

from dialogue_pipeline.assistant.agent import Agent
from dialogue_pipeline.assistant.check import is_faithful
from dialogue_pipeline.core import Dialogue, Input, System
from dialogue_pipeline.core.acts import raised_slots
from dialogue_pipeline.evaluation.files import FAILURES_FILE, SIMULATION_FILE, SIMULATION_FILES
from dialogue_pipeline.evaluation.intervals import interval
from dialogue_pipeline.files.outputs import refuse_foreign, write_json, write_json_lines
from dialogue_pipeline.models.base.scoring import PREDICTED
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.simulation.goals import Goals
from dialogue_pipeline.simulation.recordings import SOURCES, Recordings
from dialogue_pipeline.simulation.speaker import Speaker
from dialogue_pipeline.simulation.user import User


class Simulation(NamedTuple):
    """The users after they have left, what was said to and by each, and where their sentences came from."""

    users: list[User]
    transcripts: list[list[dict[str, Any]]]
    shares: dict[str, float]

    @property
    def rescues(self) -> list[list[bool]]:
        """Whether rules stood in for the system, in each reply after a dialogue's greeting."""
        return [[turn["rescued"] is not None for turn in turns[1:]] for turns in self.transcripts]

    @property
    def per_dialogue(self) -> dict[str, list[int]]:
        successes = [int(user.outcome == "success") for user in self.users]
        return {
            "sim_success": successes,
            "sim_success_unrescued": [won * (not any(of)) for won, of in zip(successes, self.rescues, strict=True)],
            "sim_turns": [user.turns for user in self.users],
        }

    @property
    def intervals(self) -> dict[str, tuple[float, float, float]]:
        rescued = interval(list(map(sum, self.rescues)), list(map(len, self.rescues)))
        return {key: interval(each) for key, each in self.per_dialogue.items()} | {"sim_rescued": rescued}

    def save(self, folder: Path) -> None:
        failures = (
            {
                "dialogue": number,
                "why": user.outcome,
                "wishes": [f"{slot}={wish}" for slot, wish in user.wishes.items()],
                "turns": turns,
            }
            for number, (user, turns) in enumerate(zip(self.users, self.transcripts, strict=True))
            if user.outcome != "success"
        )
        write_json_lines(folder / FAILURES_FILE, failures)
        means = {key: mean for key, (mean, _, _) in self.intervals.items()}
        details = {
            "intervals": {key: ends for key, (_, *ends) in self.intervals.items()},
            "dialogues": self.per_dialogue,
        }
        write_json(folder / SIMULATION_FILE, means | self.shares | details)


def simulate(
    agent: Agent,
    dialogues: Sequence[Dialogue] = (),
    count: int = 2000,
    input: Input = "transcript",
    split: str = "test",
    seed: int = 0,
) -> Simulation:
    """Let `count` users talk to the agent. The same seed gives any agent the same users.

    Args:
        dialogues: Recorded dialogues, whose tasks and sentences the users take.
        split: Whose patterns to use where a sentence has to be written.
    """
    domain, random = agent.domain, Random(seed)
    goals = Goals(domain, dialogues)
    users = [User(goals.draw(random), domain, Random(f"{seed} {number}")) for number in range(count)]
    recordings = Recordings(dialogues, Speaker(domain, random, split), input, random)
    transcripts: list[list[dict[str, Any]]] = [[] for _ in users]
    going = dict(enumerate(agent.greet(count)))
    while going:
        heard = {}
        for number, (context, reply) in going.items():
            user, true = users[number], is_faithful(reply.text, context, domain)
            # The user goes by the text: acts that it does not state, or states falsely, never reach them.
            said = user.respond(reply.acts if true else ())
            turn: dict[str, Any] = {"system": reply.text, "state": reply.state.goals, "rescued": reply.rescued}
            transcripts[number].append(turn)
            if user.outcome is None and reply.ended:
                user.outcome = "the system hung up"
            if user.outcome is None:
                random.seed(f"{seed} {number} {user.turns}")
                heard[number], turn["user"] = recordings.say(said, raised_slots(reply.acts))
                turn["heard"] = heard[number].best
        answers = agent.step([going[number][0] for number in heard], list(heard.values())) if heard else []
        going = dict(zip(heard, answers, strict=True))
    shares = {f"{source}_sentences": recordings.used[source] / max(1, recordings.used.total()) for source in SOURCES}
    return Simulation(users, transcripts, shares)


class SimulatedUsers(Callback):
    """At the end of a system's `test`, adds the `sim_` figures to its results, and saves the failures."""

    def __init__(self, folder: str | Path, count: int = 2000) -> None:
        self.folder, self.count = Path(folder), count

    def on_test_start(self, trainer: Trainer, model: Any) -> None:
        refuse_foreign(self.folder / name for name in SIMULATION_FILES if self.count)

    def on_test_epoch_end(self, trainer: Trainer, model: Any) -> None:
        data, agent = model.data, Agent(model, model.scoring.domain)
        if not isinstance(model, System) or not self.count or not agent.domain.database:
            return
        simulation = simulate(agent, data.corpus.split(data.split), self.count, data.input, data.split)
        simulation.save(self.folder)
        results = cast(Stage, model).gather_results()[PREDICTED]
        results |= {key: mean for key, (mean, _, _) in simulation.intervals.items()}
