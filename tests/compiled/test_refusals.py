"""What `pydps compile` refuses, and that it then writes nothing."""

import subprocess
import sysconfig
from pathlib import Path

import pytest

import pydps

from .programs import STEP

PYDPS = Path(sysconfig.get_path("scripts"), "pydps")
PROGRAMS = {
    "@f is recursive": "func.func @f() { func.call @f() : () -> ()  return }",
    "@[gh] is recursive": """
        func.func private @g(%f: () -> ()) { func.call_indirect %f() : () -> ()  return }
        func.func private @h() {
          %h = func.constant @h : () -> ()
          func.call @g(%h) : (() -> ()) -> ()
          return
        }
        func.func @f() { func.call @h() : () -> ()  return }""",
    "@send has no body": """
        func.func private @send(i32)
        func.func @f(%n: i32) { func.call @send(%n) : (i32) -> ()  return }""",
    "@log has no body": """
        func.func private @log(memref<4xf32>)
        func.func @f(%a: memref<4xf32>) { func.call @log(%a) : (memref<4xf32>) -> ()  return }""",
    "cannot be compiled for this target": 'func.func @f(%a: memref<4xf32, "sram">) { return }',
    "an unranked copy": """
        func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
          %any = memref.cast %a : memref<4xf32> to memref<*xf32>
          memref.copy %any, %b : memref<*xf32> to memref<4xf32>
          return
        }""",
    "relies on an index of less than 64 bits": """
        module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {
          func.func @f(%bytes: memref<16xi8>, %at: index) {
            %indices = memref.view %bytes[%at][] : memref<16xi8> to memref<4xindex>
            return
          }
        }""",
    "'vector.print' cannot run": "func.func @f(%n: i32) { vector.print %n : i32  return }",
    "contiguous elements": "func.func @f(%a: memref<4xf32, strided<[2]>>) { return }",
    "which C cannot pass": "func.func @f(%a: i128) { return }",
    "no function is public": "func.func private @f() { return }",
    "would share a name": "func.func @f.a() { return } func.func @F_a() { return }",
    "allocation of .* stays": """
        func.func @f(%a: memref<index>) -> memref<?xi8> {
          %n = memref.load %a[] : memref<index>
          %new = memref.alloc(%n) : memref<?xi8>
          return %new : memref<?xi8>
        }""",
    "data of dense_resource<gone> .* is left out": """
        func.func @f() -> tensor<4xf32> {
          %w = arith.constant dense_resource<gone> : tensor<4xf32>
          return %w : tensor<4xf32>
        }""",
    "4,294,967,296 bytes, too many for a target with 32-bit": """
        func.func @f(%a: memref<1073741824xf32>) { return }""",
    "bytes in all, too many": """
        !big = memref<2000000000xi8>
        func.func @f(%a: !big, %b: !big, %c: !big) { return }""",
}


@pytest.mark.parametrize("message", PROGRAMS)
def test_a_program_that_cannot_stand_alone(message, compiled, tmp_path):
    with pytest.raises(pydps.Error, match=message):
        compiled(PROGRAMS[message], target="cortex-m4")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"target": "cortex-m99"}, "a target is host, cortex-m0plus"),
        ({"cpu": "no-such"}, "'no-such' is not a recognized processor"),
        ({"cpu": "-o/tmp/x"}, "not the name of a cpu"),
        ({"target": "cortex-m0plus", "float_abi": "hard"}, "has no FPU"),
        ({"target": "aarch64-linux-gnu", "float_abi": "soft"}, "only 32-bit Arm"),
        ({"target": "thumbv7em-none-eabihf"}, "needs --cpu"),
        ({"name": "../net"}, "name takes a C identifier"),
        ({"emit": "tensor"}, "takes no emit"),
    ],
)
def test_a_bad_option(keywords, message, compiled):
    with pytest.raises(pydps.Error, match=message):
        compiled(STEP, **keywords)


def test_the_command_writes_both_files_or_neither(tmp_path):
    command = [PYDPS, "compile", "-", "-o", tmp_path, "--name", "net"]
    (tmp_path / "net.o").write_text("old")
    (tmp_path / "net.h").mkdir()
    refused = subprocess.run(command, input=STEP, capture_output=True, text=True)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "net.h: error: cannot write" in refused.stderr
    assert sorted(each.name for each in tmp_path.iterdir()) == ["net.h", "net.o"]
    assert (tmp_path / "net.o").read_text() == "old"

    (tmp_path / "net.h").rmdir()
    (tmp_path / "o").symlink_to(tmp_path)
    command[command.index(tmp_path)] = "o"  # It is a value, and not the flag with one dash less.
    done = subprocess.run(
        command, input=STEP, capture_output=True, text=True, check=True, cwd=tmp_path
    )
    rows = [line.split() for line in done.stdout.splitlines()]
    assert rows[1:4] == [["inputs", "64"], ["outputs", "32"], ["workspace", "0"]]
    assert [row[0] for row in rows[4:]] == ["stack", "total", "Flash,", "code", "weights", "total"]
    assert "net_main(" in (tmp_path / "net.h").read_text()
