"""The attributes that make promises to LLVM, and what is left of them under a new signature."""

from __future__ import annotations

from collections.abc import Mapping

from mlir import ir

# What a function may claim about the memory that it touches. On buffers, and with out-params or a
# workspace, it touches more.
_MEMORY_CLAIMS = frozenset(
    {
        "allockind",
        "allocsize",
        "argmemonly",
        "inaccessiblemem_or_argmemonly",
        "inaccessiblememonly",
        "memory",
        "memory_effects",
        "readnone",
        "readonly",
        "speculatable",
        "writeonly",
    }
)
# Of all that LLVM can be told about a result, these hold for the buffer that a caller gives for it.
_TRUE_OF_OUT_PARAMS = ("llvm.dereferenceable", "llvm.noalias", "llvm.nonnull", "llvm.noundef")
_NOT_WRITTEN = ("llvm.readnone", "llvm.readonly")


def drop_memory_claims(op: ir.Operation) -> None:
    """Those of a function or of a call."""
    attributes = op.attributes
    for name in list(attributes):
        bare = name.removeprefix("llvm.")
        if bare in _MEMORY_CLAIMS:
            del attributes[name]
        elif bare == "passthrough" and isinstance(entries := attributes[name], ir.ArrayAttr):
            attributes[name] = ir.ArrayAttr.get([e for e in entries if not _claims_memory(e)])


def _claims_memory(entry: ir.Attribute) -> bool:
    """An entry is a name, or a name and a value."""
    name = entry[0] if isinstance(entry, ir.ArrayAttr) and len(entry) else entry
    return isinstance(name, ir.StringAttr) and name.value in _MEMORY_CLAIMS


def for_out_param(of_result: Mapping[str, ir.Attribute]) -> dict[str, ir.Attribute]:
    return {
        name: value
        for name, value in of_result.items()
        if name in _TRUE_OF_OUT_PARAMS or not name.startswith("llvm.")
    }


def for_written_argument(of_argument: Mapping[str, ir.Attribute]) -> dict[str, ir.Attribute]:
    return {name: value for name, value in of_argument.items() if name not in _NOT_WRITTEN}
