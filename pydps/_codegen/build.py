"""From a rewritten module to an object, and all that its header has to say."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.declared import read_declared
from pydps._analysis.ops.effects import FREE, WRITE
from pydps._analysis.program import Program
from pydps._analysis.scan.recorder import Reading
from pydps._analysis.scan.summarize import summarize
from pydps._codegen.footprints import Footprint, footprint_of
from pydps._codegen.interface import Complain, Demands, Export, export_of
from pydps._codegen.limits import LIBM, address_space, call_graph, refuse_what_cannot_stand_alone
from pydps._codegen.objects import Object, make_object
from pydps._codegen.references import symbols_in
from pydps._codegen.standalone import drop_unreachable, lower_with_entries, roots_of
from pydps._codegen.targets import Target, machine_of
from pydps._codegen.tuning import Tuning
from pydps._codegen.weights import MissingDataError, spell_weights_as_bytes
from pydps._convention import LENT, RESULT, RESULT_DIMS, WORKSPACE, WORKSPACE_SIZE, Signature
from pydps._errors import Error
from pydps._frontends.source import Source
from pydps._mlir.diagnostics import format_diagnostic, printable
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import body, is_buffer, nested_ops, ops_in
from pydps._mlir.transform import ScriptError
from pydps._options import Options

_FROM_THE_C_LIBRARY = frozenset({"abort", "memcpy", "memmove", "memset", *LIBM})
_STANDARD_TYPE = re.compile(r"(size|ptrdiff|wchar|max_align|u?int(ptr|max|\w*\d))_t")


class Build(NamedTuple):
    exports: list[Export]
    # These two go by the symbol of an export.
    panel_bytes: Mapping[str, int]
    footprints: Mapping[str, Footprint]
    object: Object


def build(
    module: ir.Operation,
    name: str,
    target: Target,
    options: Options,
    source: Source,
    progress: Callable[[str], None],
) -> Build:
    """The module is used up."""

    def complain(op: ir.Operation, message: str) -> Error:
        position = source.locate(op.location)
        if position is None or position.line == 0:
            return Error(printable(f"{source.name}: error: {message}"))
        return Error(format_diagnostic(position, "error", message))

    machine = machine_of(target)
    while [op.name for op in ops_in(body(module))] == ["builtin.module"]:
        (module,) = ops_in(body(module))
    progress("make kernels")
    exports = _exports(module, name, f"i{8 * machine.pointer_bytes}", options, source, complain)
    drop_unreachable(module, roots_of(exports, symbols_in(module)))
    refuse_what_cannot_stand_alone(symbols_in(module), machine.pointer_bytes, complain)
    tuning = Tuning(
        machine,
        f"{name}_.",
        args_may_alias=options.args_may_alias,
        may_use_panels=not options.is_scheduled,
    )
    try:
        panel_bytes = lower_with_entries(module, exports, tuning)
        _refuse_unlowered(module, complain)
        spell_weights_as_bytes(module, machine.byte_order)
    except ScriptError as error:
        raise Error(error.describe(source.name)) from None
    except MissingDataError as error:
        raise complain(module, str(error)) from None
    progress("compile with LLVM")
    made, calls = make_object(module, target), call_graph(symbols_in(module))
    footprints = {
        each.symbol: footprint_of(each, panel_bytes[each.symbol], made, calls, machine)
        for each in exports
    }
    for symbol, each in footprints.items():
        sizes = (each.inputs, each.outputs, each.workspace, each.stack, *made.sections.values())
        if (total := sum(size or 0 for size in sizes)) >= address_space(machine.pointer_bytes):
            limit = f"a target with {8 * machine.pointer_bytes}-bit addresses"
            raise complain(module, f"@{symbol} needs {total:,} bytes in all, too many for {limit}")
    if foreign := [each for each in made.undefined if not _is_always_there(each)]:
        raise complain(
            module, f"the object would need {', '.join(foreign)}, and cannot count on that"
        )
    return Build(exports, panel_bytes, footprints, made)


def _exports(
    module: ir.Operation, name: str, word: str, options: Options, source: Source, complain: Complain
) -> list[Export]:
    program = Program(module, Reading(read_declared(options.effects), source.locate), options)
    public = [function for function in program.defined if function.is_public]
    if nested := [function for function in public if function.op.parent != module]:
        raise complain(
            nested[0].op, "compile takes the functions of one module, and this is nested"
        )
    helpers = {
        function.name + suffix
        for function in public
        for tag, suffix in ((RESULT, RESULT_DIMS), (WORKSPACE, WORKSPACE_SIZE))
        if function.signature.arguments_with(tag)
    }
    symbols = symbols_in(module)
    exports = [
        export_of(name, function.op, symbols, _demands(program, function), word, complain)
        for function in public
        if function.name not in helpers
    ]
    if not exports:
        raise complain(module, "no function is public, so there is nothing to compile")
    _refuse_clashes(exports, symbols, complain)
    return exports


def _demands(program: Program, function: Function) -> Demands:
    summary = summarize(program.models[function])
    uses = {n: use for n, use in summary.uses.items() if isinstance(n, int)}
    written = {n for n, use in uses.items() if use.effect & (WRITE | FREE) or use.captures}
    # The analysis knows where alignment is relied on, and not how much of it.
    relying = [n for n, use in uses.items() if use.alignment]
    most = _most_alignment(program.module) if relying else 1
    lent = function.signature.arguments_with(LENT)
    return Demands(written.union(lent), dict.fromkeys(relying, most))


def _most_alignment(module: ir.Operation) -> int:
    """The most that any access in the module claims, or has from its elements."""
    claims, layout = [1], DataLayout()
    for op in nested_ops(module):
        if op.name not in ("memref.alloc", "memref.global") and "alignment" in op.attributes:
            claims.append(op.attributes["alignment"].value)
        buffers = (value.type for value in op.results if is_buffer(value.type))
        claims += (layout.needed_alignment(each.element_type) for each in buffers)
        if op.name == "func.func":
            tags = (each.tags.get("llvm.align") for each in Signature.of(op).arguments)
            claims += (tag.value for tag in tags if tag is not None)
    return max(claims)


def _refuse_clashes(
    exports: list[Export], symbols: Mapping[str, ir.Operation], complain: Complain
) -> None:
    """Macros are in capitals, so case does not tell names apart."""
    owners: dict[str, str] = {}
    for export in exports:
        if _STANDARD_TYPE.fullmatch(export.name):
            raise complain(
                symbols[export.symbol], f"{export.name} is a type in C; choose another name"
            )
        ends = (f"_{end}" for b in export.buffers for end in (f"{b.name}_bytes", *b.sizes))
        for name in {
            f"{export.name}{end}".upper() for end in ("", "_workspace_bytes", "_stack_bytes", *ends)
        }:
            if (owner := owners.setdefault(name, export.symbol)) != export.symbol:
                message = f"@{export.symbol} and @{owner} would share a name in C; rename one"
                raise complain(symbols[export.symbol], message)


def _refuse_unlowered(module: ir.Operation, complain: Complain) -> None:
    left = [op for op in nested_ops(module)[1:] if not op.name.startswith("llvm.")]
    # A cast is only the trace of another op that was left.
    for op in sorted(left, key=lambda op: op.name.startswith("builtin.")):
        raise complain(op, f"'{op.name}' has no lowering to LLVM, so it cannot be compiled")


def _is_always_there(symbol: str) -> bool:
    """A compiler's runtime has the reserved names, but no atomics for a core that lacks them."""
    is_reserved = symbol.startswith("_") and not symbol.startswith(("__atomic", "__sync"))
    return is_reserved or symbol in _FROM_THE_C_LIBRARY
