"""Drops each `memref.distinct_objects` that keeps buffers from sharing bytes. It only promises."""

from pydps._analysis.model.call_graph import Function
from pydps._analysis.scan.read_views import constrains_placement
from pydps._mlir.ops import is_buffer
from pydps._passes.run import Changed, Run


def drop_promises(run: Run) -> Changed:
    program, changed = run.program, []
    for function, model in program.models.items():
        ops = program.ops_of(function) if model.hides_ops_from_signatures else ()
        promises = [
            op
            for op in ops
            if op.name == "memref.distinct_objects" and constrains_placement(function, op)
        ]
        # Without the op, a result that is still returned might get an out-param after all.
        if promises and not any(map(_returns_a_buffer, program.and_their_callers([function]))):
            changed.append(function)
            for op in promises:
                for result, operand in zip(op.results, op.operands, strict=True):
                    result.replace_all_uses_with(operand)
                op.erase()
    return changed


def _returns_a_buffer(function: Function) -> bool:
    return any(is_buffer(result.type) for result in function.signature.results)
