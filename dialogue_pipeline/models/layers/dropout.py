"""Dropout for large activations."""

import torch
from torch import Tensor, nn

_LEVELS = 1 << 16


class Dropout(nn.Dropout):
    """Decides four units with one random number: on a CPU, drawing them is most of the cost."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and 0 < self.p < 1):
            return super().forward(input)
        drawn = torch.empty(input.numel() // 4 + 1, dtype=torch.int64, device=input.device).random_(-(1 << 63), None)
        kept = drawn.view(torch.int16)[: input.numel()].view(input.shape) >= int((self.p - 0.5) * _LEVELS)
        return input * kept.to(input.dtype).div_(1 - self.p)
