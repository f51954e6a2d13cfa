"""U-Net, whose skip connections keep early activations live."""

from __future__ import annotations

import torch
from torch import Tensor, nn


def _two_convs(inputs: int, outputs: int) -> nn.Module:
    first, second = (nn.Conv2d(each, outputs, 3, padding=1) for each in (inputs, outputs))
    return nn.Sequential(first, nn.ReLU(), second, nn.ReLU())


def _upsampling(width: int, nearest: bool) -> nn.Module:
    if nearest:
        return nn.Sequential(nn.Upsample(scale_factor=2), nn.Conv2d(2 * width, width, 1))
    return nn.ConvTranspose2d(2 * width, width, 2, stride=2)


class _Level(nn.Module):
    """One resolution, around all the coarser ones."""

    def __init__(self, inputs: int, width: int, depth: int, nearest: bool) -> None:
        super().__init__()
        self.encode = _two_convs(inputs, width)
        if depth > 1:
            inner = _Level(width, 2 * width, depth - 1, nearest)
        else:
            inner = _two_convs(width, 2 * width)
        self.coarser = nn.Sequential(nn.MaxPool2d(2), inner, _upsampling(width, nearest))
        self.decode = _two_convs(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        skip = self.encode(x)
        return self.decode(torch.cat([skip, self.coarser(skip)], dim=1))


def unet(*, nearest: bool) -> nn.Module:
    return nn.Sequential(_Level(3, 8, depth=4, nearest=nearest), nn.Conv2d(8, 2, 1))
