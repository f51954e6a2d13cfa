"""Has LLVM's programs make an object of a module, and reads its sizes from them."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mlir import ir

from pydps._codegen.targets import Target
from pydps._errors import InternalError
from pydps._mlir.diagnostics import printable
from pydps._mlir.programs import find_program, run_program

# The optimizer would find these in loops, and an object is promised not to need them.
_NO_NEW_CALLS = [f"-disable-builtin={name}" for name in ("bcmp", "memcmp", "strlen", "wcslen")]
# newlib lacks this note, and the linker warns of a mixture.
# libgcc has its own names for the conversions of half floats.
_FOR_GCC_WITHOUT_A_SYSTEM = (
    "--remove-section=.note.GNU-stack",
    *(f"--redefine-sym=__aeabi_{name}=__gnu_{name}_ieee" for name in ("d2h", "f2h", "h2f")),
)
_FRAME = re.compile(r"(\d+) stack bytes in function '(.*)'")
# ELF's, Mach-O's and COFF's names for each kind of section. The first that matches counts.
_SECTIONS = {
    "code": r"\.text|__text",
    "weights": r"\.rodata|\.srodata|\.data\.rel\.ro|__const|__literal|__cstring|\.rdata",
    "data": r"\.s?data|__data",
    "zeros": r"\.s?bss|__bss|__common",
}


class Object(NamedTuple):
    content: bytes
    # The bytes of each kind of section.
    sections: Mapping[str, int]
    # The stack that each function takes for itself.
    frames: Mapping[str, int]
    undefined: list[str]


def make_object(module: ir.Operation, target: Target) -> Object:
    with tempfile.TemporaryDirectory(prefix="pydps-") as folder:
        source, plain, optimized, result = (
            Path(folder, n) for n in ("a.mlirbc", "a.ll", "a.bc", "a.o")
        )
        with source.open("wb") as stream:
            module.write_bytecode(stream)
        _run("mlir-translate", "--mlir-to-llvmir", source, "-o", plain)
        _run("opt", "-O2", *target.llvm_flags, *_NO_NEW_CALLS, plain, "-o", optimized)
        _, remarks = _run(
            "llc",
            "-O2",
            *target.llvm_flags,
            "-filetype=obj",
            "-fp-contract=off",
            "-function-sections",
            "-data-sections",
            f"-relocation-model={'static' if target.is_bare_metal else 'pic'}",
            "-pass-remarks-analysis=prologepilog",
            # Arguments that it pushed would count in no frame.
            *(["-no-x86-call-frame-opt"] if re.match("x86|i.86", target.triple) else []),
            optimized,
            "-o",
            result,
        )
        if target.is_bare_metal:
            _run("llvm-objcopy", *_FOR_GCC_WITHOUT_A_SYSTEM, result)
        sections = dict.fromkeys(_SECTIONS, 0)
        for name, size in re.findall(
            r"(?m)^(\S+) +(\d+) +\d+$", _run("llvm-size", "-A", result)[0]
        ):
            if kind := next((k for k, names in _SECTIONS.items() if re.match(names, name)), None):
                sections[kind] += int(size)
        undefined = _run("llvm-nm", "--undefined-only", "--format=just-symbols", result)[0].split()
        if "apple" in target.triple:
            undefined = [name.removeprefix("_") for name in undefined]
        frames = {name: int(size) for size, name in _FRAME.findall(remarks)}
        return Object(result.read_bytes(), sections, frames, undefined)


def _run(name: str, *arguments: str | Path) -> tuple[str, str]:
    """What the program prints, and what it remarks."""
    done = run_program([find_program(name), *arguments])
    output, remarks = (each.decode(errors="replace") for each in (done.stdout, done.stderr))
    if done.returncode:
        reason = next((line for line in remarks.splitlines() if "remark:" not in line), "")
        raise InternalError(
            printable(f"error: {name} ended with status {done.returncode}: {reason}")
        )
    return output, remarks
