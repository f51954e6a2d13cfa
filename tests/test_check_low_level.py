"""How the checker runs DMA transfers, `memref.distinct_objects` and `vector.type_cast`."""

import numpy as np
import pytest

import pydps

M, FAST, TAG = "memref<8xf32>", "memref<8xf32, 1>", "memref<2xi32>"


def function(body, parameters=f"%a: {M}, %o: {M}"):
    constants = "\n".join(f"%c{n} = arith.constant {n} : index" for n in range(9))
    return f"""func.func @main({parameters}) {{
      {constants}
      %x = arith.constant 9.0 : f32
      %tag = memref.alloca() : {TAG}
      {body}
      return }}"""


def finds(before, after, **options):
    result = pydps.check(before, after, **options)
    assert result.verdict == "differs", result
    return result.functions[0].detail


def is_same(before, after, **options):
    result = pydps.check(before, after, **options)
    return result and not result.functions[0].notes


def run(body, parameters=f"%a: {M}, %o: {M}"):
    given, out = np.arange(1, 9, dtype=np.float32), np.zeros(8, np.float32)
    given.flags.writeable = False
    pydps.jit(function(body, parameters))(given, out)
    return out.tolist()


def start(source, target, tag=0):
    return f"memref.dma_start {source}[%c0], {target}[%c0], %c8, %tag[%c{tag}] : {M}, {M}, {TAG}\n"


def wait(tag=0):
    return f"memref.dma_wait %tag[%c{tag}], %c8 : {TAG}\n"


def copy(source, target):
    return f"memref.copy {source}, {target} : {M} to {M}\n"


TEMPORARY = f"%t = memref.alloca() : {M}\n"
STORE = f"memref.store %x, %a[%c1] : {M}\n"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [(M, FAST, [0, 2, 3, 6, 7, 0, 0, 0]), (FAST, M, [0, 2, 3, 0, 0, 4, 5, 0])],
)
@pytest.mark.parametrize(
    "transfer",
    [
        "memref.dma_start %a[%c1], %o[%c1], %c4, %tag[%c0], %c4, %c2",
        "affine.dma_start %a[%c0 + 1], %o[1], %tag[0], %c4, %c4, %c2",
    ],
)
def test_the_stride_of_a_dma_is_for_the_slower_memory(transfer, source, target, expected):
    body = f"{transfer} : {source}, {target}, {TAG}\naffine.dma_wait %tag[0], %c4 : {TAG}"
    assert run(body, f"%a: {source}, %o: {target}") == expected


def test_a_dma_that_is_waited_for_is_a_copy():
    assert is_same(function(copy("%a", "%o")), function(start("%a", "%o") + wait()))


def test_a_dma_may_move_its_data_late():
    staged = TEMPORARY + start("%a", "%t") + wait() + copy("%t", "%o")
    for early in (copy("%t", "%o") + wait(), wait(1) + copy("%t", "%o") + wait()):
        assert "argument 1" in finds(
            function(staged), function(TEMPORARY + start("%a", "%t") + early)
        )
    staged = TEMPORARY + copy("%a", "%t") + start("%t", "%o") + STORE + wait()
    assert finds(function(staged), function(start("%a", "%o") + STORE + wait()))


def test_a_dma_may_move_its_data_early():
    staged = TEMPORARY + start("%a", "%t") + copy("%o", "%u") + wait() + copy("%t", "%o")
    direct = start("%a", "%o") + copy("%o", "%u") + wait()
    three = f"%a: {M}, %o: {M}, %u: {M}"
    assert "argument 2" in finds(function(staged, three), function(direct, three))


@pytest.mark.parametrize(
    "write",
    [
        f"memref.store %x, %o[%c1] : {M}\n",
        f"%i = arith.constant 0 : i32\nmemref.store %i, %tag[%c0] : {TAG}\n",
    ],
)
def test_a_write_to_the_target_or_the_tag_is_a_race(write):
    transfer = start("%a", "%o")
    after = function(transfer + write + wait())
    assert "the DMA at line" in finds(function(write + transfer + wait()), after)


def test_parallel_transfers_to_one_buffer_race():
    body = start("%a", "%t") + wait()
    before = function(f"scf.forall (%i) in (2) {{ {TEMPORARY}{body} }}")
    after = function(f"{TEMPORARY}scf.forall (%i) in (2) {{ {body} }}")
    assert is_same(before, before)
    assert "two iterations" in finds(before, after)


def distinct(source):
    return f"""%p, %q = memref.distinct_objects {source}, %o : {M}, {M}
      linalg.add ins(%p, %p : {M}, {M}) outs(%q : {M})"""


def test_distinct_objects_are_their_operands():
    assert run(distinct("%a")) == [2, 4, 6, 8, 10, 12, 14, 16]


def test_distinct_objects_must_not_overlap():
    before = function(TEMPORARY + copy("%o", "%t") + distinct("%t"))
    assert is_same(before, before)
    assert "'memref.distinct_objects' at line" in finds(before, function(distinct("%o")))


def test_arguments_that_are_promised_to_be_distinct_get_no_shared_buffer():
    clear = f"linalg.fill ins(%x : f32) outs(%o : {M})\n"
    before, after = function(distinct("%a")), function(clear + distinct("%a"))
    assert is_same(before, after, args_may_alias=True)


def test_a_vector_cast_has_the_elements_in_order():
    matrix, rows, whole = "memref<2x3xf32>", "memref<2xvector<3xf32>>", "memref<vector<2x3xf32>>"
    program = function(
        f"""%r = vector.type_cast %a : {matrix} to {rows}
        %w = vector.type_cast %o : {matrix} to {whole}
        %second = memref.load %r[%c1] : {rows}
        %twice = vector.broadcast %second : vector<3xf32> to vector<2x3xf32>
        memref.store %twice, %w[] : {whole}""",
        f"%a: {matrix}, %o: {matrix}",
    )
    out = np.zeros((2, 3), np.float32)
    pydps.jit(program)(np.arange(6, dtype=np.float32).reshape(2, 3), out)
    assert out.tolist() == [[3, 4, 5]] * 2


def test_a_vector_cast_needs_the_alignment_of_the_vector():
    def through(source):
        return f"""%v = vector.type_cast {source} : {M} to memref<vector<8xf32>>
          %e = memref.load %v[] : memref<vector<8xf32>>
          vector.store %e, %o[%c0] : {M}, vector<8xf32>"""

    aligned = f"%t = memref.alloca() {{alignment = 32}} : {M}\n"
    before, after = function(aligned + copy("%a", "%t") + through("%t")), function(through("%a"))
    assert is_same(before, before)
    assert is_same(after, after)
    assert "an alignment of 32" in finds(before, after)
