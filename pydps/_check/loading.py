"""Compiles one function in this process."""

from mlir import ir

from pydps._check.calling_convention import Convention, read_convention
from pydps._check.compiled import Program, Steps
from pydps._check.other_llvm import require_own_llvm
from pydps._check.symbols import Function, find_functions, public_entries, resolve_entry
from pydps._errors import Error
from pydps._frontends.source import new_context, read_source
from pydps._options import PathLike


class Entry:
    def __init__(self, module: PathLike | ir.Module, name: str | None) -> None:
        if not isinstance(module, ir.Module):
            module = read_source(getattr(module, "ir", module)).parse(new_context(False))
        self._module = module
        self.functions = find_functions(module)
        if name is None:
            public = public_entries(self.functions)
            if len(public) != 1:
                choices = f"; choose from {', '.join(public)}" if public else ""
                raise Error(f"error: name the entry: {len(public)} functions are public{choices}")
            name = public[0]
        self.function: Function = self.functions[resolve_entry(self.functions, name)]
        self.convention: Convention = read_convention(self.functions, self.function.name)

    def compile(
        self, opt_level: int, *, watched: bool = False, tuning: Steps | None = None
    ) -> Program:
        if opt_level not in (0, 1, 2, 3):
            raise Error(f"error: opt_level takes 0, 1, 2 or 3, not {opt_level!r}")
        require_own_llvm()
        scope = self.function.op.parent
        return Program(
            scope, [self.convention], watched=watched, opt_level=opt_level, tuning=tuning
        )
