"""Moves a fill or a broadcast down to its first use, so that its buffer is live for less time."""

from pydps._analysis.model.storage import node_position
from pydps._analysis.placement.delays import find_delays
from pydps._analysis.placement.workspace_plans import plannable
from pydps._passes.edits.marker import Marker
from pydps._passes.run import Run


def delay_initializers(run: Run) -> bool:
    contexts = (plan.context for plan in run.settled_plans)
    delays = [
        each for c in contexts for each in find_delays(c.overlaps, plannable(c.model, run.options))
    ]
    marker = Marker()
    for node, until, source in sorted(delays, key=node_position):
        node.op.move_before(until.op)
        if source:
            marker.take_over_frees(source)
    marker.sweep()
    return bool(delays)
