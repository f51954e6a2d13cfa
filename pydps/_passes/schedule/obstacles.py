"""Says what keeps a schedule from needing less."""

from collections.abc import Mapping
from operator import attrgetter

from pydps._passes.schedule.describe import Describer
from pydps._passes.schedule.draft import Draft
from pydps._report.text import in_units
from pydps._report.values import Obstacle
from pydps._scheduling.graph import Given, Graph, Node
from pydps._scheduling.schedules import Schedule
from pydps._scheduling.search import Search

# A next step is one that saves at least a tenth.
_NEXT_STEP = 0.9


def what_stops(
    draft: Draft,
    searches: Mapping[Graph, Search],
    schedules: Mapping[Graph, Schedule],
    *,
    is_over_budget: bool,
) -> Obstacle | None:
    peaks = [
        (schedules.get(graph) or searches[graph].as_it_is, graph, subject)
        for subject in draft.subjects
        for graph in subject.graphs
    ]
    if not peaks:
        return Obstacle("untileable", None, "there is no linalg or TOSA op on tensors to schedule")
    schedule, graph, subject = max(peaks, key=lambda each: each[0].peak)
    if schedule.peak <= 0:
        return None
    search, describer = searches[graph], draft.describer(subject)
    stage = max(schedule.stages, key=attrgetter("bytes"))
    if further := search.at_any_cost(int(schedule.peak * _NEXT_STEP)):
        share = further.extra_work / max(graph.arithmetic, 1)
        words = f"about {in_units(further.peak)} would take {share:.0%} more arithmetic, or many"
        words += " more loops" if is_over_budget else " more loops; --memory-budget allows that"
        return Obstacle("arithmetic", describer.position(stage.node), words)
    while stage.inner and stage.inner.peak > stage.outer_bytes:
        stage = max(stage.inner.stages, key=lambda each: each.outer_bytes)
    live = [node for node in stage.live if not isinstance(node, Given)]
    return _why_whole(max(live, key=lambda n: (n.bytes, n.position), default=stage.node), describer)


def _why_whole(node: Node, describer: Describer) -> Obstacle:
    # Not "the largest": the graph sees neither dynamic sizes nor what is live around its block.
    subject = "a tensor that is live there"
    users = list(node.users)
    for user in users:
        users += user.users if user.is_view else []
    for each in (node, *users):
        if type(each) is Node or each.is_pinned or each.epoch != node.epoch:
            verb = "is made by" if each is node else "is used by"
            why = "an op that cannot be tiled, or that comes after one with unknown effects"
            position = describer.position(each) or describer.position(node)
            return Obstacle("untileable", position, f"{subject} {verb} {why}")
    if node.is_exposed:
        why = "is read by index, in a region, or through an op such as a strided slice"
        return Obstacle("untileable", describer.position(node), f"{subject} {why}")
    words = (
        "is needed whole, or by ops so far apart that computing it in parts would repeat too much"
    )
    return Obstacle("needed-whole", describer.position(node), f"{subject} {words}")
