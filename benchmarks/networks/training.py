"""One step of training: the loss, its gradients, and Adam's updates."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.fx.experimental.proxy_tensor import make_fx


def mlp() -> nn.Module:
    hidden = nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU()
    return nn.Sequential(*hidden, nn.Linear(128, 10))


def cnn() -> nn.Module:
    layers = []
    for inputs, outputs, stride in ((3, 8, 1), (8, 16, 2), (16, 32, 2)):
        layers += [nn.Conv2d(inputs, outputs, 3, stride, 1), nn.ReLU()]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(32 * 8 * 8, 10))


def _adam(
    weight: Tensor, gradient: Tensor, mean: Tensor, square: Tensor, rate: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient * gradient
    return weight - rate * mean / (square.sqrt() + 1e-8), mean, square


def adam_step(
    model: nn.Module, batch: Tensor
) -> tuple[Callable[..., tuple[Tensor, ...]], list[Tensor]]:
    """The step and its arguments: weights, both moments, step size, batch and one-hot labels.

    It returns the new weights and moments in the same order, and then the loss.
    """
    names, weights = zip(*model.named_parameters(), strict=True)
    count = len(names)

    def loss_of(weights: tuple[Tensor, ...], batch: Tensor, labels: Tensor) -> Tensor:
        scores = torch.func.functional_call(model, dict(zip(names, weights, strict=True)), batch)
        return -(scores.log_softmax(1) * labels).sum(1).mean()

    def step(*arguments: Tensor) -> tuple[Tensor, ...]:
        weights, means, squares = (arguments[n * count : (n + 1) * count] for n in range(3))
        rate, batch, labels = arguments[3 * count :]
        gradients, loss = torch.func.grad_and_value(loss_of)(weights, batch, labels)
        states = zip(weights, gradients, means, squares, strict=True)
        updated = zip(*(_adam(*state, rate) for state in states), strict=True)
        return *(tensor for kind in updated for tensor in kind), loss

    state = [torch.rand_like(weight) for _ in range(3) for weight in weights]
    arguments = [*state, torch.tensor(1e-3), batch, torch.rand_like(model(batch))]
    # Tracing spells out the backward pass, which torch.export cannot look into.
    return make_fx(step)(*arguments), arguments
