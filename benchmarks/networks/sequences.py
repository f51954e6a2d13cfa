"""Transformer encoders and a recurrent network."""

from __future__ import annotations

import torch
from torch import Tensor, nn


class _Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = (
            project(x).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        scores = query @ key.transpose(2, 3) * query.shape[3] ** -0.5
        return self.out((scores.softmax(3) @ value).transpose(1, 2).flatten(2))


class _Layer(nn.Module):
    def __init__(self, width: int, heads: int, norm_first: bool) -> None:
        super().__init__()
        mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))
        self.parts = nn.ModuleList([_Attention(width, heads), mlp])
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in self.parts)
        self.norm_first = norm_first

    def forward(self, x: Tensor) -> Tensor:
        for part, norm in zip(self.parts, self.norms, strict=True):
            x = x + part(norm(x)) if self.norm_first else norm(x + part(x))
        return x


def encoder(depth: int, width: int, heads: int, norm_first: bool = True) -> nn.Module:
    layers = [_Layer(width, heads, norm_first) for _ in range(depth)]
    return nn.Sequential(*layers, *([nn.LayerNorm(width)] if norm_first else []))


class VisionTransformer(nn.Module):
    def __init__(self, side: int, patch: int, width: int) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, width, patch, patch)
        self.class_token = nn.Parameter(torch.randn(1, 1, width))
        self.positions = nn.Parameter(torch.randn(1, (side // patch) ** 2 + 1, width))
        self.encoder = encoder(12, width, heads=4)
        self.head = nn.Linear(width, 10)

    def forward(self, image: Tensor) -> Tensor:
        patches = self.patches(image).flatten(2).transpose(1, 2)
        tokens = torch.cat([self.class_token, patches], dim=1) + self.positions
        return self.head(self.encoder(tokens)[:, 0])


class WhisperEncoder(nn.Module):
    def __init__(self, mels: int, frames: int, width: int) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv1d(mels, width, 3, padding=1),
            nn.GELU(),
            nn.Conv1d(width, width, 3, stride=2, padding=1),
            nn.GELU(),
        )
        self.positions = nn.Parameter(torch.randn(frames // 2, width))
        self.encoder = encoder(6, width, heads=4)

    def forward(self, spectrogram: Tensor) -> Tensor:
        return self.encoder(self.stem(spectrogram).transpose(1, 2) + self.positions)


class BertBase(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.segments = nn.Embedding(30522, 768), nn.Embedding(2, 768)
        self.positions = nn.Parameter(torch.randn(512, 768))
        self.norm = nn.LayerNorm(768)
        self.encoder = encoder(12, 768, heads=12, norm_first=False)
        self.pool = nn.Linear(768, 768)

    def forward(self, words: Tensor, segments: Tensor) -> tuple[Tensor, Tensor]:
        embedded = self.words(words) + self.segments(segments) + self.positions[: words.shape[1]]
        hidden = self.encoder(self.norm(embedded))
        return hidden, self.pool(hidden[:, 0]).tanh()


class GruClassifier(nn.Module):
    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.gru = nn.GRU(features, width, num_layers=2)
        self.head = nn.Linear(width, 10)

    def forward(self, steps: Tensor) -> Tensor:
        outputs, _ = self.gru(steps)
        return self.head(outputs[-1])
