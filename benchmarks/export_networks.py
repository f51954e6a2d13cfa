"""Exports networks that are not in the corpus, as linalg on tensors.

    pip install torch torch-mlir
    python -m benchmarks.export_networks FOLDER [NAME ...]

Weights are the first arguments of `@main`, so that the files stay small.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn, randn
from torch_mlir import fx

from benchmarks.networks import classifiers, sequences, training
from benchmarks.networks.unet import unet


class _Function(nn.Module):
    """Hides a model from torch.export, which would embed the weights of a submodule."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__()
        self.call = lambda arguments: function(*arguments)

    def forward(self, arguments: list[Tensor]) -> object:
        return self.call(arguments)


def _linalg(
    function: Callable[..., object], arguments: Sequence[Tensor], dynamic_batch: bool = False
) -> str:
    """A dynamic batch is the first dimension of the last argument."""
    last = {0: torch.export.Dim("batch")} if dynamic_batch else None
    module = fx.export_and_import(
        _Function(function),
        list(arguments),
        output_type="linalg-on-tensors",
        dynamic_shapes=[[*[None] * (len(arguments) - 1), last]],
    )
    return str(module)


def _inference(model: nn.Module, *inputs: Tensor, dynamic_batch: bool = False) -> str:
    weights = dict(model.eval().requires_grad_(False).named_parameters())

    def forward(*arguments: Tensor) -> object:
        given = dict(zip(weights, arguments, strict=False))
        return torch.func.functional_call(model, given, arguments[len(weights) :])

    return _linalg(forward, [*(w.detach() for w in weights.values()), *inputs], dynamic_batch)


NETWORKS: dict[str, tuple[str, Callable[[], str]]] = {
    "unet": (
        "U-Net of 5 levels at width 8, 64x64, transposed convolutions",
        lambda: _inference(unet(nearest=False), randn(1, 3, 64, 64)),
    ),
    "unet_nearest": (
        "U-Net of 5 levels at width 8, 64x64, nearest upsampling",
        lambda: _inference(unet(nearest=True), randn(1, 3, 64, 64)),
    ),
    "efficientnet_b0": (
        "EfficientNet-B0 at half width, 96x96",
        lambda: _inference(classifiers.efficientnet_b0(), randn(1, 3, 96, 96)),
    ),
    "convnext": (
        "ConvNeXt-T at quarter width, 96x96",
        lambda: _inference(classifiers.convnext_tiny(), randn(1, 3, 96, 96)),
    ),
    "inception": (
        "GoogLeNet at about quarter width, 96x96",
        lambda: _inference(classifiers.inception(), randn(1, 3, 96, 96)),
    ),
    "vit": (
        "ViT, 12 layers, hidden 64, 64 patches and a class token",
        lambda: _inference(sequences.VisionTransformer(64, 8, 64), randn(1, 3, 64, 64)),
    ),
    "whisper_encoder": (
        "Whisper's encoder, 6 layers, hidden 64, 200 frames of 80 mels",
        lambda: _inference(sequences.WhisperEncoder(80, 200, 64), randn(1, 80, 200)),
    ),
    "encoder_batch4": (
        "Transformer encoder, 6 layers, hidden 64, 32 tokens, batch 4",
        lambda: _inference(sequences.encoder(6, 64, 4), randn(4, 32, 64)),
    ),
    "encoder_dynbatch": (
        "Transformer encoder, 6 layers, hidden 64, 32 tokens, dynamic batch",
        lambda: _inference(sequences.encoder(6, 64, 4), randn(4, 32, 64), dynamic_batch=True),
    ),
    "gru": (
        "2-layer GRU unrolled over 16 steps, hidden 64, batch 4; classifies the last step",
        lambda: _inference(sequences.GruClassifier(32, 64), randn(16, 4, 32)),
    ),
    "mlp_training": (
        "Adam step of an MLP 784-256-128-10, batch 32",
        lambda: _linalg(*training.adam_step(training.mlp(), randn(32, 784))),
    ),
    "cnn_training": (
        "Adam step of three convolutions and a linear layer, 32x32, batch 8",
        lambda: _linalg(*training.adam_step(training.cnn(), randn(8, 3, 32, 32))),
    ),
    "resnet50": (
        "ResNet-50 at full size, 224x224",
        lambda: _inference(classifiers.resnet50(), randn(1, 3, 224, 224)),
    ),
    "bert_base": (
        "BERT-base at full size, 128 tokens; returns hidden states and pooled output",
        lambda: _inference(sequences.BertBase(), *(torch.randint(2, (1, 128)) for _ in range(2))),
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=f"default: {', '.join(NETWORKS)}")
    given = parser.parse_args()
    if unknown := [name for name in given.names if name not in NETWORKS]:
        parser.error(f"unknown network {unknown[0]}; choose from {', '.join(NETWORKS)}")
    given.folder.mkdir(parents=True, exist_ok=True)
    for name in given.names or NETWORKS:
        description, export = NETWORKS[name]
        torch.manual_seed(0)
        file = given.folder / f"{name}.mlir"
        file.write_text(f"// {description}\n{export()}")
        print(file, flush=True)


if __name__ == "__main__":
    main()
