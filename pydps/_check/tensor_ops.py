"""The ops that lead from tensors to buffers and back."""

from mlir import ir

from pydps._check.editing import create


def is_tensor(value: ir.Value) -> bool:
    return isinstance(value.type, ir.RankedTensorType)


def buffer_type(type_: ir.Type) -> ir.Type:
    if isinstance(type_, ir.RankedTensorType):
        return ir.MemRefType.get(type_.shape, type_.element_type)
    if isinstance(type_, ir.FunctionType):
        return ir.FunctionType.get(
            [buffer_type(each) for each in type_.inputs],
            [buffer_type(each) for each in type_.results],
        )
    return type_


def copy_of(tensor: ir.Value, where: ir.InsertionPoint) -> ir.Value:
    segments = ir.DenseI32ArrayAttr.get([0, 1, 0])
    return create(
        "bufferization.alloc_tensor", where, [tensor], [tensor.type], operandSegmentSizes=segments
    ).result


def tensor_of(buffer: ir.Value, where: ir.InsertionPoint) -> ir.Value:
    type_ = ir.RankedTensorType.get(buffer.type.shape, buffer.type.element_type)
    restrict = ir.UnitAttr.get()
    return create("bufferization.to_tensor", where, [buffer], [type_], restrict=restrict).result


def buffer_of(tensor: ir.Value, where: ir.InsertionPoint) -> ir.Value:
    """The tensor's own buffer, under a type that any layout fits."""
    type_, dynamic = tensor.type, ir.ShapedType.get_dynamic_stride_or_offset()
    layout = ir.StridedLayoutAttr.get(dynamic, [dynamic] * type_.rank)
    return _to_buffer(tensor, ir.MemRefType.get(type_.shape, type_.element_type, layout), where)


def new_buffer_with(tensor: ir.Value, where: ir.InsertionPoint) -> ir.Value:
    return _to_buffer(copy_of(tensor, where), buffer_type(tensor.type), where)


def _to_buffer(tensor: ir.Value, type_: ir.Type, where: ir.InsertionPoint) -> ir.Value:
    # Without the attribute, One-Shot would make a copy of its own.
    read_only = ir.UnitAttr.get()
    return create("bufferization.to_buffer", where, [tensor], [type_], read_only=read_only).result


def store_in(buffer: ir.Value, tensor: ir.Value, where: ir.InsertionPoint) -> None:
    """Write a tensor to a buffer, through a copy, since it may be a view of that buffer."""
    create("memref.copy", where, [new_buffer_with(tensor, where), buffer])
