"""Scoring an agent against simulated users, at the level of text."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from pytorch_lightning import Callback, Trainer

from dialogue_pipeline.corpora.files import write_json, write_json_lines
from dialogue_pipeline.domain import Dialogue, Input, System
from dialogue_pipeline.domain.acts import raised_slots
from dialogue_pipeline.evaluation.files import SIMULATION_FILE
from dialogue_pipeline.evaluation.intervals import interval
from dialogue_pipeline.rules.check import is_faithful
from dialogue_pipeline.simulation.goals import Goals
from dialogue_pipeline.simulation.recordings import SOURCES, Recordings
from dialogue_pipeline.simulation.speaker import Speaker
from dialogue_pipeline.simulation.user import User
from dialogue_pipeline.stages.stage import PREDICTED
from dialogue_pipeline.systems.agent import Agent


class Simulation(NamedTuple):
    """The users after they have left, what was said to and by each, and shares of replies and of sentences."""

    users: list[User]
    transcripts: list[list[dict[str, Any]]]
    shares: dict[str, float]

    @property
    def per_dialogue(self) -> dict[str, list[int]]:
        return {
            "sim_success": [int(user.outcome == "success") for user in self.users],
            "sim_turns": [user.turns for user in self.users],
        }

    @property
    def intervals(self) -> dict[str, tuple[float, float, float]]:
        return {key: interval(each) for key, each in self.per_dialogue.items()}

    def save(self, folder: Path) -> None:
        failures = (
            {"dialogue": number, "why": user.outcome, "wishes": list(map(str, user.wishes)), "turns": turns}
            for number, (user, turns) in enumerate(zip(self.users, self.transcripts, strict=True))
            if user.outcome != "success"
        )
        write_json_lines(folder / "failures.jsonl", failures)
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
    users = [User(goals.draw(random), goals, Random(f"{seed} {number}")) for number in range(count)]
    recordings = Recordings(dialogues, Speaker(domain, random, split), input, random)
    transcripts: list[list[dict[str, Any]]] = [[] for _ in users]
    going = dict(enumerate(agent.greet(count)))
    replies = faithful = 0
    while going:
        heard = {}
        for number, (context, reply) in going.items():
            user, true = users[number], is_faithful(reply.text, context, domain)
            replies, faithful = replies + 1, faithful + true
            # The user goes by the text: acts that it does not state, or states falsely, never reach them.
            said = user.respond(reply.acts if true else (), context.entity)
            transcripts[number].append(turn := {"system": reply.text, "state": reply.state.goals})
            if user.outcome is None and reply.ended:
                user.outcome = "the system hung up"
            if user.outcome is None:
                random.seed(f"{seed} {number} {user.turns}")
                heard[number], turn["user"] = recordings.say(said, raised_slots(reply.acts))
                turn["heard"] = heard[number].hypotheses[0].text if heard[number].hypotheses else ""
        answers = agent.step([going[number][0] for number in heard], list(heard.values())) if heard else []
        going = dict(zip(heard, answers, strict=True))
    shares = {f"{source}_sentences": recordings.used[source] / max(1, recordings.used.total()) for source in SOURCES}
    return Simulation(users, transcripts, {"faithful": faithful / replies} | shares)


class SimulatedUsers(Callback):
    """After a system's `test`, adds `sim_success` and `sim_turns` to its results, and saves the failures."""

    def __init__(self, folder: str | Path, count: int = 2000) -> None:
        self.folder, self.count = Path(folder), count

    def on_test_end(self, trainer: Trainer, model: Any) -> None:
        data, results, agent = model.data, model.results[PREDICTED], Agent(model, model.scoring_domain)
        if not isinstance(model, System) or not self.count or not agent.domain.database:
            return
        simulation = simulate(agent, data.corpus.split(data.split), self.count, data.input, data.split)
        simulation.save(self.folder)
        figures = {key: mean for key, (mean, _, _) in simulation.intervals.items()}
        results |= figures
        for logger in trainer.loggers:
            logger.log_metrics({f"{data.prefix}/{key}": mean for key, mean in figures.items()}, trainer.global_step)
