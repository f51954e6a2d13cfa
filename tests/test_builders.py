import numpy as np
import pytest
from mlir import ir
from mlir.dialects import arith, func, scf

import pydps
from pydps import builders


def build(types, body):
    """The text of a function with these argument types that returns what `body` builds."""
    with ir.Context() as context, ir.Location.unknown():
        context.enable_multithreading(False)
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):
            func.FuncOp.from_py_func(*map(ir.Type.parse, types), name="main")(body)
        assert module.operation.verify()
        return str(module)


def test_a_chain_asks_for_each_dynamic_size_once():
    def body(a, b):
        total = builders.add(a, b)
        return builders.exp(builders.mul(b, total)), builders.sub(b, a), builders.empty_like(a)

    text = build(["tensor<?x3x?xf32>"] * 2, body)
    assert text.count("tensor.dim") == 2
    assert text.count("tensor.empty") == 5


def test_a_size_that_one_input_fixes_is_not_asked_for():
    text = build(["tensor<?x3xf32>", "tensor<2x?xf32>"], builders.add)
    assert "tensor.empty() : tensor<2x3xf32>" in text


@pytest.mark.parametrize(("asked_before", "dims"), [(True, 1), (False, 2)])
def test_a_size_is_reused_only_where_it_is_in_scope(asked_before, dims):
    def body(a, flag):
        if asked_before:
            builders.empty_like(a)
        with ir.InsertionPoint(scf.IfOp(flag).then_block):
            builders.add(a, a)
            scf.YieldOp([])
        return builders.mul(a, a)

    assert build(["tensor<?xf32>", "i1"], body).count("tensor.dim") == dims


def test_a_size_is_not_reused_above_its_definition():
    def body(a):
        first = arith.ConstantOp(ir.IndexType.get(), 7)
        builders.empty_like(a)
        with ir.InsertionPoint(first):
            return builders.add(a, a)

    assert build(["tensor<?xf32>"], body).count("tensor.dim") == 2


def test_the_ops_compute_what_their_names_say():
    binary = [builders.add, builders.sub, builders.mul, builders.div]
    binary += [builders.maximum, builders.minimum]

    def body(a, b):
        negated = builders.elementwise(arith.NegFOp, a)
        return [*(builder(a, b) for builder in binary), builders.exp(a), negated]

    a, b = np.float32([1, 5, -2]), np.float32([4, 2, 8])
    results = pydps.jit(build(["tensor<?xf32>"] * 2, body), opt_level=0)(a, b)
    expected = [a + b, a - b, a * b, a / b, np.maximum(a, b), np.minimum(a, b), np.exp(a), -a]
    np.testing.assert_allclose(results, expected, rtol=1e-6)


def test_elementwise_may_change_the_element_type():
    def body(a):
        wide = ir.F64Type.get()
        return builders.elementwise(lambda x: arith.extf(wide, x), a, element_type=wide)

    assert "-> tensor<f64>" in build(["tensor<f32>"], body)


@pytest.mark.parametrize(
    ("types", "body", "message"),
    [
        (["tensor<2xf32>", "tensor<3xf32>"], builders.add, "one shape"),
        (["tensor<2xf32>", "tensor<2x1xf32>"], builders.add, "one shape"),
        (["tensor<2xf32>", "tensor<2xf16>"], builders.add, "one element type"),
        (["memref<2xf32>"], builders.empty_like, "ranked tensors, not memref<2xf32>"),
        (["tensor<2xf32>"], lambda a: builders.mul(a, 2.0), "ranked tensors, not .* and float"),
        (["tensor<2xi32>"], builders.exp, "not defined on i32"),
        (["tensor<2xi1>"] * 2, builders.sub, "not defined on i1"),
        (
            ["tensor<2xf32>"],
            lambda a: builders.elementwise(lambda x: arith.extf(ir.F64Type.get(), x), a),
            "must compute f32, not f64",
        ),
    ],
)
def test_bad_operands_are_refused(types, body, message):
    with pytest.raises(pydps.Error, match=message):
        build(types, body)
