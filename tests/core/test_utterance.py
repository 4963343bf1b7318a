import pytest

import dialogue_pipeline as dp


def test_an_n_best_list_is_sorted_and_scaled():
    assert dp.Utterance.of([("b", 1), ("a", 3)]).hypotheses == (dp.Hypothesis("a", 0.75), dp.Hypothesis("b", 0.25))


@pytest.mark.parametrize("message", [None, 7, ["text"], [("text", -1.2)], [("text", float("nan"))]])
def test_a_malformed_message_is_refused(message):
    with pytest.raises(dp.InputError, match="n-best"):
        dp.Utterance.of(message)
