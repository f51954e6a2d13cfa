"""IREE as a peer: its run time, and its transient memory, which holds no input or output."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.common import SCRIPTS, output_of
from pydps._mlir.programs import find_program

_COMPILER = SCRIPTS / "iree-compile"
_FOR_A_CPU = ("--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu")
_TO_STREAMS = (*_FOR_A_CPU, "--iree-llvmcpu-target-cpu=generic", "--compile-to=stream")
_FASTEST = (*_FOR_A_CPU, "--iree-llvmcpu-target-cpu=host", "--iree-opt-level=O3")
_SETTINGS = [
    (f"--iree-opt-level={level}", f"--iree-stream-partitioning-favor={favor}")
    for level, favor in product(("O0", "O3"), ("min-peak-memory", "max-concurrency"))
]
# IREE reads another syntax of TOSA, so canonicalization also has to drop the unused shapes.
_LOWER_TOSA = (
    "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,"
    "tosa-to-arith{include-apply-rescale},tosa-to-tensor,canonicalize))"
)
_ENTRY = re.compile(r"^  util\.func public .*?^  }", re.DOTALL | re.MULTILINE)
# MLIR names a constant after its value.
_TRANSIENT = re.compile(r"stream\.resource\.alloca .*!stream\.resource<transient>\{%(?:c(\d+))?")


def is_installed() -> bool:
    return _COMPILER.exists()


def least_transient_bytes(file: Path) -> int | None:
    """The least over IREE's settings. None if it is dynamic, or if IREE compiles at none."""
    program = file.read_text()
    if "tosa." in program:
        program = output_of(find_program("mlir-opt"), file, _LOWER_TOSA)
    sizes = [_transient_bytes(program, setting) for setting in _SETTINGS]
    return min((size for size in sizes if size is not None), default=None)


def _transient_bytes(program: str, setting: tuple[str, ...]) -> int | None:
    # IREE's own statistic, `transient-memory-size`, counts the outputs too.
    command = [_COMPILER, "-", *_TO_STREAMS, *setting]
    done = subprocess.run(command, input=program, capture_output=True, text=True)
    if done.returncode:
        return None
    (entry,) = _ENTRY.findall(done.stdout)
    sizes = _TRANSIENT.findall(entry)
    return sum(map(int, sizes)) if all(sizes) else None


def timed_call(file: Path, inputs: Sequence[np.ndarray]) -> Callable[[], None]:
    """On one thread, with the inputs on the device already."""
    from iree import runtime

    compiled = subprocess.run([_COMPILER, file, *_FASTEST], capture_output=True, check=True).stdout
    config = runtime.Config("local-sync")
    module = runtime.VmModule.copy_buffer(config.vm_instance, compiled)
    context = runtime.VmContext(config.vm_instance, [*config.default_vm_modules, module])
    function, arguments = module.lookup_function("main"), runtime.VmVariantList(len(inputs))
    for each in inputs:
        arguments.push_ref(runtime.asdevicearray(config.device, each)._buffer_view)
    return lambda: context.invoke(function, arguments, runtime.VmVariantList(1))
