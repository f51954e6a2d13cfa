"""The attributes that make promises to LLVM, and what is left of them after a rewrite."""

from collections.abc import Container

from mlir import ir

from pydps._analysis.ops.annotations import PREFIX, READS_BACK
from pydps._analysis.program import Program
from pydps._convention import Parameter
from pydps._mlir.layouts import plain_type
from pydps._mlir.ops import as_dict

# What a function may claim about the memory that it touches. On buffers, and with out-params or a
# workspace, it touches more.
_MEMORY_CLAIMS = frozenset({
    "allockind", "allocsize", "argmemonly", "inaccessiblemem_or_argmemonly", "inaccessiblememonly",
    "memory", "memory_effects", "readnone", "readonly", "speculatable", "writeonly",
})  # fmt: skip
# Of all that LLVM can be told about a result, these hold for the buffer that a caller gives for it.
_TRUE_OF_OUT_PARAMS = ("llvm.noalias", "llvm.nonnull", "llvm.noundef")
IS_RETURNED = "llvm.returned"
NOT_WRITTEN = ("llvm.readnone", "llvm.readonly")
_NOT_READ = ("llvm.readnone", "llvm.writeonly")


def drop_claims(op: ir.Operation, of_arguments: Container[str] = ()) -> None:
    """Drop what a function or a call claims about memory, and those tags of its arguments."""
    attributes = op.attributes
    if "arg_attrs" in attributes:
        kept = (
            {n: v for n, v in as_dict(e).items() if n not in of_arguments}
            for e in attributes["arg_attrs"]
        )
        attributes["arg_attrs"] = ir.ArrayAttr.get(list(map(ir.DictAttr.get, kept)))
    for name in list(attributes):
        bare = name.removeprefix("llvm.")
        if bare in _MEMORY_CLAIMS:
            del attributes[name]
        elif bare == "passthrough" and isinstance(entries := attributes[name], ir.ArrayAttr):
            attributes[name] = ir.ArrayAttr.get([e for e in entries if not _claims_memory(e)])


def _claims_memory(entry: ir.Attribute) -> bool:
    """Whether an entry of `passthrough`, a name or a name and a value, is such a claim."""
    name = entry[0] if isinstance(entry, ir.ArrayAttr) and len(entry) else entry
    return isinstance(name, ir.StringAttr) and name.value in _MEMORY_CLAIMS


def out_param_for(result: Parameter) -> Parameter:
    """The argument that takes the place of a buffer result, with the tags that stay true."""
    false = (name for name in result.tags if name.startswith(("llvm.", PREFIX)))
    kept = result.without(*set(false).difference(_TRUE_OF_OUT_PARAMS))
    return Parameter(plain_type(result.type), kept.tags)


def drop_claims_not_to_read(program: Program) -> None:
    """Drop `writeonly` and the like where a function now reads back what it computes in place."""
    stale = program.and_their_callers(each for each in program.defined if each.has(READS_BACK))
    sites = (site for model in program.models.values() for site in model.calls)
    calls = [site.node.op for site in sites if site.callee in stale]
    for op in (*(function.op for function in stale), *calls):
        drop_claims(op, _NOT_READ)
