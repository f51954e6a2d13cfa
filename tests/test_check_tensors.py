"""What the checker takes a program on tensors to mean. The values are worked out by hand."""

import numpy as np
import pytest

import pydps
from pydps._check import heap

M = "memref<4xf32>"
T = "tensor<4xf32>"
SQUARE = "tensor<2x2xf32>"
ROW = """%c0 = arith.constant 0 : index
  %row = vector.broadcast %x : f32 to vector<2xf32>
  %first = vector.constant_mask [1] : vector<2xi1>
"""


def generic(inputs, maps, iterators):
    return f"""%r = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}
      {inputs} outs(%a : {SQUARE}) {{
    ^bb0({"%in: f32, " if inputs else ""}%old: f32):
      linalg.yield %x : f32
    }} -> {SQUARE}"""


PARTIAL_WRITES = {
    "row": (
        f"{ROW} %r = vector.transfer_write %row, %a[%c0, %c0] : vector<2xf32>, {SQUARE}",
        [[0, 0], [3, 4]],
    ),
    "mask operand": (
        f"{ROW} %r = vector.transfer_write %row, %a[%c0, %c0], %first : vector<2xf32>, {SQUARE}",
        [[0, 2], [3, 4]],
    ),
    "mask region": (
        f"""{ROW} %r = vector.mask %first {{
          vector.transfer_write %row, %a[%c0, %c0] : vector<2xf32>, {SQUARE}
        }} : vector<2xi1> -> {SQUARE}""",
        [[0, 2], [3, 4]],
    ),
    "diagonal": (generic("", "affine_map<(i) -> (i, i)>", '"parallel"'), [[0, 2], [3, 0]]),
    "empty reduction": (
        "%none = tensor.empty() : tensor<0xf32>\n"
        + generic(
            "ins(%none : tensor<0xf32>)",
            "affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j)>",
            '"parallel", "parallel", "reduction"',
        ),
        [[1, 2], [3, 4]],
    ),
}


@pytest.mark.parametrize("name", PARTIAL_WRITES)
def test_elements_that_an_op_does_not_write_pass_through(name):
    write, expected = PARTIAL_WRITES[name]
    function = pydps.jit(f"""func.func @main(%a: {SQUARE}, %x: f32) -> {SQUARE} {{
      {write}
      return %r : {SQUARE} }}""")
    assert function(np.array([[1, 2], [3, 4]], np.float32), 0).tolist() == expected


@pytest.mark.parametrize("free", ["", f"memref.dealloc %m : {M}"], ids=["alive", "freed"])
def test_a_wrapped_tensor_is_its_buffer(free):
    function = pydps.jit(f"""func.func @main(%x: f32) -> {T} {{
      %m = memref.alloc() : {M}
      %t = bufferization.to_tensor %m : {M} to {T}
      linalg.fill ins(%x : f32) outs(%m : {M})
      {free}
      return %t : {T} }}""")
    assert function(5).tolist() == [5, 5, 5, 5]


def test_a_lent_buffer_is_updated_in_place():
    function = pydps.jit(f"""func.func @main(%m: {M}, %part: tensor<2xf32>) -> f32 {{
      %c1 = arith.constant 1 : index
      %t = bufferization.to_tensor %m restrict writable : {M} to {T}
      %old = tensor.extract %t[%c1] : {T}
      %window = tensor.extract_slice %t[1] [2] [1] : {T} to tensor<2xf32>
      %new = bufferization.materialize_in_destination %part in %window
        : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
      return %old : f32 }}""")
    buffer = np.array([1, 2, 3, 4], np.float32)
    assert function(buffer, np.array([8, 9], np.float32)) == 2
    assert buffer.tolist() == [1, 8, 9, 4]


def test_a_global_tensor_keeps_what_was_stored():
    function = pydps.jit(f"""ml_program.global private mutable @last(dense<7.0> : {T}) : {T}
    func.func @main(%x: {T}) -> {T} {{
      %old = ml_program.global_load @last : {T}
      ml_program.global_store @last = %x : {T}
      return %old : {T} }}""")
    assert [function(np.full(4, n, np.float32))[0] for n in (1, 2, 3)] == [7, 1, 2]


def test_tosa_has_the_meaning_of_its_lowering():
    program = f"func.func @main(%a: {T}) -> {T} {{ %r = OP\nreturn %r : {T} }}"
    before = program.replace("OP", f"tosa.add %a, %a : ({T}, {T}) -> {T}")
    assert pydps.check(before, program.replace("OP", f"arith.addf %a, %a : {T}"))


def test_a_quantized_rescale_rounds_to_the_nearest():
    constants = [("half", 1 << 30, "i32"), ("shift", 31, "i8"), ("z32", 0, "i32"), ("z8", 0, "i8")]
    lines = "\n".join(
        f'%{name} = "tosa.const"() <{{values = dense<{value}> : tensor<1x{type_}>}}>'
        f" : () -> tensor<1x{type_}>"
        for name, value, type_ in constants
    )
    function = pydps.jit(f"""func.func @main(%a: tensor<4xi32>) -> tensor<4xi8> {{ {lines}
      %r = tosa.rescale %a, %half, %shift, %z32, %z8 {{
        scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false,
        input_unsigned = false, output_unsigned = false
      }} : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
      return %r : tensor<4xi8> }}""")
    assert function(np.array([4, 5, -6, 1000], np.int32)).tolist() == [2, 3, -3, 127]


def test_a_long_loop_lets_go_of_the_tensors_of_earlier_rounds(monkeypatch):
    monkeypatch.setattr(heap, "_SWEPT_FROM_BYTES", 1 << 18)
    monkeypatch.setattr(heap, "_MOST_TEMPORARY_BYTES", 1 << 20)
    long = "tensor<2000xf32>"
    head = f"func.func @main(%a: {long}, %x: f32) -> {long}"
    loop = f"""{head} {{
      %r = affine.for %i = 0 to 2000 iter_args(%t = %a) -> {long} {{
        %next = tensor.insert %x into %t[%i] : {long}
        affine.yield %next : {long}
      }}
      return %r : {long} }}"""
    splat = f"{head} {{ %r = tensor.splat %x : {long}\nreturn %r : {long} }}"
    assert pydps.check(loop, splat)
