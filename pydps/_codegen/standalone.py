"""Makes a rewritten module into one of the LLVM dialect, which exports its C functions alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mlir import ir

from pydps._codegen.interface import Export, as_identifier
from pydps._codegen.kernels.outline import PANEL_ALIGNMENT
from pydps._codegen.references import references_in, rename_symbols, symbols_in
from pydps._codegen.runtime import round_bf16_inline, spell_out_extremes
from pydps._codegen.to_llvm import lower_to_llvm
from pydps._codegen.tuning import Tuning
from pydps._convention import RESULT_DIMS, WORKSPACE_SIZE, Parameter, Signature
from pydps._graphs import post_order
from pydps._mlir.building import Builder, replace_op
from pydps._mlir.layouts import plain_type
from pydps._mlir.ops import attributes_of, body, has_body, nested_ops, ops_in, uses_of
from pydps._mlir.templates import render

_KEPT_ATTRIBUTES = ("function_type", "sym_name")


def drop_unreachable(module: ir.Operation, roots: Sequence[str]) -> None:
    """Keep what the symbols `roots` lead to. Other ops, such as transform scripts, go too."""
    symbols = symbols_in(module)
    kept = post_order(roots, lambda name: [each for _, each in references_in(symbols[name])])
    for op in ops_in(body(module)):
        if getattr(op.attributes.get("sym_name"), "value", None) not in kept:
            op.erase()


def roots_of(exports: Sequence[Export], symbols: Mapping[str, ir.Operation]) -> list[str]:
    names = (each.symbol + end for each in exports for end in ("", RESULT_DIMS, WORKSPACE_SIZE))
    return [name for name in names if name in symbols]


def lower_with_entries(
    module: ir.Operation, exports: Sequence[Export], tuning: Tuning
) -> dict[str, int]:
    """Gives the bytes that each export, by its symbol, needs for panels, before its workspace."""
    inner = _hide_symbols(module, tuning.prefix)
    tuning.before_lowering(module)
    symbols = symbols_in(module)
    panel_bytes = {}
    for export in exports:
        alignment = export.workspace.alignment if export.workspace else PANEL_ALIGNMENT
        panel_bytes[export.symbol] = _take_panels(symbols[inner[export.symbol]], alignment)
    called = {name for _, name in references_in(module)}
    for name in (name for name in inner.values() if symbols[name].name == "func.func"):
        _make_internal(symbols[name], is_inlined=name not in called)
    entries = render(
        "transform_scripts/compile/entries.mlir.j2",
        exports=exports,
        inner=inner,
        panel_bytes=panel_bytes,
        word=f"i{8 * tuning.machine.pointer_bytes}",
        args_may_alias=tuning.args_may_alias,
        plain_type=plain_type,
        declarations={
            name: symbols[name].attributes["function_type"].value
            for name in inner.values()
            if symbols[name].name == "func.func"
        },
    )
    parsed = ir.Module.parse(entries)
    for op in filter(has_body, ops_in(parsed.body)):
        op.clone(ir.InsertionPoint(body(module)))
    lower_to_llvm(module, index_bits=64)
    tuning.after_lowering(module)
    round_bf16_inline(module, tuning.prefix)
    if not tuning.machine.vector_bytes:
        spell_out_extremes(module, tuning.prefix)
    _leave_out_the_host(module)
    return panel_bytes


def _hide_symbols(module: ir.Operation, prefix: str) -> dict[str, str]:
    """Rename what the module defines, since its `main` or its `exp` would clash with C's."""
    defined = (n for n, op in symbols_in(module).items() if "func" not in op.name or has_body(op))
    names = {name: f"{prefix}{n}.{as_identifier(name)[:40]}" for n, name in enumerate(defined)}
    rename_symbols(module, names)
    for op in symbols_in(module).values():
        if op.name == "memref.global":
            op.attributes["sym_visibility"] = ir.StringAttr.get("private")
        elif op.name == "llvm.mlir.global" or (op.name == "llvm.func" and has_body(op)):
            op.attributes["linkage"] = ir.Attribute.parse("#llvm.linkage<internal>")
    return names


def _take_panels(function: ir.Operation, alignment: int) -> int:
    """Give the function one more argument, in which its panels take turns. Returns its size."""
    panels = [op for op in nested_ops(function) if op.name == "memref.alloc"]
    if not panels:
        return 0
    size = max(panel.result.type.shape[0] for panel in panels)
    type_ = ir.MemRefType.get([0], ir.IntegerType.get_signless(8))
    signature = Signature.of(function)
    signature = replace(signature, arguments=(*signature.arguments, Parameter(type_, {})))
    function.attributes["function_type"] = ir.TypeAttr.get(signature.type)
    shared = body(function).add_argument(type_, function.location)
    for panel in panels:
        for free in [user for user, _ in uses_of(panel.result) if user.name == "memref.dealloc"]:
            free.erase()
        builder = Builder.before(panel)
        replace_op(
            panel, builder.value("memref.view", [shared, builder.index(0)], panel.result.type)
        )
    return int(-(-size // alignment) * alignment)


def _make_internal(function: ir.Operation, is_inlined: bool) -> None:
    """Its attributes were meant for another calling convention."""
    for name in attributes_of(function).keys() - _KEPT_ATTRIBUTES:
        del function.attributes[name]
    function.attributes["llvm.linkage"] = ir.Attribute.parse("#llvm.linkage<internal>")
    if is_inlined:
        function.attributes["always_inline"] = ir.UnitAttr.get()


def _leave_out_the_host(module: ir.Operation) -> None:
    """Firmware has nowhere to print an assert's message, and no unwinder."""
    for op, name in list(references_in(module)):
        if name == "puts":
            op.erase()
    for op in symbols_in(module).values():
        if op.name == "llvm.func":
            op.attributes["no_unwind"] = ir.UnitAttr.get()
        if op.name == "llvm.func" and has_body(op):
            # A red zone would be stack that no frame counts.
            others = op.attributes.get("passthrough") or ()
            op.attributes["passthrough"] = ir.ArrayAttr.get(
                [*others, ir.StringAttr.get("noredzone")]
            )
