"""Batched beam search. Shapes: B sequences, W the beam's width, V tokens."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from dialogue_pipeline.models.layers.tokenizer import END, START

State = tuple[Tensor, ...]
# From each live hypothesis's last token, state and sequence number, to [hypotheses, V] log probabilities and a state.
Step = Callable[[Tensor, State, Tensor], tuple[Tensor, State]]


class Finished(NamedTuple):
    tokens: list[int]
    log_probability: float


def beam_search(step: Step, state: State, width: int, limit: int) -> list[list[Finished]]:
    """Each sequence's finished hypotheses, likeliest first.

    A sequence leaves the batch once it has `width` of them, and no live one is likelier than them all. Every
    tensor of the state has one row per sequence.
    """
    count, device = len(state[0]), state[0].device
    owners, scores = torch.arange(count, device=device), torch.zeros(count, 1, device=device)
    paths = torch.full((count, 1, 1), START, device=device)
    finished: list[list[Finished]] = [[] for _ in range(count)]
    for length in range(limit + 1):
        beams = scores.shape[1]
        log_probabilities, state = step(paths[..., -1].flatten(), state, owners.repeat_interleave(beams))
        totals = scores[..., None] + log_probabilities.float().unflatten(0, (-1, beams))
        ending = totals[..., END].clone()
        totals[..., : END + 1] = -torch.inf
        scores, chosen = totals.flatten(1).topk(min(width, totals[0].numel()))
        # A hypothesis ends where ending beats the worst continuation that is kept.
        ends = (ending >= scores[:, -1:]) | (length == limit)
        ended = zip(owners[ends.nonzero()[:, 0]].tolist(), paths[ends].tolist(), ending[ends].tolist(), strict=True)
        for owner, path, score in ended:
            finished[owner].append(Finished(path[1:], score))
        best = zip(owners.tolist(), scores[:, 0].tolist(), strict=True)
        going = [len(finished[o]) < width or all(score > f.log_probability for f in finished[o]) for o, score in best]
        alive = torch.tensor(going, device=device)
        if not alive.any():
            break
        rows = (chosen // totals.shape[2] + beams * torch.arange(len(owners), device=device)[:, None])[alive]
        paths = torch.cat([paths.flatten(0, 1)[rows], (chosen % totals.shape[2])[alive, :, None]], 2)
        owners, scores, state = owners[alive], scores[alive], tuple(part[rows.flatten()] for part in state)
    return [sorted(found, key=lambda hypothesis: -hypothesis.log_probability) for found in finished]
