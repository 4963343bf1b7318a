import itertools

import pytest
import torch
from torch import nn

from dialogue_pipeline.models.layers.beam import beam_search
from dialogue_pipeline.models.layers.convolution import Convolutions, initialise_uniform
from dialogue_pipeline.models.layers.dropout import Dropout
from dialogue_pipeline.models.layers.lstm_bank import LSTMBank, pack, project, run_lstms
from dialogue_pipeline.models.layers.tokenizer import END, START
from tests.plain import as_lstm

SENTENCES = [[4, 5, 6], [7], [5, 5, 4, 6, 7], [6, 4, 4]]


def test_the_bank_equals_torchs_lstm_forwards_and_backwards():
    torch.manual_seed(0)
    bank, embedding = LSTMBank(2, 3, 4).double(), nn.Embedding(8, 3).double()
    packed = pack(SENTENCES, torch.device("cpu"))
    states = run_lstms(bank.weights, project(bank.weights, embedding(packed.distinct)), packed)[1]
    ours = torch.cat([states[row[real]] for row, real in zip(packed.positions, packed.real, strict=True)])
    lstm = as_lstm(bank, 1)
    theirs = torch.cat([lstm(embedding(torch.tensor(sentence)))[0] for sentence in SENTENCES])
    torch.testing.assert_close(ours, theirs)
    weights = torch.randn_like(ours)
    by_token, recurrent = torch.autograd.grad((ours * weights).sum(), [embedding.weight, bank.recurrent])
    expected = torch.autograd.grad((theirs * weights).sum(), [embedding.weight, lstm.weight_hh_l0])
    torch.testing.assert_close(by_token, expected[0])
    torch.testing.assert_close(recurrent[1, 0].T.unflatten(0, (4, -1))[[0, 1, 3, 2]].flatten(0, 1), expected[1])


@pytest.mark.parametrize("share", [0, 0.2, 0.7])
def test_dropout_drops_its_share_and_keeps_the_mean(share):
    torch.manual_seed(0)
    ones = torch.ones(40_001, 3)
    dropped = Dropout(share)(ones)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([share] * 3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.02)
    assert Dropout(share).eval()(ones).equal(ones)


def test_convolutions_keep_sentences_apart():
    layers = Convolutions(2, 8, 5, 0.0)
    initialise_uniform(layers, 0.5)
    torch.testing.assert_close(layers(SENTENCES)[0], torch.cat([layers([sentence])[0] for sentence in SENTENCES], 1))


def test_a_wide_beam_finds_what_enumeration_finds():
    torch.manual_seed(0)
    tables = torch.randn(3, 4, 7, 7).log_softmax(-1)  # by sequence, step and last token

    def step(tokens, state, owners):
        return tables[owners, state[0], tokens], (state[0] + 1,)

    def score(table, tokens):
        return sum(table[n, a, b].item() for n, (a, b) in enumerate(itertools.pairwise([START, *tokens, END])))

    sentences = [list(tokens) for length in range(4) for tokens in itertools.product([4, 5, 6], repeat=length)]
    for table, (best, *_) in zip(tables, beam_search(step, (torch.zeros(3, dtype=torch.long),), 50, 3), strict=True):
        assert best.tokens == max(sentences, key=lambda tokens: score(table, tokens))
        assert best.log_probability == pytest.approx(score(table, best.tokens), abs=1e-5)


def test_unlikely_short_sentences_do_not_crowd_out_a_likely_long_one():
    def step(tokens, state, owners):
        logits = torch.zeros(len(tokens), 6)
        logits[:, END] = 1
        logits[range(len(tokens)), torch.where(state[0] < 8, 4, END)] = 9
        return logits.log_softmax(1), (state[0] + 1,)

    assert beam_search(step, (torch.zeros(1),), 2, 20)[0][0].tokens == [4] * 8
