"""Programs that several of these tests compile."""

import numpy as np


def constant(shape, element="f32", seed=0):
    random = np.random.default_rng(seed)
    values = (
        random.integers(-99, 99, shape) if element[0] == "i" else random.normal(size=shape).round(3)
    )
    return f"dense<{values.tolist()}> : tensor<{'x'.join(map(str, shape))}x{element}>"


def layers(batch="4"):
    """Two dense layers, the first with weights that are arguments, and both activations."""
    size = "%rows" if batch == "?" else ""
    return f"""
!hidden = tensor<{batch}x21xf32>
!out = tensor<{batch}x10xf32>
#maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
         affine_map<(m, n, k) -> (m, n)>]
func.func @main(%x: tensor<{batch}x37xf32>, %w: tensor<21x37xf32>) -> (!out, !out) {{
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<{batch}x37xf32>
  %zero = arith.constant 0.0 : f32
  %v = arith.constant {constant((10, 21))}
  %e1 = tensor.empty({size}) : !hidden
  %z1 = linalg.fill ins(%zero : f32) outs(%e1 : !hidden) -> !hidden
  %h = linalg.matmul indexing_maps = #maps
      ins(%x, %w : tensor<{batch}x37xf32>, tensor<21x37xf32>) outs(%z1 : !hidden) -> !hidden
  %e2 = tensor.empty({size}) : !out
  %z2 = linalg.fill ins(%zero : f32) outs(%e2 : !out) -> !out
  %y = linalg.matmul indexing_maps = #maps
      ins(%h, %v : !hidden, tensor<10x21xf32>) outs(%z2 : !out) -> !out
  %square = arith.mulf %y, %y : !out
  return %y, %square : !out, !out
}}
"""


SCALARS = """
func.func @main(%x: tensor<?xi16>, %n: index, %gain: i8, %flip: i1, %half: f16)
    -> (i8, tensor<?xi16>, f16, i1) {
  %c0 = arith.constant 0 : index
  %first = tensor.extract %x[%c0] : tensor<?xi16>
  %wide = arith.extsi %gain : i8 to i16
  %product = arith.muli %first, %wide : i16
  %value = arith.select %flip, %product, %first : i16
  %repeated = tensor.splat %value[%n] : tensor<?xi16>
  %low = arith.trunci %product : i16 to i8
  %negated = arith.negf %half : f16
  %is_less = arith.cmpi slt, %product, %first : i16
  return %low, %repeated, %negated, %is_less : i8, tensor<?xi16>, f16, i1
}
"""
STEP = """
func.func @main(%state: tensor<8xf32>, %x: tensor<8xf32>) -> (tensor<8xf32>, f32) {
  %c3 = arith.constant 3 : index
  %next = arith.addf %state, %x : tensor<8xf32>
  %probe = tensor.extract %next[%c3] : tensor<8xf32>
  return %next, %probe : tensor<8xf32>, f32
}
"""
