import subprocess
import sys

import pytest

import dialogue_pipeline as dp
from tests.conftest import ROOT

INNS = ROOT / "tests/stored/inns.csv"
WITHOUT_TORCH = """
import sys
import dialogue_pipeline as dp

agent = dp.Agent(dp.Pipeline(dp.KeywordTracker(), dp.RulePolicy(), dp.TemplateGenerator()), dp.load_domain(sys.argv[1]))
chat = agent.start()
for message in "in the west", "phone?", "thanks, bye":
    chat = agent.start(chat.context)
    print(chat.say(message).text)
print([name for name in ("torch", "pytorch_lightning") if name in sys.modules])
"""


def agent(policy=None, generator=None):
    stages = dp.KeywordTracker(), policy or dp.RulePolicy(), generator or dp.TemplateGenerator()
    return dp.Agent(dp.Pipeline(*stages), dp.load_domain(INNS))


def test_a_whole_conversation_needs_no_torch():
    done = subprocess.run([sys.executable, "-c", WITHOUT_TORCH, INNS], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [
        "Birch is in the west.",
        "The phone number of Birch is 01632 960004.",
        "Goodbye!",
        "[]",
    ]


@pytest.mark.parametrize("said", ["avoid the south", "not the south", "anywhere outside the south", "never the south"])
def test_every_negation_rules_a_value_out(said):
    assert agent().start().say(said).state.wishes == {"area": dp.Wish(none_of=("south",))}


class Listing:
    """Counts the matches, and offers each with its price or, mistakenly, with that of the first."""

    def __init__(self, mistaken=False):
        self.mistaken = mistaken

    def decide(self, contexts, domain):
        keys = list(domain.matches(contexts[0].state))
        acts = [dp.Act("count", value=str(len(keys)))]
        for key in keys:
            price = domain.database.get(keys[0] if self.mistaken else key)["price"]
            acts += [
                dp.Act("offer", "name", domain.database.get(key)["name"], key),
                dp.Act("inform", "price", price, key),
            ]
        return [dp.Decision(tuple(acts))]


class Swapping:
    def generate(self, contexts, domain):
        return ["2 places: Ivydene has a price of £70 and Dunlin has a price of £80."]


def test_a_reply_can_count_and_name_several_rows():
    true = "I found 2 matches. Ivydene has a price of £80. Dunlin has a price of £70."
    reply = agent(Listing()).start().say("south")
    assert (reply.text, reply.rescued, reply.entity["phone"]) == (true, None, "01632 960002")
    assert agent(Listing(mistaken=True)).start().say("south").rescued == "acts"
    assert agent(Listing(), Swapping()).start().say("south").text == true


def test_a_decision_may_name_its_row_once_for_all_its_acts():
    class Own:
        def decide(self, contexts, domain):
            return [dp.Decision((dp.Act("offer", "name", "Birch"), dp.Act("inform", "area", "west")), "birch")]

    reply = agent(Own()).start().say("west")
    assert reply.rescued is None and [act.row for act in reply.acts] == ["birch", "birch"]
