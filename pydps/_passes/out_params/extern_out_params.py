"""`--extern-out-params`: a declaration gets out-params by the same convention as a definition."""

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.annotations import needs_free
from pydps._analysis.ops.tensor_values import dynamic_dims
from pydps._convention import RESULT_DIMS, Parameter, Signature
from pydps._mlir.building import Builder
from pydps._mlir.layouts import Layout
from pydps._mlir.ops import DYNAMIC
from pydps._passes.edits.annotate import promise_free
from pydps._passes.edits.llvm_claims import IS_RETURNED, drop_claims, out_param_for
from pydps._passes.edits.new_buffers import new_buffer
from pydps._passes.edits.signatures import (
    change_signature,
    declare_size_function,
    rebuild_call,
    write_signature,
)
from pydps._passes.run import Run


def add_extern_out_params(run: Run) -> bool:
    program = run.program
    declarations = [f for f in program.functions if not (f.has_body or f.is_address_taken)]
    moved = {each: _movable_results(each.signature) for each in declarations}
    moved = {each: results for each, results in moved.items() if results}
    sizers = {each: _declare_sizes(run, each, results) for each, results in moved.items()}
    for caller in program.defined:
        calls = [(op, caller.callee_of(op)) for op in program.ops_of(caller)]
        for call, callee in calls:
            if callee and callee in moved:
                _change_call(call, callee.signature, moved[callee], sizers[callee])
    for declaration, results in moved.items():
        old = declaration.signature
        added = {number: out_param_for(old.results[number]) for number in results}
        change_signature(declaration, old.with_destinations(added, {}))
    return bool(moved)


def _movable_results(signature: Signature) -> list[int]:
    layouts = enumerate(Layout.of(result.type) for result in signature.results)
    plain = [n for n, layout in layouts if layout and Layout.identity(layout.shape).implies(layout)]
    return [] if signature.is_converted else plain


def _declare_sizes(run: Run, declaration: Function, results: list[int]) -> ir.Operation | None:
    """Declare `@f_result_dims`, if those results have dynamic sizes."""
    signature, name = declaration.signature, declaration.name + RESULT_DIMS
    sizes = sum(signature.results[number].type.shape.count(DYNAMIC) for number in results)
    if not sizes:
        return None
    sizer = declare_size_function(run, declaration, name)
    inputs = tuple(signature.arguments[number] for number in signature.inputs)
    write_signature(sizer, Signature(inputs, (Parameter(ir.IndexType.get(), {}),) * sizes))
    return sizer


def _change_call(
    call: ir.Operation, old: Signature, results: list[int], sizer: ir.Operation | None
) -> None:
    builder, sizes, added = Builder.before(call), [], []
    if sizer is not None:
        inputs, types = [call.operands[n] for n in old.inputs], Signature.of(sizer).type.results
        callee = {"callee": ir.FlatSymbolRefAttr.get(sizer.attributes["sym_name"].value)}
        sizes = list(builder.op("func.call", inputs, types, callee).results)
    for result in (call.results[number] for number in results):
        added.append(
            new_buffer(builder, result.type, [sizes.pop(0) for _ in dynamic_dims(result.type)])
        )
        if needs_free(result):
            promise_free(added[-1])
        result.replace_all_uses_with(builder.cast(added[-1], result.type))
    kept = [number for number in range(len(call.results)) if number not in results]
    drop_claims(rebuild_call(call, added, old.next_out_param, kept), [IS_RETURNED])
