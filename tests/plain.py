"""GLAD's equations as Pang (2019) prints them: one turn, one slot and one value at a time."""

import torch
from torch import nn


def as_lstm(bank, number):
    """torch's own LSTM with the weights of one of the bank's."""
    lstm = nn.LSTM(bank.input.shape[2], bank.recurrent.shape[2], bidirectional=True).to(bank.input.dtype)
    for direction, suffix in enumerate(["_l0", "_l0_reverse"]):
        for name, weight in zip(["weight_ih", "weight_hh", "bias_ih"], bank.weights, strict=True):
            gates = weight[number, direction].T.unflatten(0, (4, -1))[[0, 1, 3, 2]].flatten(0, 1)
            getattr(lstm, name + suffix).data.copy_(gates.squeeze(1))
        getattr(lstm, "bias_hh" + suffix).data.zero_()
    return lstm


def encode(tracker, encoder, text, slot):
    x = tracker.embedding(torch.tensor(tracker.tokens(text)))
    beta = encoder.mixture[slot].sigmoid().item()
    h = beta * as_lstm(encoder.lstms, 1 + slot)(x)[0] + (1 - beta) * as_lstm(encoder.lstms, 0)(x)[0]  # 3.1 to 3.3
    shared, local = ((h @ encoder.attention[number]).softmax(0) @ h for number in (0, 1 + slot))  # 3.4 to 3.6
    return h, beta * local + (1 - beta) * shared  # 3.7


def logit(tracker, utterance, acts, slot, value):
    h, c_utterance = encode(tracker, tracker.utterance_encoder, utterance, slot)
    c_acts = torch.stack([encode(tracker, tracker.act_encoder, act, slot)[1] for act in acts])
    c_value = encode(tracker, tracker.value_encoder, value, slot)[1]
    y_utterance = tracker.utterance_scorer((h @ c_value).softmax(0) @ h)  # 3.8 to 3.11
    y_acts = (c_acts @ c_utterance).softmax(0) @ c_acts @ c_value  # 3.12 to 3.15
    return (y_acts + tracker.utterance_weight * y_utterance).item()  # 3.16
