"""A tracker and a policy of your own, plugged into a pipeline and scored.

python examples/own_stages.py [SOURCE]
"""

import sys
from collections.abc import Sequence

import pytorch_lightning as pl

import dialogue_pipeline as dp


class SubstringTracker:
    """Believes every value, and takes every slot as requested, that occurs in the best hypothesis."""

    def track(
        self, contexts: Sequence[dp.Context], utterances: Sequence[dp.Utterance], domain: dp.Domain
    ) -> list[dp.Reading]:
        ontology, readings = domain.ontology, []
        for utterance in utterances:
            text = utterance.hypotheses[0].text.lower()
            beliefs = {
                slot: {value: 1.0} for slot, values in ontology.informable.items() for value in values if value in text
            }
            facts = [slot for slot in ontology.requestable if slot not in ontology.informable]
            readings.append(dp.Reading(beliefs, requests={slot: 1.0 for slot in facts if slot in text}))
        return readings


class ThoroughPolicy:
    """Asks for more wishes while over `few` rows match, and leaves the rest to the rule policy."""

    def __init__(self, few: int = 5) -> None:
        self.few = few

    def decide(self, contexts: Sequence[dp.Context], domain: dp.Domain) -> list[dp.Decision]:
        decisions = dp.RulePolicy().decide(contexts, domain)
        for number, context in enumerate(contexts):
            unknown = [slot for slot in domain.ontology.searchable if slot not in context.state.goals]
            if context.state.changed and unknown and len(domain.matches(context.state)) > self.few:
                decisions[number] = dp.Decision((dp.Act("request", unknown[0]),))
        return decisions


if __name__ == "__main__":
    data = dp.PipelineDataModule(sys.argv[1] if len(sys.argv) > 1 else "demo")
    system = dp.PipelineSystem(SubstringTracker(), ThoroughPolicy(), dp.TemplateGenerator()).prepare(data)
    trainer = pl.Trainer(accelerator=dp.default_accelerator(), devices=1, logger=False)
    trainer.test(system, datamodule=data, verbose=False)
    print("joint_goal:", system.results["predicted"]["joint_goal"])
    users = dp.simulate(dp.Agent(system, system.domain), data.corpus.split("test"), count=200)
    print("sim_success: {:.2f} ({:.2f} to {:.2f})".format(*users.intervals["sim_success"]))
