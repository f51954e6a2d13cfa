"""Runs each `async.execute` task at once, and reports for how long it could have been running."""

from mlir import ir

from pydps._check.editing import at
from pydps._check.races import Event, Races, report
from pydps._check.symbols import nested_ops


def inline_tasks(module: ir.Module, races: Races | None) -> None:
    """Inline each task, unless its results go anywhere but to an await or to another task."""
    tasks = [op for name, op in nested_ops(module.operation) if name == "async.execute"]
    users = (use.owner.name for task in tasks for result in task.results for use in result.uses)
    if all(name in ("async.await", "async.execute") for name in users):
        for task in tasks:
            _inline(task, races)


def _inline(task: ir.Operation, races: Races | None) -> None:
    (block,) = task.regions[0].blocks
    *body, end = list(block.operations)
    where = ir.InsertionPoint(task)
    description = f"the task{at(task.location)} and the code that runs beside it"
    number = races.fork(description, where) if races else None
    for op in body:
        op.move_before(task)
    waits = [(use.owner.operation, use.operand_number) for r in task.results for use in r.uses]
    if number is not None:
        report(Event.NEXT, where, number)
        for user, _ in waits:
            report(Event.JOIN, ir.InsertionPoint(user), number)
    values = dict(zip(list(task.results)[1:], end.operands, strict=True))
    for user, operand in waits:
        if user.name == "async.await":
            for result in user.results:
                result.replace_all_uses_with(values[user.operands[0]])
            user.erase()
        elif (value := values.get(user.operands[operand])) is not None:
            arguments = user.regions[0].blocks[0].arguments
            arguments[operand - len(user.operands)].replace_all_uses_with(value)
    # A later task still names the results, though it no longer needs them.
    for result in task.results:
        stand_in = ir.Operation.create("ub.poison", [result.type], ip=where)
        result.replace_all_uses_with(stand_in.result)
    task.erase()
