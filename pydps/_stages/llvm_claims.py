"""The attributes that make promises to LLVM, and what is left of them after a rewrite."""

from __future__ import annotations

from collections.abc import Mapping

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.graphs import post_order
from pydps._analysis.model import Model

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
_TRUE_OF_OUT_PARAMS = ("llvm.noalias", "llvm.nonnull", "llvm.noundef")
_NOT_WRITTEN = ("llvm.readnone", "llvm.readonly")
_NOT_READ = ("llvm.readnone", "llvm.writeonly")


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


def for_other_results(of_argument: Mapping[str, ir.Attribute]) -> dict[str, ir.Attribute]:
    return {name: value for name, value in of_argument.items() if name != "llvm.returned"}


def as_dict(tags: ir.DictAttr) -> dict[str, ir.Attribute]:
    return {entry.name: entry.attr for entry in tags}


def drop_claims_not_to_read(models: Mapping[Function, Model]) -> None:
    """A function reads back what it computes in its caller's buffer, and so do its callers."""
    callers: dict[Function, list[Function]] = {function: [] for function in models}
    for function, model in models.items():
        for site in model.calls:
            callers[site.callee].append(function)
    readers = [function for function in models if function.may_read_more]
    stale = set(post_order(readers, callers.__getitem__))
    calls = [
        site.node.op for model in models.values() for site in model.calls if site.callee in stale
    ]
    for op in (*(function.op for function in stale), *calls):
        drop_memory_claims(op)
        if "arg_attrs" in op.attributes:
            op.attributes["arg_attrs"] = ir.ArrayAttr.get(
                [
                    ir.DictAttr.get({n: v for n, v in as_dict(tags).items() if n not in _NOT_READ})
                    for tags in op.attributes["arg_attrs"]
                ]
            )
