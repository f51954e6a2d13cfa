"""What the checker takes pack, unpack, gather, scatter and TOSA's variables to mean."""

import numpy as np
import pytest

import pydps


def tensor(*shape, element="f32"):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def numbered(*shape):
    return np.arange(1, 1 + np.prod(shape), dtype=np.float32).reshape(shape)


def function(parameters, result, body):
    return f"func.func @main({parameters}) -> {result} {{\n{body}\nreturn %r : {result} }}"


def packing(op, source, target, attributes, others=""):
    body = f"%r = linalg.{op} %a {attributes} into %d : {source} -> {target}"
    return function(f"%a: {source}, %d: {target}{others}", target, body)


def tiled(array, rows, columns, padding=0):
    """The axes are the outer row, the inner row, the outer column and the inner column."""
    margins = (0, -array.shape[0] % rows), (0, -array.shape[1] % columns)
    padded = np.pad(array, margins, constant_values=padding)
    return padded.reshape(-1, rows, padded.shape[1] // columns, columns)


LAYOUTS = {
    "inner_dims_pos = [0, 1] inner_tiles = [2, 3]": (0, 2, 1, 3),
    "inner_dims_pos = [1, 0] inner_tiles = [3, 2]": (0, 2, 3, 1),
    "outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 3]": (2, 0, 1, 3),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [(8, 6), (7, 4)])
def test_pack_and_unpack(layout, shape):
    plain = numbered(*shape)
    packed = tiled(plain, 2, 3, -1).transpose(LAYOUTS[layout]).copy()
    types = tensor(*shape), tensor(*packed.shape)
    pack = pydps.jit(packing("pack", *types, f"padding_value(%x : f32) {layout}", ", %x: f32"))
    assert np.array_equal(pack(plain, np.zeros_like(packed), -1), packed)
    unpack = pydps.jit(packing("unpack", *types[::-1], layout))
    assert np.array_equal(unpack(packed, np.zeros_like(plain)), plain)


def test_an_outer_permutation_that_is_not_its_own_inverse():
    plain = numbered(2, 3, 8)
    packed = plain.reshape(2, 3, 4, 2).transpose(2, 0, 1, 3).copy()
    layout = "outer_dims_perm = [2, 0, 1] inner_dims_pos = [2] inner_tiles = [2]"
    types = tensor(*plain.shape), tensor(*packed.shape)
    assert np.array_equal(pydps.jit(packing("pack", *types, layout))(plain, 0 * packed), packed)
    unpack = pydps.jit(packing("unpack", *types[::-1], layout))
    assert np.array_equal(unpack(packed, 0 * plain), plain)


def test_dynamic_sizes_and_tiles():
    plain = numbered(5, 7)
    packed = tiled(plain, 2, 3, -1).transpose(0, 2, 1, 3).copy()
    layout, types = "inner_dims_pos = [0, 1] inner_tiles = [2, %n]", ("?x?", "?x?x2x?")
    types = tuple(map(tensor, types))
    pack = packing("pack", *types, f"padding_value(%x : f32) {layout}", ", %x: f32, %n: index")
    assert np.array_equal(pydps.jit(pack)(plain, 0 * packed, -1, 3), packed)
    unpack = packing("unpack", *types[::-1], layout, ", %n: index")
    assert np.array_equal(pydps.jit(unpack)(packed, 0 * plain, 3), plain)


def test_a_tile_that_does_not_divide_needs_padding():
    pack = packing("pack", tensor("?"), tensor(2, 4), "inner_dims_pos = [0] inner_tiles = [4]")
    assert pydps.check(pack, pack, dim=8)
    assert pydps.check(pack, pack, dim=6).verdict == "unchecked"


def test_a_pack_in_another_order_differs():
    one, other = (
        packing("pack", tensor(4, 4), tensor(2, 2, 2, 2), f"{order} inner_tiles = [2, 2]")
        for order in ("inner_dims_pos = [0, 1]", "inner_dims_pos = [1, 0]")
    )
    assert pydps.check(one, other).verdict == "differs"


@pytest.mark.parametrize("element", ["index", "i32"])
@pytest.mark.parametrize("slices", [(2, 4), (2, 1, 4, 1)])
def test_gather_and_scatter(slices, element):
    whole, at = numbered(3, 4, 5), np.array([[2, 0], [1, 4]], "i4" if element == "i32" else "i8")
    big, small, table = tensor(3, 4, 5), tensor(*slices), tensor(2, 2, element=element)
    body = f"%r = tensor.gather %a[%i] gather_dims([0, 2]) : ({big}, {table}) -> {small}"
    gathered = pydps.jit(function(f"%a: {big}, %i: {table}", small, body))(whole, at)
    assert np.array_equal(gathered, whole[at[:, 0], :, at[:, 1]].reshape(slices))

    types = f"({small}, {big}, {table}) -> {big}"
    body = f"%r = tensor.scatter %s into %a[%i] scatter_dims([0, 2]) unique : {types}"
    scatter = pydps.jit(function(f"%s: {small}, %a: {big}, %i: {table}", big, body))
    expected = whole.copy()
    expected[at[:, 0], :, at[:, 1]] *= -1
    assert np.array_equal(scatter(-gathered, whole, at), expected)
    assert np.array_equal(whole, numbered(3, 4, 5))


def test_a_gather_of_dynamic_size():
    big, table, small = tensor("?x?"), tensor("?x1", element="index"), tensor("?x?")
    body = f"%r = tensor.gather %a[%i] gather_dims([1]) : ({big}, {table}) -> {small}"
    program = function(f"%a: {big}, %i: {table}", small, body)
    gathered = pydps.jit(program)(numbered(2, 3), np.array([[2], [2], [0]]))
    assert gathered.tolist() == [[3, 6], [3, 6], [1, 4]]
    assert pydps.check(program, program.replace("dims([1])", "dims([0])")).verdict == "differs"


T = tensor(2)
VARIABLE = f"tosa.variable @h = dense<[1.0, 2.0]> : {T}\n" + function(
    f"%x: {T}",
    T,
    f"""%r = tosa.variable_read @h : {T}
    %s = tosa.add %r, %x : ({T}, {T}) -> {T}
    tosa.variable_write @h, %s : {T}""",
)
AS_GLOBAL = """memref.global "private" @h : memref<2xf32> = dense<[1.0, 2.0]>
func.func @main(%x: memref<2xf32>, %o: memref<2xf32> {pydps.result = 0}) {
  %h = memref.get_global @h : memref<2xf32>
  memref.copy %h, %o : memref<2xf32> to memref<2xf32>
  linalg.add ins(%o, %x : memref<2xf32>, memref<2xf32>) outs(%h : memref<2xf32>)
  return
}"""


def test_a_variable_lasts_from_call_to_call():
    step = pydps.jit(VARIABLE)
    assert [step(np.ones(2, np.float32)).tolist() for _ in range(2)] == [[1, 2], [2, 3]]


def test_a_variable_is_compared_with_the_global_of_its_name():
    assert pydps.check(VARIABLE, AS_GLOBAL)
    assert "global @h" in str(pydps.check(VARIABLE, AS_GLOBAL.replace("linalg.add", "linalg.sub")))
