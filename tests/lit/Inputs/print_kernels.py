"""Prints a program on buffers with its kernels. It takes `FILE TRIPLE CPU [--no-panels]`."""

import sys

from mlir import ir

from pydps._codegen.targets import Target, machine_of
from pydps._codegen.tuning import Tuning
from pydps._frontends.source import new_context, read_file

file, triple, cpu, *flags = sys.argv[1:]
machine = machine_of(Target.named(triple, cpu, None))
for piece in read_file(file).split():
    module = piece.parse(new_context())
    with module.context, ir.Location.unknown():
        tuning = Tuning(machine, "", args_may_alias=False, may_use_panels=not flags)
        tuning.before_lowering(module.operation)
        module.operation.verify()
        print(module, tuning.kernels.scheduled(), sep="")
