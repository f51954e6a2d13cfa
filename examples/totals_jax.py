"""A scatter and a cumsum in JAX, whose StableHLO is lowered by IREE.

pip install jax iree-base-compiler
python examples/totals_jax.py > examples/totals_jax.mlir
pydps check examples/totals_jax.mlir --workspace
"""

import subprocess

import jax
import numpy as np

import pydps

TO_LINALG = "--iree-stablehlo-input-transformation-pipeline"
# Linalg has no scatter or scan, so the first step leaves those as iree_linalg_ext ops.
TO_LOOPS = (
    "--pass-pipeline=builtin.module(one-shot-bufferize{dialect-filter=iree_linalg_ext},"
    "func.func(iree-linalg-ext-to-loops))"
)


@jax.jit
def totals(counts: jax.Array, bins: jax.Array, weights: jax.Array) -> jax.Array:
    return counts.at[bins].add(weights).cumsum()


inputs = np.ones(6, np.float32), np.array([4, 1, 4], np.int32), np.array([10, 20, 30], np.float32)
lowered = totals.lower(*inputs).as_text()
for flag in (TO_LINALG, TO_LOOPS):
    lowered = subprocess.check_output(["iree-opt", flag], input=lowered, text=True)
print(lowered.strip())

compiled = pydps.jit(pydps.optimize(lowered, workspace=True, require="no-alloc"))
np.testing.assert_array_equal(compiled(*inputs), totals(*inputs))
