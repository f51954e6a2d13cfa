"""Each kind of fault is caught in a deliberately wrong rewritten program."""

from __future__ import annotations

import pytest

import pydps

M = "memref<4xf32>"
T = "tensor<4xf32>"
D = "memref<?xf32>"
OUT = f"%out: {M} {{pydps.result = 0}}"


def function(signature: str, body: str, name: str = "main") -> str:
    return f"func.func @{name}{signature} {{\n{body}\n}}\n"


def combine(source: str, target: str, op: str = "add", type_: str = M) -> str:
    return f"linalg.{op} ins({source}, {source} : {type_}, {type_}) outs({target} : {type_})\n"


def copy(source: str, target: str) -> str:
    return f"memref.copy {source}, {target} : {M} to {M}\n"


def out_of_bounds(buffer: str) -> str:
    return f"""%past = arith.constant 4 : index
    %one = arith.constant 1.0 : f32
    memref.store %one, {buffer}[%past] : {M}
    """


def finds(before: str, after: str, **options: object) -> str:
    result = pydps.check(before, after, **options)
    assert result.verdict == "differs", result
    assert not result
    return result.functions[0].detail


ALLOC = f"%t = memref.alloc() : {M}\n"
FREE = f"memref.dealloc %t : {M}\n"
DOUBLE = function(f"(%a: {M}) -> {M}", f"{ALLOC}{combine('%a', '%t')}return %t : {M}")
RIGHT = combine("%a", "%out")
STAGED = ALLOC + combine("%a", "%t")
FAILED_ASSERT = '%no = arith.constant false\ncf.assert %no, "not so"\n'


def test_a_right_rewrite_is_the_same() -> None:
    after = function(f"(%a: {M}, {OUT})", STAGED + copy("%t", "%out") + FREE + "return")
    assert str(pydps.check(DOUBLE, after)) == "@main: same: 2 runs"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (combine("%a", "%out", "mul"), "result 0 at [0]: "),
        (RIGHT + copy("%out", "%a"), "argument 0 at [0]: "),
        ("", "memory that was never written"),
        (ALLOC + copy("%t", "%out") + FREE, "memory that was never written"),
        (f"%t = memref.alloca() : {M}\n" + copy("%t", "%out"), "memory that was never written"),
        (RIGHT + ALLOC, "leaks 1 allocation (16 bytes), and the original none"),
        (RIGHT + ALLOC + FREE + FREE, "frees an allocation of 16 bytes twice"),
        (RIGHT + f"memref.dealloc %a : {M}\n", "not a heap allocation"),
        (RIGHT + f"%t = memref.alloca() : {M}\n" + FREE, "not a heap allocation"),
        (STAGED + FREE + copy("%t", "%out"), "the pattern of freed memory"),
        (RIGHT + ALLOC + FREE + copy("%a", "%t"), "after freeing it"),
        (RIGHT + out_of_bounds("%out"), "writes outside the out-param for result 0"),
        (RIGHT + out_of_bounds("%a"), "writes outside argument 0"),
        (RIGHT + ALLOC + out_of_bounds("%t") + FREE, "writes outside an allocation of 16 bytes"),
        (RIGHT + FAILED_ASSERT, "crashes with SIGABRT"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_fault(body: str, words: str) -> None:
    assert words in finds(DOUBLE, function(f"(%a: {M}, {OUT})", body + "return"))


def test_a_difference_names_the_first_index_and_both_values() -> None:
    after = function(f"(%a: {M}, {OUT})", combine("%a", "%out", "mul") + "return")
    detail = finds(DOUBLE, after, inputs=[[0, 2, 3, 1]])
    assert detail.startswith("result 0 at [2]: 6.0 before, 9.0 after; 2 of 4 elements differ")


def test_the_sign_of_zero_counts() -> None:
    zero = function("() -> f32", "%z = arith.constant 0.0 : f32\nreturn %z : f32")
    assert "0.0 before, -0.0 after" in finds(zero, zero.replace("0.0", "-0.0"))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (STAGED + FREE + f"return %t : {M}", "returns freed memory"),
        (STAGED.replace("alloc", "alloca") + f"return %t : {M}", "returns stack memory"),
    ],
    ids=["freed", "stack"],
)
def test_dangling_result(body: str, words: str) -> None:
    assert words in finds(DOUBLE, function(f"(%a: {M}) -> {M}", body))


def test_a_result_that_the_caller_frees_must_stay_an_allocation() -> None:
    before = function(f"(%a: {M}) -> {M}", ALLOC + copy("%a", "%t") + f"return %t : {M}")
    assert "caller to free" in finds(before, function(f"(%a: {M}) -> {M}", f"return %a : {M}"))


def test_a_leak_that_was_there_before_is_no_fault() -> None:
    leaky = function("()", ALLOC + "return")
    assert pydps.check(leaky, leaky)


def test_the_workspace_starts_as_junk() -> None:
    body = f"""%c0 = arith.constant 0 : index
    %t = memref.view %w[%c0][] : memref<16xi8> to {M}
    FIRST {copy("%t", "%out")} return"""
    after = function(f"(%a: {M}, {OUT}, %w: memref<16xi8> {{pydps.workspace}})", body)
    assert pydps.check(DOUBLE, after.replace("FIRST", combine("%a", "%t")))
    assert "never written" in finds(DOUBLE, after.replace("FIRST", ""))


@pytest.mark.parametrize("flags", [("true", "false"), ("false", "true"), ("true", "true")])
def test_every_combination_of_flags_is_tried(flags: tuple[str, str]) -> None:
    signature = "(%p: i1, %q: i1) -> i1"
    before = function(signature, "%no = arith.constant false\nreturn %no : i1")
    after = function(
        signature,
        f"""%x = arith.constant {flags[0]}
        %y = arith.constant {flags[1]}
        %first = arith.cmpi eq, %p, %x : i1
        %second = arith.cmpi eq, %q, %y : i1
        %both = arith.andi %first, %second : i1
        return %both : i1""",
    )
    assert f"argument 0 = {flags[0]}, argument 1 = {flags[1]}" in finds(before, after, runs=1)


def test_a_global_that_ends_up_different() -> None:
    variable = f'memref.global "private" @state : {M} = dense<0.0>\n'
    update = f"%g = memref.get_global @state : {M}\n" + copy("%a", "%g")
    before, after = (variable + function(f"(%a: {M})", body + "return") for body in (update, ""))
    assert finds(before, after).startswith("global @state at [0]")


def test_a_write_between_the_elements_of_a_strided_argument() -> None:
    strided = "memref<2xf32, strided<[2]>>"
    stray = f"""%all = memref.reinterpret_cast %a to offset: [0], sizes: [3], strides: [1]
      : {strided} to memref<3xf32>
    affine.store %x, %all[1] : memref<3xf32>
    """
    before, after = (function(f"(%a: {strided}, %x: f32)", b + "return") for b in ("", stray))
    assert "writes outside argument 0" in finds(before, after)


def test_a_size_function_that_is_wrong() -> None:
    size = f"%c0 = arith.constant 0 : index\n%n = memref.dim %a, %c0 : {D}\n"
    before = function(
        f"(%a: {D}) -> {D}",
        f"{size}%t = memref.alloc(%n) : {D}\n{combine('%a', '%t', type_=D)}return %t : {D}",
    )
    main = function(
        f"(%a: {D}, %out: {D} {{pydps.result = 0}})", combine("%a", "%out", type_=D) + "return"
    )
    dims = function(f"(%a: {D}) -> index", size + "return %n : index", "main_result_dims")
    assert pydps.check(before, main + dims)
    wrong = dims.replace("return %n", "return %c0")
    assert "gives result 0 the shape [0], not [5]" in finds(before, main + wrong, dim=5)
    assert "no @main_result_dims" in str(pydps.check(before, main))


def test_overlapping_arguments_are_tried_when_they_may_alias() -> None:
    signature = f"(%a: {M}, %b: {M}, {OUT})"
    save, clobber = copy("%a", "%out"), combine("%b", "%b")
    before = function(signature, save + clobber + "return")
    after = function(signature, clobber + save + "return")
    assert pydps.check(before, after)
    assert "argument 1 is argument 0" in finds(before, after, args_may_alias=True)


def on_tensors(tags: str = "", source: str = "%a") -> str:
    add = f"%r = linalg.add ins({source}, {source} : {T}, {T}) outs(%d : {T}) -> {T}\n"
    return function(f"(%a: {T}, %d: {T} {tags}) -> {T}", add + f"return %r : {T}")


def in_place(source: str) -> str:
    return function(
        f"(%a: {M}, %d: {M} {{pydps.returned = [0]}})", combine(source, "%d") + "return"
    )


def test_a_tensor_argument_that_is_read_must_not_be_overwritten() -> None:
    assert "tensor argument 1 is overwritten" in finds(on_tensors(source="%d"), in_place("%d"))


def test_an_accumulator_is_no_pure_destination() -> None:
    def accumulate(type_: str) -> str:
        return f"""linalg.generic {{
          indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]
        }} outs(%d : {type_}) {{
        ^bb0(%old: f32):
          %new = arith.negf %old : f32
          linalg.yield %new : f32
        }}"""

    before = function(f"(%d: {T}) -> {T}", f"%r = {accumulate(T)} -> {T}\nreturn %r : {T}")
    after = function(f"(%d: {M} {{pydps.returned = [0]}})", accumulate(M) + "\nreturn")
    assert "tensor argument 0 is overwritten" in finds(before, after)


def test_a_pure_destination_may_be_overwritten_unless_it_opts_out() -> None:
    assert pydps.check(on_tensors(), in_place("%a"))
    assert "overwritten" in finds(on_tensors("{bufferization.writable = false}"), in_place("%a"))


def test_writable_and_donated_arguments_may_be_overwritten() -> None:
    assert pydps.check(on_tensors("{bufferization.writable = true}", "%d"), in_place("%d"))
    assert pydps.check(on_tensors(source="%d"), in_place("%d"), donate="1:0")


def test_a_donated_buffer_must_hold_the_result() -> None:
    signature = f"(%a: {M} {{pydps.returned = [0]}})"
    right = function(signature, combine("%a", "%a") + "return")
    assert pydps.check(DOUBLE, right, donate="0:0")
    assert finds(DOUBLE, right).startswith("argument 0")
    assert finds(DOUBLE, function(signature, "return"), donate="0:0").startswith("result 0")
