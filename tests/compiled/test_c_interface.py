"""The header and the object, as C and C++ see them."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import pydps
from benchmarks.c_function import CFunction

from .programs import SCALARS, STEP, layers
from .reference import assert_same_results, inputs_for

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
LANGUAGES = {"c": ["cc", "-std=c99"], "cpp": ["c++", "-std=c++11"]}


def output_of_caller(folder, source, language="c"):
    (folder / f"caller.{language}").write_text(source)
    files = [f"caller.{language}", *sorted(each.name for each in folder.glob("*.o"))]
    subprocess.run(
        [*LANGUAGES[language], *STRICT, *files, "-lm", "-o", "caller"], cwd=folder, check=True
    )
    return subprocess.run([folder / "caller"], capture_output=True, check=True).stdout


def symbols(result, *flags):
    command = ["nm", "--format=posix", *flags, result.object]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return dict(line.split()[:2] for line in lines)


def prototypes(result):
    return re.findall(r"(?m)^\w+ \w+\(.*\);$", result.header.read_text())


def test_c_and_cpp_callers_get_the_reference_results(compiled, tmp_path):
    result, inputs = compiled(layers("?")), inputs_for(layers("?"), dim=7)
    caller = f"""
#include <stdio.h>
#include "net.h"
#include "net.h"
static float x[7 * 37], w[NET_MAIN_ARG1_BYTES / sizeof(float)], y[7 * 10], squares[7 * 10];
static char workspace[8192] __attribute__((aligned(64)));
int main(void) {{
  FILE *given = fopen("{tmp_path}/inputs", "rb");
  if (!fread(x, net_main_arg0_bytes(7), 1, given) || !fread(w, sizeof w, 1, given)) return 1;
  if (net_main_workspace_bytes(7) > sizeof workspace) return 2;
  net_main(x, 7, w, y, net_main_result0_dim0(7), squares, net_main_result1_dim0(7), workspace);
  fwrite(y, net_main_result0_bytes(7), 1, stdout);
  fwrite(squares, net_main_result1_bytes(7), 1, stdout);
  return 0;
}}
"""
    (tmp_path / "inputs").write_bytes(b"".join(each.tobytes() for each in inputs))
    expected = b"".join(each.tobytes() for each in pydps.jit(layers("?"), opt_level=0)(*inputs))
    for language in LANGUAGES:
        assert output_of_caller(tmp_path, caller, language) == expected
    assert_same_results(layers("?"), CFunction(result), inputs_for(layers("?"), dim=0))


def test_static_shapes_give_macros_and_an_object_that_stands_alone(compiled):
    result = compiled(layers())
    assert prototypes(result) == [
        "void net_main(const float *arg0, const float *arg1, float *result0, float *result1, "
        "void *workspace);"
    ]
    (ram,), header = result.functions.values(), result.header.read_text()
    assert (ram.inputs, ram.outputs, result.state_bytes) == (4 * 37 * 25, 4 * 4 * 20, 0)
    assert f"#define NET_MAIN_WORKSPACE_BYTES {ram.workspace}\n" in header
    assert "#define NET_MAIN_RESULT1_BYTES 160\n" in header
    assert 4 * 10 * 21 <= result.weight_bytes < 2 * 4 * 10 * 21
    assert symbols(result, "--undefined-only").keys() <= {"memcpy", "memmove", "memset"}
    defined = symbols(result, "--defined-only")
    assert [name for name, kind in defined.items() if kind.isupper()] == ["net_main"]
    assert all(name.startswith("net_") and kind in "Ttr" for name, kind in defined.items())
    assert_same_results(layers(), CFunction(result), inputs_for(layers()))


def test_several_scalar_results_go_through_pointers(compiled, tmp_path):
    assert prototypes(compiled(SCALARS))[-2:] == [
        "size_t net_main_result1_dim0(size_t arg0_dim0, ptrdiff_t arg1);",
        "void net_main(const int16_t *arg0, size_t arg0_dim0, ptrdiff_t arg1, int8_t arg2, "
        "bool arg3, uint16_t arg4, int16_t *result1, size_t result1_dim0, int8_t *result0, "
        "uint16_t *result2, bool *result3, void *workspace);",
    ]
    caller = """
#include <stdio.h>
#include "net.h"
int main(void) {
  int16_t x[] = {100, 1}, repeated[4] = {0};
  int8_t low;
  uint16_t negated;
  bool is_less;
  net_main(x, 2, 3, -3, true, 0x3C00, repeated, 3, &low, &negated, &is_less, NULL);
  printf("%d %d %d %x %d", repeated[2], repeated[3], low, negated, is_less);
  return NET_MAIN_WORKSPACE_BYTES;
}
"""
    for language in LANGUAGES:
        assert output_of_caller(tmp_path, caller, language) == b"-300 0 -44 bc00 1"


def test_a_donated_argument_is_not_const_and_one_scalar_is_returned(compiled):
    result = compiled(STEP, donate="0:0")
    assert prototypes(result) == [
        "float net_main(float *arg0, const float *arg1, void *workspace);"
    ]
    assert "holds result 0 afterwards" in result.header.read_text()
    assert_same_results(STEP, CFunction(result), inputs_for(STEP))


def test_the_header_asks_for_the_alignment_that_the_program_claims(compiled):
    header = compiled("""
func.func @main(%a: memref<16xf32>, %b: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %lanes = vector.load %a[%c0] {alignment = 64} : memref<16xf32>, vector<16xf32>
  vector.store %lanes, %b[%c0] : memref<16xf32>, vector<16xf32>
  return
}""").header.read_text()
    assert re.findall(r"16xf32, aligned to (\d+)", header) == ["64", "4"]


def test_a_schedule_keeps_the_workspace_that_pydps_opt_gives(compiled):
    options = {"minimize_memory": True, "donate": "0"}
    result, report = compiled(layers(), **options), pydps.optimize(layers(), **options).report
    assert result.functions["net_main"].workspace == report.after.workspace_bytes
    assert prototypes(result)[0].startswith("void net_main(float *arg0,")
    assert_same_results(layers(), CFunction(result), inputs_for(layers()))


COUNTER = """
memref.global @count : memref<i32> = dense<START>
func.func private @memset(%n: i32) -> i32 {
  %place = memref.get_global @count : memref<i32>
  %old = memref.load %place[] : memref<i32>
  %new = arith.addi %old, %n : i32
  memref.store %new, %place[] : memref<i32>
  return %new : i32
}
func.func @main(%n: i32) -> i32 attributes {llvm.emit_c_interface} {
  %sum = func.call @memset(%n) : (i32) -> i32
  %is_small = arith.cmpi sgt, %sum, %n : i32
  cf.assert %is_small, "the count has wrapped"
  return %sum : i32
}
"""


def test_two_models_with_state_link_into_one_program(compiled, tmp_path):
    first = compiled(COUNTER.replace("START", "10"), name="a")
    compiled(COUNTER.replace("START", "200"), name="b")
    caller = """
#include <stdio.h>
#include "a.h"
#include "b.h"
int main(void) {
  a_main(1, NULL);
  return printf("%d %d", (int)a_main(2, NULL), (int)b_main(3, NULL)) < 0;
}
"""
    assert output_of_caller(tmp_path, caller) == b"13 203"
    assert first.state_bytes == 4
    assert "calls must not run at once" in first.header.read_text()
    assert list(symbols(first, "--undefined-only")) == ["abort"]


def test_names_stay_text(tmp_path):
    name = r"*/ int broken; /* \0A#error ??/ \E2\80\AE\FF\5C"
    source = tmp_path / "3d *" / "3d model*.v2.mlir"
    source.parent.mkdir()
    source.write_text(
        f'func.func @"a.b*/"(%x: memref<1xi8> {{jax.result_info = "{name}"}}) {{ return }}'
    )
    result = pydps.compile(source, tmp_path)
    header = result.header.read_text()
    assert result.header.name == "model_3d_model__v2.h"
    assert header.isascii() and r'named "\u002a/ int broken; /\u002a \n#error' in header
    caller = f"""
#include "{result.header.name}"
float broken;
int main(void) {{ model_3d_model__v2_a_b__(0, 0); return 0; }}
"""
    assert output_of_caller(tmp_path, caller) == b""


def test_calls_run_at_once_and_any_thread_may_compile(compiled):
    with ThreadPoolExecutor(4) as threads:
        function = CFunction(threads.submit(compiled, layers("64")).result())
        cases = [inputs_for(layers("64"), run=run) for run in range(4)]
        calls = [function.bind(*inputs) for inputs in cases]
        list(threads.map(lambda call: [call[0]() for _ in range(2000)], calls))
    for (_, finish), inputs in zip(calls, cases, strict=True):
        assert np.array_equal(finish(None), function(*inputs))
