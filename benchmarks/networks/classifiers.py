"""Convolutional image classifiers."""

from __future__ import annotations

import torch
from torch import Tensor, nn


def _conv(
    inputs: int,
    outputs: int,
    kernel: int = 1,
    stride: int = 1,
    groups: int = 1,
    activation: type[nn.Module] = nn.ReLU,
) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    norm = nn.BatchNorm2d(outputs)
    # The statistics are exported as constants, and zeros and ones would fold away.
    norm.running_mean.normal_(std=0.1)
    norm.running_var.uniform_(0.5, 1.5)
    return nn.Sequential(conv, norm, activation())


def _pooled() -> nn.Module:
    return nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten())


class _Residual(nn.Module):
    def __init__(self, *body: nn.Module, shortcut: nn.Module | None = None) -> None:
        super().__init__()
        self.body = nn.Sequential(*body)
        self.shortcut = shortcut or nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return self.body(x) + self.shortcut(x)


def resnet50() -> nn.Module:
    layers, channels = [_conv(3, 64, 7, 2), nn.MaxPool2d(3, 2, 1)], 64
    for inner, depth, first_stride in ((64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)):
        for stride in (first_stride, *[1] * (depth - 1)):
            outer = 4 * inner
            body = _conv(channels, inner), _conv(inner, inner, 3, stride)
            last = _conv(inner, outer, activation=nn.Identity)
            shortcut = None
            if channels != outer:
                shortcut = _conv(channels, outer, 1, stride, activation=nn.Identity)
            layers += [_Residual(*body, last, shortcut=shortcut), nn.ReLU()]
            channels = outer
    return nn.Sequential(*layers, _pooled(), nn.Linear(channels, 1000))


class _SqueezeAndExcite(nn.Module):
    def __init__(self, channels: int, squeezed: int) -> None:
        super().__init__()
        self.gate = nn.Sequential(
            nn.AdaptiveAvgPool2d(1),
            nn.Conv2d(channels, squeezed, 1),
            nn.SiLU(),
            nn.Conv2d(squeezed, channels, 1),
            nn.Sigmoid(),
        )

    def forward(self, x: Tensor) -> Tensor:
        return x * self.gate(x)


def _inverted_residual(
    inputs: int, outputs: int, expansion: int, kernel: int, stride: int
) -> nn.Module:
    wide = inputs * expansion
    body = [
        *([_conv(inputs, wide, activation=nn.SiLU)] if expansion > 1 else []),
        _conv(wide, wide, kernel, stride, groups=wide, activation=nn.SiLU),
        _SqueezeAndExcite(wide, inputs // 4),
        _conv(wide, outputs, activation=nn.Identity),
    ]
    return _Residual(*body) if stride == 1 and inputs == outputs else nn.Sequential(*body)


def efficientnet_b0() -> nn.Module:
    """At half width."""
    stages = (  # Expansion, kernel, first stride, channels, depth.
        (1, 3, 1, 8, 1),
        (6, 3, 2, 12, 2),
        (6, 5, 2, 20, 2),
        (6, 3, 2, 40, 3),
        (6, 5, 1, 56, 3),
        (6, 5, 2, 96, 4),
        (6, 3, 1, 160, 1),
    )
    layers, channels = [_conv(3, 16, 3, 2, activation=nn.SiLU)], 16
    for expansion, kernel, first_stride, outputs, depth in stages:
        for stride in (first_stride, *[1] * (depth - 1)):
            layers.append(_inverted_residual(channels, outputs, expansion, kernel, stride))
            channels = outputs
    head = _conv(channels, 640, activation=nn.SiLU), _pooled(), nn.Linear(640, 10)
    return nn.Sequential(*layers, *head)


class _ChannelsLast(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)


class _LayerScale(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        return x * self.scale


def _convnext_block(width: int) -> nn.Module:
    mlp = nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
    return _Residual(
        nn.Conv2d(width, width, 7, padding=3, groups=width),
        _ChannelsLast(nn.LayerNorm(width), *mlp, _LayerScale(width)),
    )


def convnext_tiny() -> nn.Module:
    """At quarter width."""
    layers = [nn.Conv2d(3, 24, 4, 4), _ChannelsLast(nn.LayerNorm(24))]
    for width, depth in ((24, 3), (48, 3), (96, 9)):
        layers += [_convnext_block(width) for _ in range(depth)]
        layers += [_ChannelsLast(nn.LayerNorm(width)), nn.Conv2d(width, 2 * width, 2, 2)]
    layers += [_convnext_block(192) for _ in range(3)]
    return nn.Sequential(*layers, _pooled(), nn.LayerNorm(192), nn.Linear(192, 10))


class _Inception(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        eighth = outputs // 8
        branches = (
            _conv(inputs, 2 * eighth),
            nn.Sequential(_conv(inputs, 3 * eighth), _conv(3 * eighth, 4 * eighth, 3)),
            nn.Sequential(_conv(inputs, eighth // 2), _conv(eighth // 2, eighth, 5)),
            nn.Sequential(nn.MaxPool2d(3, 1, 1), _conv(inputs, eighth)),
        )
        self.branches = nn.ModuleList(branches)

    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([branch(x) for branch in self.branches], dim=1)


def inception() -> nn.Module:
    """GoogLeNet's nine blocks, at about quarter width."""
    layers = [_conv(3, 16, 7, 2), nn.MaxPool2d(3, 2, 1), _conv(16, 16), _conv(16, 48, 3)]
    channels = 48
    for stage in ((64, 120), (128, 128, 128, 136, 208), (208, 256)):
        layers.append(nn.MaxPool2d(3, 2, 1))
        for outputs in stage:
            layers.append(_Inception(channels, outputs))
            channels = outputs
    return nn.Sequential(*layers, _pooled(), nn.Linear(channels, 10))
