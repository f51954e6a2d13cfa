"""`--shape`: fixes the dynamic sizes of arguments, and carries them through to the results."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from math import prod

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.annotations import RESPELL
from pydps._analysis.ops.idle_gathers import gathered_by, idle_gathers
from pydps._analysis.program import Program, function_named
from pydps._analysis.tensor_sizes import TensorSizes
from pydps._convention import Signature
from pydps._errors import Error
from pydps._mlir.building import replace_op
from pydps._mlir.ops import (
    DYNAMIC,
    body,
    constant_of,
    defining_op,
    is_tensor,
    is_used,
    nested_ops,
    shape_of,
    uses_of,
)
from pydps._mlir.scripts import Script
from pydps._mlir.transform import ScriptError, run_script
from pydps._options import FixedShape
from pydps._passes.edits.annotate import annotate
from pydps._passes.edits.fences import (
    fenced,
    has_dynamic_tiles,
    inexactly_folded_uses,
    is_folded_wrongly,
)
from pydps._passes.edits.signatures import write_signature
from pydps._passes.lower.static_hazards import respell_for_static_sizes
from pydps._passes.lower.static_types import (
    CASTS,
    bypass,
    narrow,
    narrow_carried,
    narrow_elementwise,
    narrow_for_users,
    narrow_reshape,
)
from pydps._passes.lower.tosa_folds import no_new_tosa_folds
from pydps._passes.lower.tosa_shapes import infer_tosa_shapes
from pydps._passes.run import Run
from pydps._passes.user.rehearsal import failure_of, on_one_thread

# No offset in a buffer of more elements fits an `index`.
_MOST_ELEMENTS = 1 << 56


def fix_shapes(run: Run) -> bool:
    wanted: dict[Function, dict[int, ir.Type]] = defaultdict(dict)
    for shape in run.options.shape:
        function = function_named(run.program, shape, "fix the shape")
        wanted[function][shape.argument] = _fixed_type(run, function, shape, wanted[function])
    for function, types in wanted.items():
        if any(function.arguments[number].type != type_ for number, type_ in types.items()):
            _fix(run, function, types)
    return True


def _fixed_type(
    run: Run, function: Function, shape: FixedShape, earlier: Mapping[int, ir.Type]
) -> ir.Type:
    arguments, sizes = function.arguments, list(shape.sizes)
    type_ = arguments[shape.argument].type if shape.argument < len(arguments) else None
    if type_ is None:
        problem = f"@{function.name} has {len(arguments)} arguments, counted from 0"
    elif function.is_called or function.is_address_taken:
        problem = f"@{function.name} is used in this module; fix the shapes of its caller"
    elif not isinstance(type_, ir.MemRefType | ir.RankedTensorType | ir.UnrankedTensorType) or (
        type_.has_rank and not _admits(earlier.get(shape.argument, type_).shape, sizes)
    ):
        problem = f"the argument is {earlier.get(shape.argument, type_)}"
    elif prod(sizes) >= _MOST_ELEMENTS:
        problem = "no buffer has so many elements"
    elif isinstance(type_, ir.MemRefType):
        return ir.MemRefType.get(sizes, type_.element_type, type_.layout, type_.memory_space)
    else:
        return ir.RankedTensorType.get(sizes, type_.element_type, getattr(type_, "encoding", None))
    raise run.error(function.op, f"cannot fix the shape {shape}: {problem}")


def _admits(shape: list[int], other: list[int]) -> bool:
    pairs = zip(shape, other, strict=False)
    return len(shape) == len(other) and all(
        DYNAMIC in pair or len(set(pair)) == 1 for pair in pairs
    )


def _fix(run: Run, function: Function, types: Mapping[int, ir.Type]) -> None:
    def carry() -> None:
        try:
            with no_new_tosa_folds(function.op):
                _carry(run, function, types)
            run.module.verify()
        except ScriptError as error:
            raise Error(error.describe(run.source.name)) from None
        except ir.MLIRError as error:
            raise Error(run.source.describe(error)) from None
        for op in nested_ops(function.op):
            if problem := _contradiction(op, function):
                raise run.error(op, problem)

    # MLIR aborts on some sizes that contradict each other, so a child process tries first.
    with on_one_thread(run.module.context):
        if (complaint := failure_of(carry, "these sizes")) is not None:
            given = " ".join(f"--shape {shape}" for shape in run.options.shape)
            message = (
                f"{given} contradicts the program\n{complaint.replace(': error: ', ': note: ')}"
            )
            raise run.error(function.op, message)
        carry()


def _carry(run: Run, function: Function, types: Mapping[int, ir.Type]) -> None:
    module = run.module
    respell_for_static_sizes(function.op)
    for number, type_ in types.items():
        narrow(function.arguments[number], type_)
    _write_types(function)
    annotate(function.op, RESPELL)
    # A round takes the sizes from one kind of op to the next.
    for _ in _dynamic_values(function):
        before = _dynamic_makers(function)
        if any(op.name.startswith("tosa.") for op in nested_ops(function.op)):
            infer_tosa_shapes(module, function)
        for op in nested_ops(function.op):
            if op.name.startswith(("arith.", "math.")):
                narrow_elementwise(op)
            elif op.name == "tensor.reshape":
                narrow_reshape(op)
            narrow_for_users(op)
        _narrow_loops(run.program, function)
        ops = nested_ops(function.op)
        if (uses := inexactly_folded_uses(ops)) or any(map(_may_fold, _dynamic_values(function))):
            with fenced(module, list(filter(_must_not_fold, ops)), uses=uses):
                run_script(Script("fold_sizes"), module)
        for op in (op for op in nested_ops(function.op) if _only_forgets_sizes(op)):
            bypass(op)
        if _dynamic_makers(function) in ([], before):
            break
    del function.op.attributes[RESPELL]
    for op in nested_ops(function.op):
        if op.name == "cf.assert" and constant_of(op.operands[0]):
            op.erase()
    for gather in list(idle_gathers(nested_ops(function.op))):
        replace_op(gather, gathered_by(gather))
    _narrow_results(function)


def _narrow_loops(program: Program, function: Function) -> None:
    sizes = TensorSizes(program)
    for loop in (op for op in nested_ops(function.op) if op.name in ("scf.for", "scf.forall")):
        narrow_carried(
            loop, lambda tensor, axis: sizes.on_entry(function, tensor, axis) is not None
        )


def _may_fold(dynamic: ir.Value) -> bool:
    is_cast_back = any(user.name in CASTS for user, _ in uses_of(dynamic))
    return is_cast_back or dynamic.owner.operation.name not in CASTS


def _must_not_fold(op: ir.Operation) -> bool:
    """TOSA's folders are not exact on floats, and those of bufferization drop what it promises."""
    is_listed = op.name.startswith(("bufferization.", "tosa.")) and len(op.operands) > 0
    return (
        (is_listed and not len(op.regions) and len(op.results) > 0)
        or is_folded_wrongly(op)
        or has_dynamic_tiles(op)
    )


def _dynamic_values(function: Function) -> list[ir.Value]:
    values = (value for op in nested_ops(function.op) for value in op.results)
    return [v for v in values if isinstance(v.type, ir.ShapedType) and not v.type.has_static_shape]


def _dynamic_makers(function: Function) -> list[tuple[str, ir.Type, int]]:
    """It changes with each round that gets anywhere."""
    values = _dynamic_values(function)
    return [(each.owner.operation.name, each.type, len(uses_of(each))) for each in values]


def _only_forgets_sizes(op: ir.Operation | None) -> bool:
    if op is None or op.name not in CASTS or not op.operands[0].type.has_static_shape:
        return False
    source, result = op.operands[0].type, op.result.type
    return is_tensor(source) or (result.has_rank and source.layout == result.layout)


def _narrow_results(function: Function) -> None:
    for number in range(len(function.signature.results)):
        casts: list[ir.Operation] = [defining_op(end.operands[number]) for end in function.returns]
        if all(map(_only_forgets_sizes, casts)) and len({op.operands[0].type for op in casts}) == 1:
            for end, cast in zip(function.returns, casts, strict=True):
                end.operands[number] = cast.operands[0]
    for op in reversed(nested_ops(function.op)):
        if op.name in CASTS and not is_used(op.result):
            op.erase()
    _write_types(function)


def _write_types(function: Function) -> None:
    old = function.signature
    returned = function.returns[0].operands if function.returns else old.results
    arguments = zip(old.arguments, function.arguments, strict=True)
    results = zip(old.results, returned, strict=True)
    new = (tuple(replace(p, type=value.type) for p, value in each) for each in (arguments, results))
    write_signature(function.op, Signature(*new))


def _contradiction(op: ir.Operation, function: Function) -> str | None:
    """What is sure to go wrong at `op` in every run."""
    if op.name == "func.func" or op.block != body(function.op):
        return None
    if op.name == "cf.assert" and constant_of(op.operands[0]) == 0:
        return f"this assert would always fail: {op.attributes['msg'].value}"
    inner = defining_op(op.operands[0]) if op.name in CASTS else None
    if inner is not None and inner.name in CASTS:
        given, needed = inner.operands[0].type, op.result.type
        if given.has_rank and needed.has_rank and not _admits(shape_of(given), shape_of(needed)):
            return f"this needs {needed}, and would get {given}"
    return None
