"""What `pydps.jit` and `pydps.compile` do to make code fast: two steps around a lowering."""

from collections.abc import Collection

from mlir import ir

from pydps._codegen.exact_math import drop_fast_math, leave_math_to_libm
from pydps._codegen.kernels.kernel_module import KernelModule
from pydps._codegen.kernels.outline import Outliner
from pydps._codegen.machines import Machine
from pydps._codegen.references import references_in, symbols_in
from pydps._convention import Signature
from pydps._mlir.ops import body, has_body


class Tuning:
    """`prefix` starts the names that it adds. Without `may_use_panels` it needs no more memory."""

    kernels: KernelModule  # From the first step on.

    def __init__(
        self, machine: Machine, prefix: str, *, args_may_alias: bool, may_use_panels: bool
    ) -> None:
        self.machine, self.prefix = machine, prefix
        self.args_may_alias, self._may_use_panels = args_may_alias, may_use_panels

    def before_lowering(self, module: ir.Operation) -> None:
        drop_fast_math(module)
        called = {name for _, name in references_in(module)}
        outliner = Outliner(module, self.machine, self.prefix)
        self.kernels = outliner.kernels
        for name, op in symbols_in(module).items():
            if op.name == "func.func" and has_body(op):
                # The convention binds only callers outside the module.
                is_entry = name not in called
                exclusive = frozenset(self._exclusive_arguments(op) if is_entry else ())
                outliner.outline(op, exclusive, may_use_panels=self._may_use_panels and is_entry)

    def after_lowering(self, module: ir.Operation) -> None:
        self.kernels.link()
        leave_math_to_libm(module)

    def _exclusive_arguments(self, function: ir.Operation) -> Collection[ir.Value]:
        pairs = zip(body(function).arguments, Signature.of(function).arguments, strict=True)
        return [value for value, each in pairs if each.is_exclusive or not self.args_may_alias]
