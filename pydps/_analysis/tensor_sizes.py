"""The sizes of tensors as expressions of a function's arguments, which a caller can evaluate.

They are the model's expressions, but every op is an atom of its own. So the size function repeats
the program's arithmetic as it was written.
"""

from functools import partial, reduce

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.indices import computes_a_number
from pydps._analysis.model.summaries import agreed
from pydps._analysis.model.symbolic import Atom, Expr, Recipe, Symbols, leaves_of, sole_atom
from pydps._analysis.ops.chains import destination_index
from pydps._analysis.ops.tensor_values import DIM_OPS, TO_TENSOR, dynamic_dims, is_ranked_tensor
from pydps._analysis.program import Program
from pydps._mlir.ops import (
    DYNAMIC,
    argument_number,
    blocks_of,
    body,
    defining_op,
    nested_ops,
    reassociation_of,
    result_number,
    shape_of,
    terminator_of,
)

# Their dynamic sizes are their last operands, in order.
_SIZED_BY_OPERANDS = ("tensor.empty", "tensor.generate", "tensor.splat")


class TensorSizes:
    """Works out and remembers sizes. It is valid while no op is erased."""

    def __init__(self, program: Program) -> None:
        self._program, self._symbols = program, Symbols()
        self._known: dict[tuple[ir.Value, int | None], Expr] = {}
        self._scanned: set[Function] = set()

    def of_result(self, function: Function, result: int, dim: int | None) -> Expr | None:
        sizes = {self.on_entry(function, op.operands[result], dim) for op in function.returns}
        return sizes.pop() if len(sizes) == 1 else None

    def on_entry(self, function: Function, value: ir.Value, dim: int | None) -> Expr | None:
        """A size of a shaped value, or without `dim` a scalar, if the arguments alone give it."""
        if function not in self._scanned:
            # Work forwards, so that the recursion stays shallow on long programs.
            self._scanned.add(function)
            for result in (result for op in nested_ops(function.op) for result in op.results):
                for each in dynamic_dims(result.type) if is_ranked_tensor(result) else ():
                    self._of(result, each)
                if isinstance(result.type, ir.IndexType):
                    self._of(result, None)
        size = self._of(value, dim)
        return size if leaves_of(size) <= set(function.arguments) else None

    def spelled(self, size: Expr) -> Expr:
        """`size` with `dim` ops that ask the arguments for their sizes, ready for an `Emitter`."""

        def asked(atom: Atom) -> Expr:
            if atom.axis is None:
                return atom.expr
            name = "tensor.dim" if is_ranked_tensor(atom.value) else "memref.dim"
            return self._op(name, self._symbols.leaf(atom.value).expr, self._constant(atom.axis))

        return self._symbols.substitute(size, asked)

    def _of(self, value: ir.Value, dim: int | None) -> Expr:
        key = value, dim
        if key not in self._known:
            unknown = (
                self._symbols.leaf(value).expr if dim is None else self._symbols.size(value, dim)
            )
            self._known[key] = unknown  # What a recursive function sees of itself.
            found = self._scalar(value) if dim is None else self._dim(value, dim)
            self._known[key] = found or unknown
        return self._known[key]

    def _scalar(self, value: ir.Value) -> Expr | None:
        op = defining_op(value)
        if op is None or isinstance(value.type, ir.ShapedType):
            return None
        if op.name in DIM_OPS:
            axis, source = _as_constant(self._of(op.operands[1], None)), op.operands[0]
            is_axis = axis is not None and 0 <= axis < len(shape_of(source.type))
            return self._of(source, axis) if is_axis else None
        if not computes_a_number(op) or len(op.results) != 1:
            return self._through_call(value, None)
        recipe = Recipe(op.name, tuple(op.attributes.items()), value.type)
        return self._symbols.apply(recipe, [self._of(each, None) for each in op.operands])

    def _dim(self, value: ir.Value, dim: int) -> Expr | None:
        of, shaped, op = self._of, value.type, defining_op(value)
        if not shape_of(shaped):
            return None
        if not shaped.is_dynamic_dim(dim):
            return self._constant(shaped.shape[dim])
        if op is None:
            return self._carried(value, dim)
        dynamic, result = dynamic_dims(shaped), result_number(value)
        from_end = dynamic.index(dim) - len(dynamic)
        if op.name in _SIZED_BY_OPERANDS:
            return of(op.operands[from_end], None)
        if op.name in ("tensor.cast", TO_TENSOR):
            return of(op.operands[0], dim) if op.operands[0].type.has_rank else None
        if op.name == "tensor.extract_slice":
            return of(op.operands[from_end - op.attributes["operandSegmentSizes"][3]], None)
        if op.name == "tensor.expand_shape":
            sizes = list(op.attributes["static_output_shape"])
            if sizes[dim] != DYNAMIC:
                return self._constant(sizes[dim])
            return of(op.operands[1 + sizes[:dim].count(DYNAMIC)], None)
        if op.name == "tensor.collapse_shape":
            factors = (of(op.operands[0], axis) for axis in reassociation_of(op)[dim])
            return reduce(partial(self._op, "arith.muli"), factors)
        if op.name == "arith.select":
            return agreed([of(choice, dim) for choice in list(op.operands)[1:]])
        if op.name.startswith(("arith.", "math.")) and len(op.operands):
            return of(op.operands[0], dim)
        if op.name == "scf.if":
            return agreed([of(terminator_of(each).operands[result], dim) for each in blocks_of(op)])
        if op.name == "scf.for":
            return of(body(op).arguments[result + 1], dim)
        index = destination_index(op, result)
        return self._through_call(value, dim) if index is None else of(op.operands[index], dim)

    def _carried(self, argument: ir.Value, dim: int) -> Expr | None:
        """The size of a loop's argument: that of the initial value, if the body keeps it."""
        loop = argument.owner.owner.operation
        if loop.name != "scf.for":
            return None
        result = argument_number(argument) - 1
        initial = self._of(loop.operands[result - len(loop.results)], dim)
        self._known[argument, dim] = initial
        known_before = len(self._known)
        if self._of(terminator_of(argument.owner).operands[result], dim) == initial:
            return initial
        while len(self._known) > known_before:
            self._known.popitem()
        return None

    def _through_call(self, value: ir.Value, dim: int | None) -> Expr | None:
        call = value.owner.operation
        callee = self._program.callee_of(call)
        size = self.of_result(callee, result_number(value), dim) if callee else None
        return size and self._symbols.substitute(
            size, lambda atom: self._of(call.operands[argument_number(atom.value)], atom.axis)
        )

    def _constant(self, number: int) -> Expr:
        return self._op("arith.constant", value=ir.IntegerAttr.get(ir.IndexType.get(), number))

    def _op(self, name: str, *operands: Expr, **attributes: ir.Attribute) -> Expr:
        recipe = Recipe(name, tuple(attributes.items()), ir.IndexType.get())
        return self._symbols.apply(recipe, operands)


def _as_constant(expr: Expr) -> int | None:
    recipe = atom.recipe if (atom := sole_atom(expr)) else None
    is_constant = recipe is not None and recipe.name.endswith(".constant")
    return int(dict(recipe.attributes)["value"].value) if recipe and is_constant else None
