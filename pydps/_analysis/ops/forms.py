"""What is known of a tensor's buffer before it has one."""

from collections.abc import Iterable
from typing import NamedTuple

from mlir import ir

from pydps._analysis.ops.chains import VIEW_OPS, destination_index
from pydps._analysis.ops.tensor_values import ALLOC_TENSOR, TO_TENSOR
from pydps._graphs import post_order
from pydps._mlir.joins import Join
from pydps._mlir.layouts import Layout, static
from pydps._mlir.ops import argument_number, defining_op, is_tensor, result_number


class Form(NamedTuple):
    """A guess at a buffer's memory space and layout. A wrong one costs a copy, and no more."""

    space: ir.Attribute | None = None
    is_window: bool = False

    def as_type(self, tensor: ir.Type) -> ir.Type:
        if not tensor.has_rank:
            return ir.UnrankedMemRefType.get(tensor.element_type, self.space)
        plain = ir.MemRefType.get(tensor.shape, tensor.element_type, None, self.space)
        any_layout = Layout(tuple(map(static, tensor.shape)), (None,) * tensor.rank, None)
        return any_layout.as_type(plain) if self.is_window else plain


class Forms:
    """The forms of one function's tensors, each worked out once."""

    def __init__(self, joins: Iterable[Join]) -> None:
        self._joins = {receiver: join for join in joins for receiver in join.receivers}
        self._forms: dict[ir.Value, Form] = {}
        self._seen: set[ir.Value] = set()

    def of(self, tensor: ir.Value) -> Form:
        for value in post_order([tensor], self._sources, self._seen):
            sources = [self._forms.get(source, Form()) for source in self._sources(value)]
            self._forms[value] = self._derived(value, sources)
        return self._forms[tensor]

    def _sources(self, tensor: ir.Value) -> list[ir.Value]:
        """The tensors that `tensor` is a view of, one of, or a changed copy of."""
        if join := self._joins.get(tensor):
            return [edge.value for edge in join.edges[: 1 if join.is_carried else None]]
        op = defining_op(tensor)
        if op is None:
            holder = tensor.owner.owner.operation
            if holder.name != "scf.forall":
                return []
            from_end = argument_number(tensor) - len(tensor.owner.arguments)
            return [holder.operands[len(holder.operands) + from_end]]
        if op.name in ("arith.select", ALLOC_TENSOR):
            return [value for value in op.operands if value.type == tensor.type]
        index = 0 if op.name in VIEW_OPS else destination_index(op, result_number(tensor))
        return [op.operands[index]] if index is not None and is_tensor(tensor.type) else []

    def _derived(self, tensor: ir.Value, sources: list[Form]) -> Form:
        op, join = defining_op(tensor), self._joins.get(tensor)
        name = "" if op is None else op.name
        if op is not None and name == TO_TENSOR:
            layout = Layout.of(op.operands[0].type)
            return Form(op.operands[0].type.memory_space, not (layout and layout.is_dense))
        if op is not None and name == ALLOC_TENSOR and "memory_space" in op.attributes:
            return Form(op.attributes["memory_space"])
        spaces = {str(source.space): source.space for source in sources}
        shares_buffer = not join.is_carried if join else name in (*VIEW_OPS, "arith.select")
        return Form(
            spaces.popitem()[1] if len(spaces) == 1 else None,
            name == "tensor.extract_slice" or (shares_buffer and any(s.is_window for s in sources)),
        )
