"""What pydps says about input that it cannot read, and that the advice works.

The tests that need torch-mlir, JAX or IREE skip where those are not installed.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import pydps
from pydps._frontends.source import new_context, read_source

EXAMPLES = Path(__file__).parent.parent / "examples"
PATH = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
FLAG = "--allow-unregistered-dialect"


def run(*words, stdin=b""):
    environment = {**os.environ, "PATH": PATH}
    return subprocess.run(words, input=stdin, env=environment, capture_output=True, check=False)


def hint(program, **options):
    """The note that ends the error for `program`, or an empty string."""
    with pytest.raises(pydps.Error, match="error:") as caught:
        pydps.optimize(program, **options)
    return str(caught.value).partition("\nnote: ")[2]


def parse(program, allow_unregistered=False):
    return read_source(program).parse(new_context(allow_unregistered))


def in_function(body):
    return f"func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {{\n  {body}\n  return\n}}"


@pytest.mark.parametrize(
    ("old", "advice"),
    [
        ("func @f() { return }", "func.func"),
        ("%0 = bufferization.to_memref %t : memref<4xf32>", "bufferization.to_buffer"),
        ("%0 = bufferization.to_tensor %m : memref<4xf32>", "to tensor<"),
        ("%0 = linalg.init_tensor [4] : tensor<4xf32>", "tensor.empty"),
        ("%0 = tensor.pack %t inner_dims_pos = [0]", "linalg.pack"),
        ("linalg.matmul_transpose_b ins(%m, %m)", "indexing_maps"),
        (
            "%0 = tensor.expand_shape %t [[0, 1]] : tensor<4xf32> into tensor<2x2xf32>",
            "output_shape",
        ),
        ("%0 = torch.aten.relu %t : !torch.vtensor", "linalg-on-tensors"),
        ("%0 = stablehlo.add %t, %t : tensor<4xf32>", "stablehlo-legalize-to-linalg"),
        ('"tm_tensor.sort"(%t) : (tensor<4xf32>) -> ()', "tm-tensor-to-loops"),
    ],
)
def test_older_and_foreign_syntax_gets_todays_spelling(old, advice):
    wrapped = f"func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {{\n  {old}\n  return\n}}"
    with pytest.raises(pydps.Error, match=r"^<string>:\d+:\d+: error:") as caught:
        pydps.optimize(f"{old}\n" if old.startswith("func") else wrapped)
    assert advice in str(caught.value).rpartition("note:")[2]


@pytest.mark.parametrize(
    ("old", "advice"),
    [
        ("%0 = constant 1 : i32", "'arith'"),
        ("%0 = addf %t, %t : tensor<4xf32>", "'arith'"),
        ('%0 = "std.addf"(%t, %t) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>', "'arith'"),
        ('%0 = "tensor.pack"(%t) : (tensor<4xf32>) -> tensor<2x2xf32>', "linalg.pack"),
        ("%0 = mhlo.add %t, %t : tensor<4xf32>", "export StableHLO"),
    ],
)
def test_more_old_ops(old, advice):
    assert advice in hint(in_function(old))


@pytest.mark.parametrize(
    "slip",
    [
        "%expand_shape = arith.addf %t, %t : tensor<5xf32>",
        "%0 = arith.addf %t, %none {torch.name, mhlo.name} : tensor<4xf32> // was tensor.pack",
        "%0 = bufferization.to_tensor %none\n : memref<4xf32> to tensor<4xf32>",
        "%0 = arith.constant 1.0 : i32",
        "%0 = arith.nothing %t",
        '"arith.nothing"() : () -> ()',
        '%0 = "tosa.const"() : () -> tensor<4xf32>',
        '%0 = "tosa.const"() <{values = dense<1.0> : tensor<5xf32>}> : () -> tensor<4xf32>',
        "%0 = tosa.clamp %t {min_val = 0.0 : f32} : (tensor<4xf32>) -> tensor<4xf32>",
        "%0 = tosa.reshape %t : (tensor<4xf32>) -> tensor<2x2xf32>",
        "%0 = tosa.mul %t : (tensor<4xf32>) -> tensor<4xf32>",
        "%0 = tosa.reduce_sum %t : (tensor<4xf32>) -> tensor<1xf32>",
    ],
)
def test_a_slip_in_todays_syntax_gets_no_hint(slip):
    assert hint(in_function(slip)) == ""


CUSTOM = in_function("%0 = fpga.bram {ports = 2 : i32} : memref<4xf32>")
GENERIC = in_function('%0 = "fpga.bram"() {ports = 2 : i32} : () -> memref<4xf32>')


def test_custom_syntax_of_an_unknown_dialect_needs_the_generic_form():
    assert "--mlir-print-op-generic" in hint(CUSTOM)
    assert FLAG in hint(CUSTOM)
    assert "--mlir-print-op-generic" in hint(CUSTOM, allow_unregistered_dialect=True)
    assert FLAG not in hint(CUSTOM, allow_unregistered_dialect=True)


@pytest.mark.parametrize(
    "program",
    [
        GENERIC,
        GENERIC.replace("ports", "torch.ports"),
        "func.func private @f(!fpga.port<2>)",
        "func.func private @f() attributes {kind = #fpga.kind<2>}",
    ],
)
def test_the_flag_is_advised_alone_where_it_is_enough(program, tmp_path):
    with (tmp_path / "in.mlirbc").open("wb") as stream:
        parse(program, allow_unregistered=True).operation.write_bytecode(stream)
    for form in (program, tmp_path / "in.mlirbc"):
        assert hint(form).endswith(f"as they are, pass {FLAG}")
        pydps.optimize(form, allow_unregistered_dialect=True)


V, INTS, ONE = "tensor<4xf32>", "tensor<4xi32>", "tensor<1xf32>"
BATCH, IMAGE, WEIGHT = "tensor<1x2x2xf32>", "tensor<1x2x2x1xf32>", "tensor<1x1x1x1xf32>"
I8, I32 = "tensor<1xi8>", "tensor<1xi32>"
WINDOW = "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>"
CONV, POOL = f"dilation = array<i64: 1, 1>, {WINDOW}", f"kernel = array<i64: 1, 1>, {WINDOW}"
ROUND = "rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>"
SCALE = "scale32 = true, per_channel = false"

# An op, its result, the advice, and its operands and attributes before TOSA 1.0 and since. An
# operand is a type, or the sizes of a shape.
TOSA_CHANGES = [
    ("const", V, "'values'", [f"value = dense<1.0> : {V}"], [f"values = dense<1.0> : {V}"]),
    ("reshape", V, "const_shape", [BATCH, "new_shape = array<i64: 4>"], [BATCH, [4], ""]),
    (
        "slice",
        ONE,
        "const_shape",
        [V, "start = array<i64: 1>, size = array<i64: 1>"],
        [V, [1], [1], ""],
    ),
    ("tile", V, "const_shape", [ONE, "multiples = array<i64: 4>"], [ONE, [4], ""]),
    ("pad", V, "const_shape", [ONE, "tensor<1x2xi32>", ""], [ONE, [1, 2], ONE, ""]),
    ("pad", V, "const_shape", [ONE, "tensor<1x2xi32>", "tensor<f32>", ""], [ONE, [1, 2], ONE, ""]),
    (
        "transpose",
        BATCH,
        "perms = array<i32",
        [BATCH, "tensor<3xi32>", ""],
        [BATCH, "perms = array<i32: 0, 2, 1>"],
    ),
    ("mul", V, I8, [V, V, "shift = 0 : i8"], [V, V, I8, ""]),
    ("negate", V, "zero points", [V, ""], [V, ONE, ONE, ""]),
    ("matmul", BATCH, "zero points", [BATCH, BATCH, ""], [BATCH, BATCH, ONE, ONE, ""]),
    (
        "matmul",
        "tensor<1x2x2xi32>",
        "zero points",
        [*["tensor<1x2x2xi8>"] * 2, "quantization_info = #tosa.matmul_quant<a_zp = 1, b_zp = 2>"],
        [*["tensor<1x2x2xi8>"] * 2, I8, I8, ""],
    ),
    *(
        (
            name,
            IMAGE,
            advice,
            [IMAGE, WEIGHT, *rest, CONV],
            [IMAGE, WEIGHT, ONE, ONE, ONE, f"{CONV}, acc_type = f32"],
        )
        for name in ("conv2d", "depthwise_conv2d")
        for advice, rest in (("zero points", [ONE]), ("acc_type", [ONE] * 3))
    ),
    ("avg_pool2d", IMAGE, "acc_type", [IMAGE, POOL], [IMAGE, ONE, ONE, f"{POOL}, acc_type = f32"]),
    (
        "max_pool2d",
        IMAGE,
        "array<i64",
        [IMAGE, "kernel = [1, 1], pad = [0, 0, 0, 0], stride = [1, 1]"],
        [IMAGE, POOL],
    ),
    (
        "clamp",
        V,
        "'min_val'",
        [V, "min_fp = 0.0 : f32, max_fp = 6.0 : f32, min_int = 0, max_int = 6"],
        [V, "min_val = 0.0 : f32, max_val = 6.0 : f32"],
    ),
    (
        "rescale",
        INTS,
        ROUND,
        [
            INTS,
            "input_zp = 0 : i32, output_zp = 0 : i32, multiplier = array<i32: 1>, "
            f"shift = array<i8: 2>, double_round = false, {SCALE}",
        ],
        [
            *(INTS, I32, I8, I32, I32),
            f"{ROUND}, {SCALE}, input_unsigned = false, output_unsigned = false",
        ],
    ),
    (
        "apply_scale",
        "i32",
        ROUND,
        ["i32", "i32", "i8", "double_round = false"],
        ["i32", "i32", "i8", ROUND],
    ),
    (
        "resize",
        IMAGE,
        "mode = #tosa.resize_mode<BILINEAR>",
        [
            IMAGE,
            "scale = array<i64: 1, 1, 1, 1>, offset = array<i64: 0, 0>, "
            'border = array<i64: 0, 0>, mode = "BILINEAR"',
        ],
        [IMAGE, [1, 1, 1, 1], [0, 0], [0, 0], "mode = #tosa.resize_mode<BILINEAR>"],
    ),
    ("reduce_sum", ONE, "0 : i32", [V, "axis = 0 : i64"], [V, "axis = 0 : i32"]),
    (
        "custom",
        V,
        "'operator_name'",
        [V, 'identifier = "a", config = "b", implementation_attrs = ""'],
        [V, 'operator_name = "a", domain_name = "b", implementation_attrs = ""'],
    ),
]
FORMS = {
    "custom": "tosa.{name} {operands} {attributes}",
    "generic": '"tosa.{name}"({operands})\n {attributes}',
    "properties": '"tosa.{name}"({operands}) <{attributes}>',
}


def tosa_program(name, result, parts, form):
    """A function with one op, whose location is in another file as a front end's would be."""
    *operands, attributes = parts
    arguments, lines, types = [], [], []
    for number, operand in enumerate(operands):
        if isinstance(operand, list):
            types.append(f"!tosa.shape<{len(operand)}>")
            values = f"values = dense<{operand}> : tensor<{len(operand)}xindex>"
            lines.append(f"%a{number} = tosa.const_shape {{{values}}} : () -> {types[-1]}")
        else:
            types.append(operand)
            arguments.append(f"%a{number}: {operand}")
    if (form == "properties" and not attributes) or (form == "custom" and name == "const"):
        form = "generic"
    op = FORMS[form].format(
        name=name,
        operands=", ".join(f"%a{number}" for number in range(len(operands))),
        attributes=attributes and f"{{{attributes}}}",
    )
    lines.append(f'%r = {op} : ({", ".join(types)}) -> {result} loc("model.py":3:1)')
    return "\n".join([f"func.func @f({', '.join(arguments)}) {{", *lines, "return }"])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("change", TOSA_CHANGES, ids=lambda change: change[0])
def test_old_tosa_is_told_what_changed(change, form):
    name, result, advice, old, new = change
    note = hint(tosa_program(name, result, old, form))
    assert "TOSA 1.0" in note
    assert advice in note
    parse(tosa_program(name, result, new, form))
    assert hint(tosa_program(name, "memref<4xf32>", new, form)) == ""


@pytest.mark.parametrize("form", ["custom", "generic"])
@pytest.mark.parametrize(
    ("old", "today"),
    [
        ("reduce_prod", "reduce_product"),
        ("int_div", "intdiv"),
        ("div", "intdiv"),
        ("fully_connected", "conv2d"),
        ("reluN", "clamp"),
        ("variable.read", "variable_read"),
    ],
)
def test_a_tosa_op_that_is_gone_is_told_its_successor(old, today, form):
    assert f"tosa.{today}" in hint(tosa_program(old, V, [V, ""], form))
    assert new_context().is_registered_operation(f"tosa.{today}")


def test_a_tosa_mode_is_no_string():
    today = "nan_mode = #tosa.nan_mode<PROPAGATE>"
    assert today in hint(tosa_program("maximum", V, [V, V, 'nan_mode = "IGNORE"'], "properties"))
    parse(tosa_program("maximum", V, [V, V, today], "properties"))


def test_a_tosa_condition_has_a_type():
    branch = "{ tosa.yield %t : tensor<4xf32> }"
    old = in_function(
        f"%c = arith.constant dense<true> : tensor<i1>\n"
        f"%0 = tosa.cond_if %c -> (tensor<4xf32>) {branch} else {branch}"
    )
    assert "%c : tensor<i1> ->" in hint(old)
    parse(old.replace("%c ->", "%c : tensor<i1> ->"))


def with_layout(entry):
    return f"module attributes {{dlti.dl_spec = #dlti.dl_spec<\n#dlti.dl_entry<{entry}>>}} {{}}"


@pytest.mark.parametrize(
    "entry",
    [
        "f32, dense<32> : vector<2xi32>",
        "i64, dense<[32, 64]> : vector<2xi32>",
        "!llvm.ptr, dense<64> : vector<4xi32>",
        "!llvm.ptr<270>, dense<32> : vector<3xi32>",
        "!llvm.struct<()>, dense<[0, 64]> : vector<2xi32>",
    ],
)
def test_a_data_layout_has_i64_elements(entry):
    assert "vector<2xi64>" in hint(with_layout(entry))
    assert "vector<2xi64>" in hint(with_layout(entry) + " loc(unknown)")
    pydps.optimize(with_layout(entry.replace("xi32", "xi64")))


def test_a_pointer_has_no_element_type():
    today = "!llvm.ptr, dense<64> : vector<4xi64>"
    assert today in hint(with_layout("!llvm.ptr<i8>, dense<64> : vector<3xi32>"))
    assert "'!llvm.ptr'" in hint("func.func private @f(!llvm.ptr<f32>)")
    pydps.optimize(with_layout(today))


def test_a_device_follows_an_equals_sign():
    spec = '#dlti.target_system_spec<"CPU" : #dlti.target_device_spec<#dlti.dl_entry<"L1", 64>>>'
    old = f"module attributes {{dlti.target_system_spec = {spec}}} {{}}"
    assert '"CPU" = ' in hint(old)
    pydps.optimize(old.replace('"CPU" :', '"CPU" ='))


@pytest.mark.parametrize(
    "entry",
    ["f32, 32", "f32, dense<32> : vector<3xi64>", "!llvm.ptr<1.5>, dense<64> : vector<4xi64>"],
)
def test_a_slip_in_todays_data_layout_gets_no_hint(entry):
    assert hint(with_layout(entry)) == ""


@pytest.mark.parametrize(
    "program",
    [
        CUSTOM,
        tosa_program("const", V, [f"value = dense<1.0> : {V}"], "properties"),
        with_layout("f32, dense<32> : vector<2xi32>"),
    ],
    ids=["custom syntax", "TOSA", "data layout"],
)
def test_the_commands_give_the_same_hint(program, tmp_path):
    path = tmp_path / "in.mlir"
    path.write_text(program)
    note = hint(program, allow_unregistered_dialect=True)
    for words, status in (
        (["pydps-opt", path], 1),
        (["pydps", "check", path], 2),
        (["pydps", "check", EXAMPLES / "add_tosa.mlir", path], 2),
    ):
        done = run(*words, FLAG)
        assert done.returncode == status
        assert done.stderr.decode().endswith(f"\nnote: {note}\n")


@pytest.mark.parametrize(("name", "index"), [("torch", np.int64), ("jax", np.int32)])
@pytest.mark.parametrize("workspace", [False, True])
def test_what_the_front_ends_wrote_gives_the_right_totals(name, index, workspace):
    totals = pydps.jit(pydps.optimize(EXAMPLES / f"totals_{name}.mlir", workspace=workspace))
    counts = np.ones(6, np.float32)
    result = totals(counts, np.array([4, 1, 4], index), np.array([10, 20, 30], np.float32))
    assert result.tolist() == [1, 22, 23, 24, 65, 66]
    assert counts.tolist() == [1] * 6


def require(*modules):
    for module in modules:
        if find_spec(module) is None:
            pytest.skip(f"{module} is not installed")


@pytest.mark.parametrize(
    ("script", "modules"),
    [
        ("from_torch.py", ["torch", "torch_mlir"]),
        ("totals_torch.py", ["torch", "torch_mlir"]),
        ("totals_jax.py", ["jax", "iree"]),
    ],
)
def test_the_examples_agree_with_their_front_end(script, modules):
    require(*modules)
    done = run(sys.executable, EXAMPLES / script)
    assert done.returncode == 0, done.stderr.decode()


def follow_hints(program, choice=0):
    """Run the command that each error quotes, until pydps-opt takes the program."""
    for _ in range(3):
        done = run("pydps-opt", stdin=program)
        if done.returncode == 0:
            return program
        note = done.stderr.decode().partition("\nnote: ")[2]
        command = shlex.split(re.findall(r"'([\w-]+-opt [^']+)'", note)[choice])
        if shutil.which(command[0], path=PATH) is None:
            pytest.skip(f"{command[0]} is not installed")
        done = run(*command, stdin=program)
        assert done.returncode == 0, done.stderr.decode()
        program = done.stdout
    pytest.fail("the hints lead nowhere")


TORCH = """
import torch
from torch_mlir import fx
class Model(torch.nn.Module):
    def forward(self, x):
        return x.index_put((torch.tensor([1, 1]),), x[:2], accumulate=True).cumsum(0)
print(fx.export_and_import(Model(), torch.ones(4), output_type="{}"))
"""
JAX = """
import sys, jax, jax.numpy as jnp
function, x = jax.jit(lambda x: {}), jnp.ones(4)
sys.stdout.buffer.write({})
"""
AS_TEXT = "function.lower(x).as_text().encode()"
SERIALIZED = "jax.export.export(function)(x).mlir_module_serialized"
SCATTER = "x.at[jnp.array([1, 1])].add(x[:2]).cumsum()"


@pytest.mark.parametrize(
    ("module", "script", "choice", "expected"),
    [
        ("torch_mlir", TORCH.format("raw"), 0, [1, 6, 9, 13]),
        ("torch_mlir", TORCH.format("torch"), 0, [1, 6, 9, 13]),
        ("torch_mlir", TORCH.format("linalg-on-tensors"), 0, [1, 6, 9, 13]),
        ("jax", JAX.format(SCATTER, AS_TEXT), 0, [1, 6, 9, 13]),
        ("jax", JAX.format(SCATTER, SERIALIZED), 0, [1, 6, 9, 13]),
        ("jax", JAX.format("jax.lax.erf(x)", AS_TEXT), 0, [0.84270, 0.99532, 0.99998, 1]),
        ("jax", JAX.format("x.cumsum() * x", AS_TEXT), 1, [1, 6, 18, 40]),
    ],
    ids=["raw", "torch", "tm_tensor", "stablehlo", "vhlo", "chlo", "stablehlo by torch-mlir"],
)
def test_the_hints_lead_from_a_front_end_to_the_right_result(module, script, choice, expected):
    require(module, *(["torch"] if module == "torch_mlir" else []))
    exported = run(sys.executable, "-c", script)
    assert exported.returncode == 0, exported.stderr.decode()
    assert_computes(follow_hints(exported.stdout, choice), expected)


def test_the_hint_for_imported_onnx_leads_to_the_right_result():
    tensor = "!torch.vtensor<[4],f32>"
    program = f"""
    func.func @main(%x: {tensor}) -> {tensor}
        attributes {{torch.onnx_meta.opset_version = 17 : si64}} {{
      %y = torch.operator "onnx.Mul"(%x, %x) : ({tensor}, {tensor}) -> {tensor}
      return %y : {tensor}
    }}"""
    assert "--torch-onnx-to-torch-backend-pipeline" in hint(program)
    assert_computes(follow_hints(program.encode()), [1, 4, 9, 16])


def assert_computes(program, expected):
    assert run("pydps", "check", "-", stdin=program).returncode == 0
    result = pydps.jit(pydps.optimize(program), "main")(np.array([1, 2, 3, 4], np.float32))
    np.testing.assert_allclose(result, expected, rtol=1e-5)
