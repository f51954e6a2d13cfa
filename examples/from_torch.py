"""From a torch.nn.Module to a call that allocates nothing.

pip install torch torch-mlir
python examples/from_torch.py
"""

import mlir.ir  # noqa: F401 (The JIT needs its LLVM to be loaded before that of torch-mlir.)
import numpy as np
import torch
from torch_mlir import fx

import pydps

torch.manual_seed(0)
model = torch.nn.Sequential(
    torch.nn.Conv2d(1, 8, kernel_size=3, padding=1),
    torch.nn.ReLU(),
    torch.nn.MaxPool2d(2),
    torch.nn.Flatten(),
    torch.nn.Linear(8 * 14 * 14, 32),
    torch.nn.ReLU(),
    torch.nn.Linear(32, 10),
).eval()
images = torch.randn(4, 1, 28, 28)

# The module belongs to torch-mlir's own MLIR bindings; pydps takes it as it is.
module = fx.export_and_import(model, images, output_type="linalg-on-tensors")
# With `require`, an allocation that is left is an error.
optimized = pydps.optimize(module, workspace=True, fold_views=True, require="no-alloc")
print(next(line.strip() for line in optimized.ir.splitlines() if "func.func" in line))

# The function keeps one workspace for all its calls, and writes the result to `out`.
forward = pydps.jit(optimized)
scores = np.empty((4, 10), np.float32)
forward(images.numpy(), out=scores)

with torch.no_grad():
    expected = model(images).numpy()
np.testing.assert_allclose(scores, expected, rtol=1e-4, atol=1e-5)
print(f"largest difference from PyTorch: {np.abs(scores - expected).max():.1e}")
