"""A sandbox's history as the makings of a lesson."""

import msgspec

from sandbox.advice import workloads
from sandbox.engine.records import Json
from sandbox.history import exports, past
from sandbox.models import Sandbox

_MOST_GOALS = 20


class Draft(msgspec.Struct):
    """`parts` are its steps, cut where the cluster had run. `goals` are what holds of the present."""

    seed: int
    parts: list[list[Json]]
    goals: list[Json]


def draft_of(sandbox: Sandbox) -> Draft:
    parts: list[list[Json]] = [[]]
    for step in exports.scenario_of(sandbox)["steps"]:
        if parts[-1] and "run" in parts[-1][-1] and "run" not in step:
            parts.append([])
        parts[-1].append(step)
    cluster = past.present(sandbox.id)[1].cluster
    goals = []
    for each in workloads.top_workloads(cluster):
        if (ready := workloads.counts(each).ready) and "replicas" in each.spec:
            target = {"kind": each.kind, "namespace": each.namespace, "name": each.name}
            status = {"readyReplicas": ready, "replicas": ready}
            text = f"`{each.name}` has {ready} of {ready} pods ready"
            goals.append({"text": text, "expect": target | {"has": {"status": status}}})
    nodes = len(cluster.nodes.by_name)
    goals.append({"text": f"The number of nodes is {nodes}", "expect": {"kind": "Node", "count": nodes}})
    return Draft(sandbox.seed, parts, goals[-_MOST_GOALS:])
