"""Reads calls, through the callee's summary, and returns."""

from collections.abc import Hashable

from mlir import ir

from pydps._analysis.model.function_model import CallSite, Model
from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Access, Kind, Storage
from pydps._analysis.model.subsets import WHOLE
from pydps._analysis.model.summaries import PENDING, Use
from pydps._analysis.model.symbolic import Atom, Expr, sole_atom
from pydps._analysis.ops.annotations import READ_ONLY, SCRATCH, WAS_TENSOR
from pydps._analysis.ops.effects import FREE, HAND_OVER, OVERWRITE, READ, USE, WRITE, is_plain_data
from pydps._analysis.scan.read_effects import read_effects
from pydps._analysis.scan.recorder import Recorder
from pydps._convention import RESULT, Signature
from pydps._mlir.ops import argument_number, is_buffer

_EFFECT_BY_TAG = {READ_ONLY: READ, SCRATCH: READ | WRITE, RESULT: OVERWRITE}


def read_return(recorder: Recorder, node: Node) -> None:
    recorder.model.returns.append(node)
    for number, value in enumerate(node.op.operands):
        if is_buffer(value.type):
            storage = recorder.typed_operand(node, number, READ | HAND_OVER).storage
            function = recorder.model.function.op
            storage.rely_on_alignment(*promised_alignment(node, function, "res_attrs", number))


def promised_alignment(
    node: Node, op: ir.Operation, attributes: str, number: int
) -> tuple[Node | None, int]:
    """The alignment that LLVM is told an argument or a result has; with `node`, if there is one."""
    lists = op.attributes.get(attributes)
    if lists is None or number >= len(lists) or "llvm.align" not in lists[number]:
        return None, 1
    return node, getattr(lists[number]["llvm.align"], "value", 1)


def read_call(recorder: Recorder, node: Node) -> None:
    callee = recorder.model.function.callee_of(node.op)
    holders = (node.op, callee.op) if callee else ()
    for holder in (each for each in holders if "arg_attrs" in each.attributes):
        for number, value in enumerate(node.op.operands):
            if is_buffer(value.type):
                promise = promised_alignment(node, holder, "arg_attrs", number)
                recorder.view(value, node).storage.rely_on_alignment(*promise)
    summary = recorder.model.summaries.get(callee) if callee else None
    if callee is None or summary is None:
        effects = callee and recorder.reading.declared.functions.get(callee.name)
        if effects:
            read_effects(recorder, node, node.op, effects)
        elif callee and not callee.has_body:
            _read_external(recorder, node, callee.signature)
        else:
            recorder.unknown_op(node)
        return
    buffers = [n for n, value in enumerate(node.op.operands) if is_buffer(value.type)]
    uses: dict[Hashable, Use] = {number: Use(USE) for number in buffers}
    uses.update(summary.uses)
    actuals = {key: _read_use(recorder, node, key, use) for key, use in uses.items()}
    site = CallSite(node, callee, summary, actuals)
    recorder.model.calls.append(site)
    recorder.model.tasks |= summary.tasks
    recorder.model.may_synchronize |= summary.may_synchronize
    if summary.may_stop:
        recorder.may_stop(node)
    _read_results(recorder, site)


def _read_external(recorder: Recorder, node: Node, declared: Signature) -> None:
    """Read a call of a declaration. It cannot keep a tensor's buffer, or an out-param."""
    has_unknown_operand = False
    for number, argument in enumerate(declared.arguments):
        known = [effect for tag, effect in _EFFECT_BY_TAG.items() if tag in argument.tags]
        if is_buffer(argument.type):
            view = recorder.typed_operand(node, number, known[0] if known else READ | WRITE).view
            if not known:
                recorder.capture(node, view)
        has_unknown_operand |= not (known or is_plain_data(argument.type))
    recorder.meet_other_code(node, may_synchronize=has_unknown_operand)
    recorder.may_stop(node)
    for value, result in zip(node.op.results, declared.results, strict=True):
        if WAS_TENSOR in result.tags:
            recorder.storage(Kind.RECEIVED, value, node)
        elif is_buffer(value.type):
            recorder.unknown(value, node)


def _read_use(recorder: Recorder, node: Node, key: Hashable, use: Use) -> Access:
    if isinstance(key, int):
        access = recorder.typed_operand(node, key, use.effect)
    else:
        access = recorder.access(node, recorder.shared(key).view, use.effect)
    storage = access.storage
    if use.captures:
        recorder.capture(node, access.view)
    if use.effect & FREE:
        storage.why_fixed = Refusal(Reason.ESCAPES, node)
    if use.alignment:
        storage.rely_on_alignment(node, use.alignment)
    if use.needs_identity:
        storage.needs_identity = node
        if access.subset != WHOLE:
            access.subset, access.is_exact = WHOLE, False
    return access


def _in_callers_terms(model: Model, site: CallSite, expr: Expr) -> Expr:
    def actual(atom: Atom) -> Expr:
        if atom is sole_atom(PENDING):
            return PENDING
        value = site.node.op.operands[argument_number(atom.value)]
        return model.indices.of(value) if atom.axis is None else model.views[value].shape[atom.axis]

    return model.symbols.unless_wrapping(model.symbols.substitute(expr, actual))


def _read_results(recorder: Recorder, site: CallSite) -> None:
    node, summary, model = site.node, site.summary, recorder.model
    callees_own: Storage | None = None
    for number, (value, result) in enumerate(zip(node.op.results, summary.results, strict=True)):
        numbers = [n if n is None else _in_callers_terms(model, site, n) for n in result.numbers]
        if not is_buffer(value.type):
            if numbers and numbers[0] is not None:
                recorder.indices.define(value, numbers[0])
        elif summary.is_fresh(number):
            received = recorder.storage(Kind.RECEIVED, value, node, numbers)
            received.is_window, received.may_repeat = result.is_window, result.may_repeat
            received.alignment, received.may_be_absent = result.alignment, result.may_be_absent
            if result.may_be_absent:
                received.why_fixed = Refusal(Reason.RETURNED, node)
        else:
            keys = [key for key in site.actuals if key in result.shared]
            sources = [site.actuals[key].view for key in keys]
            if result.fresh:
                # The results may share it, so it is one storage, and nobody knows who frees it.
                callees_own = callees_own or recorder.storage(Kind.RECEIVED, value, node)
                callees_own.why_fixed = Refusal(Reason.RETURNED, node)
                if result.is_captured:
                    callees_own.capture = Refusal(Reason.ESCAPES, node)
                model.views.pop(value, None)
                sources.append(callees_own.view)
            alias = recorder.alias(value, node, sources, numbers)
            alias.is_choice = result.whole_argument is not None
            alias.may_repeat, alias.alignment = result.may_repeat, result.alignment
            alias.may_be_absent = result.may_be_absent
            for key, source in zip(keys, alias.sources, strict=False):
                source.subset = site.actuals[key].subset
