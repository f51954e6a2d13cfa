"""Faults that one run on equal sizes, in order and on ample alignment, would not show."""

import re
from pathlib import Path

import pytest

import pydps

M = "memref<8xf32>"
D = "memref<?xf32>"


def function(signature, body):
    return f"""func.func @main{signature} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      {body} }}"""


def finds(before, after, **options):
    result = pydps.check(before, after, **options)
    assert result.verdict == "differs", result
    return result.functions[0].detail


def notes(before, after=None, **options):
    result = pydps.check(before, after or before, **options)
    assert result, str(result)
    return " ".join(result.functions[0].notes)


SIZE_OF = function(
    f"(%a: {D}, %b: {D}, %c: {D}) -> index",
    f"""memref.copy %a, %b : {D} to {D}
    %n = memref.dim CHOSEN, %c0 : {D}
    return %n : index""",
)


def test_sizes_differ_unless_the_original_needs_them_equal():
    of_a, of_b, of_c = (SIZE_OF.replace("CHOSEN", name) for name in ("%a", "%b", "%c"))
    assert notes(of_a, of_b) == ""
    assert "size 0 of argument 2 = 7" in finds(of_a, of_c)
    assert pydps.check(of_a, of_c, dim=6)


def test_index_arguments_differ_and_stay_in_bounds():
    load = function(
        "(%a: memref<3xf32>, %i: index, %j: index) -> f32",
        """%x = memref.load %a[%i] : memref<3xf32>
        %y = memref.load %a[%j] : memref<3xf32>
        return %x : f32""",
    )
    assert "argument 1 = 1" in finds(load, load.replace("return %x", "return %y"))


def test_sizes_are_varied_as_far_as_a_reshape_keeps_its_count():
    last = function(
        f"(%a: {D}, %b: {D}) -> f32",
        f"""%c5 = arith.constant 5 : index
        %n = memref.dim %b, %c0 : {D}
        %shape = memref.alloca() : memref<1xindex>
        memref.store %n, %shape[%c0] : memref<1xindex>
        %same = memref.reshape %a(%shape) : ({D}, memref<1xindex>) -> {D}
        %i = arith.remui %c5, %n : index
        %x = memref.load %same[%i] : {D}
        %zero = arith.constant 0.0 : f32
        %is_sixth = arith.cmpi eq, %i, %c5 : index
        %y = arith.select %is_sixth, %x, %zero : f32
        return %x : f32""",
    )
    assert "result 0" in finds(last, last.replace("return %x", "return %y"))


def test_sizes_that_cannot_be_varied_get_a_note():
    fixed = function(
        f"(%a: {D}, %b: {D})",
        f"""%x = memref.cast %a : {D} to memref<6xf32>
        memref.copy %x, %b : memref<6xf32> to {D}
        return""",
    )
    assert "were not varied: the original took no others" in notes(fixed)
    unguarded = function(
        f"(%a: {D}, %i: index)", f"%x = vector.load %a[%i] : {D}, vector<4xf32>\nreturn"
    )
    assert "the 'vector.load' at line 5" in notes(unguarded)


def counter(step, type_="f32", name="count"):
    return f'memref.global "private" @{name} : memref<{type_}> = dense<0.0>\n' + function(
        f"() -> {type_}",
        f"""%g = memref.get_global @{name} : memref<{type_}>
        %old = memref.load %g[] : memref<{type_}>
        %step = arith.constant {step} : {type_}
        %new = arith.addf %old, %step : {type_}
        memref.store %new, %g[] : memref<{type_}>
        return %old : {type_}""",
    )


def test_state_carries_over_to_a_second_call():
    zero = function("() -> f32", "%zero = arith.constant 0.0 : f32\nreturn %zero : f32")
    assert "0.0 before, 1.0 after (seed 0, run 2)" in finds(zero, counter(1.0), runs=1)


def test_a_global_that_is_not_compared_is_never_the_same():
    renamed = pydps.check(counter(1.0), counter(1.0, name="other"))
    assert renamed.verdict == "unchecked"
    assert "the original changes @count" in str(renamed)
    vectors = 'memref.global "private" @v : memref<vector<2xf32>> = uninitialized\n' + function(
        "()",
        """%g = memref.get_global @v : memref<vector<2xf32>>
        %x = arith.constant dense<1.0> : vector<2xf32>
        memref.store %x, %g[] : memref<vector<2xf32>>
        return""",
    )
    assert "@v cannot be compared" in str(pydps.check(vectors, vectors))


def test_what_is_printed_is_compared():
    both = function("(%x: f32, %y: f32)", "vector.print %x : f32\nvector.print %y : f32\nreturn")
    assert "line 2 of what it prints" in finds(both, both.replace("print %y", "print %x"))
    assert "nothing after" in finds(both, both.replace("vector.print %y : f32", ""))


def test_the_address_of_a_printed_buffer_is_not_compared():
    printer = "func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}"
    program = printer + function(
        f"(%a: {M})",
        f"""%any = memref.cast %a : {M} to memref<*xf32>
        call @printMemrefF32(%any) : (memref<*xf32>) -> ()
        return""",
    )
    assert notes(program) == ""


LOOPS = {
    "scf.forall": "scf.forall (%i) in (8)",
    "scf.parallel": "scf.parallel (%i) = (%c0) to (%c8) step (%c1)",
    "affine.parallel": "affine.parallel (%i) = (0) to (8)",
}
SCRATCH = "%t = memref.alloca() : memref<1xf32>\n"
ROW = "memref<1xf32, strided<[1], offset: ?>>"
THROUGH_SCRATCH = {
    "store": f"%x = memref.load %a[%i] : {M}\nmemref.store %x, %t[%c0] : memref<1xf32>",
    "copy": f"%w = memref.subview %a[%i] [1] [1] : {M} to {ROW}\n"
    f"memref.copy %w, %t : {ROW} to memref<1xf32>",
    "vector": f"%x = vector.load %a[%i] : {M}, vector<1xf32>\n"
    "vector.store %x, %t[%c0] : memref<1xf32>, vector<1xf32>",
}


@pytest.mark.parametrize(("loop", "write"), list(zip(LOOPS, THROUGH_SCRATCH, strict=True)))
def test_parallel_iterations_that_share_a_temporary(loop, write):
    body = f"""{THROUGH_SCRATCH[write]}
    %y = memref.load %t[%c0] : memref<1xf32>
    memref.store %y, %o[%i] : {M}"""
    signature = f"(%a: {M}, %o: {M})"
    private = function(signature, f"{LOOPS[loop]} {{ {SCRATCH}{body} }}\nreturn")
    shared = function(signature, f"{SCRATCH}{LOOPS[loop]} {{ {body} }}\nreturn")
    assert notes(private) == ""
    assert f"two iterations of the '{loop}'" in finds(private, shared)
    assert "in the original, two iterations" in notes(shared)


@pytest.mark.parametrize(
    "hazard", [f"memref.store %x, %t[%c0] : {M}", f"memref.dealloc %t : {M}"], ids=["write", "free"]
)
def test_a_buffer_that_changes_while_a_task_may_read_it(hazard):
    program = function(
        "(%x: f32) -> f32",
        f"""%t = memref.alloc() : {M}
        linalg.fill ins(%x : f32) outs(%t : {M})
        %token, %value = async.execute -> !async.value<f32> {{
          %read = memref.load %t[%c0] : {M}
          async.yield %read : f32
        }}
        EARLY
        %seen = async.await %value : !async.value<f32>
        LATE
        return %seen : f32""",
    )
    late = program.replace("EARLY", "").replace("LATE", hazard)
    assert notes(late) == ""
    assert "the task at line" in finds(late, program.replace("EARLY", hazard).replace("LATE", ""))


CLAIMS = [
    f"%u = memref.assume_alignment BUFFER, 32 : {M}",
    f"%u = memref.load BUFFER[%c0] {{alignment = 32}} : {M}",
    f"%u = vector.load BUFFER[%c0] {{alignment = 32}} : {M}, vector<8xf32>",
    f"call @aligned(BUFFER) : ({M}) -> ()",
]


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_buffer_has_only_the_alignment_that_is_promised(claim):
    def claiming(buffer):
        callee = f"func.func private @aligned(%v: {M} {{llvm.align = 32}}) {{ return }}\n"
        return callee + function(
            f"(%argument: {M})",
            f"""%aligned = memref.alloca() {{alignment = 32}} : {M}
            %plain = memref.alloca() : {M}
            {claim.replace("BUFFER", buffer)}
            return""",
        )

    for buffer in ("%argument", "%plain"):
        assert "assumes an alignment of 32" in finds(claiming("%aligned"), claiming(buffer))
    assert "assumes an alignment of 32" in finds(claiming("%argument"), claiming("%plain"))
    assert pydps.check(claiming("%argument"), claiming("%argument"))


def test_a_rewrite_cannot_ask_more_alignment_of_an_old_argument():
    def storing(tag, attribute):
        return function(
            f"(%a: {M} {tag}, %x: f32)",
            f"""memref.store %x, %a[%c0] {attribute} : {M}
            return""",
        )

    demanding = storing("{pydps.alignment = 32}", "{alignment = 32}")
    assert "assumes an alignment of 32" in finds(storing("", ""), demanding)


WRONG_REWRITES = sorted((Path(__file__).parent / "wrong_rewrites").glob("*.mlir"))


@pytest.mark.parametrize("path", WRONG_REWRITES, ids=lambda path: path.stem)
def test_a_rewrite_that_is_wrong_only_in_some_runs(path):
    before, detail, after = re.split(r"// ----- differs: (.*)", path.read_text())
    assert detail in finds(before, after)
    assert pydps.check(before, before)
