"""PyTorch's index_put and cumsum, which torch-mlir leaves as tm_tensor ops.

pip install torch torch-mlir
python examples/totals_torch.py > examples/totals_torch.mlir
pydps check examples/totals_torch.mlir --workspace
"""

import subprocess

import mlir.ir  # noqa: F401 (The JIT needs its LLVM to be loaded before that of torch-mlir.)
import numpy as np
import torch
from torch_mlir import fx

import pydps


class Totals(torch.nn.Module):
    def forward(
        self, counts: torch.Tensor, bins: torch.Tensor, weights: torch.Tensor
    ) -> torch.Tensor:
        return counts.index_put((bins,), weights, accumulate=True).cumsum(0)


inputs = torch.ones(6), torch.tensor([4, 1, 4]), torch.tensor([10.0, 20.0, 30.0])
module = fx.export_and_import(Totals(), *inputs, output_type="linalg-on-tensors")

command = ["torch-mlir-opt", "--tm-tensor-bufferize", "--tm-tensor-to-loops"]
lowered = subprocess.check_output(command, input=str(module), text=True)
print(lowered.strip())

totals = pydps.jit(pydps.optimize(lowered, workspace=True, require="no-alloc"))
np.testing.assert_array_equal(totals(*(each.numpy() for each in inputs)), Totals()(*inputs))
