"""The whole picture."""

from collections.abc import Collection
from heapq import nlargest, nsmallest

from msgspec.structs import replace

from sandbox.advice import workloads
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.indexes.resources import oldest_first
from sandbox.engine.kubelet.timing import settings_of
from sandbox.engine.objects.built_in import BUILT_IN
from sandbox.engine.objects.kinds import SIMULATED, WORKLOADS
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Resource
from sandbox.engine.simulation import Simulation
from sandbox.picture.fleet import fleet_of, gauges_of, tightest
from sandbox.picture.nodes import mark, marks_on, row
from sandbox.picture.quotas import meter
from sandbox.picture.types import Blocked, KeptObject, Picture, Totals, WorkloadRow

MOST_LISTED = 200
ALL_OPEN_UP_TO = 12
MOST_ROWS = 200
_DRAWN_ELSEWHERE = {"Node", "Namespace", "ResourceQuota", "ControllerRevision", *WORKLOADS}


def draw(simulation: Simulation, open_nodes: Collection[str] = (), resource: str = "memory") -> Picture:
    return with_rows_open(simulation, _overview(simulation, resource), open_nodes)


def with_rows_open(simulation: Simulation, picture: Picture, names: Collection[str]) -> Picture:
    """The same picture of this engine, with the pods of these nodes too."""
    cluster, rows = simulation.cluster, {each.name: each for each in picture.nodes}
    nodes, resource = cluster.nodes.by_name, picture.resource
    for name in nodes.keys() & names:
        if name not in rows:
            rows[name] = row(cluster, nodes[name], resource, opened=True)
        elif rows[name].pods is None:
            rows[name] = replace(rows[name], pods=marks_on(cluster, nodes[name], resource))
    return replace(picture, nodes=tuple(sorted(rows.values(), key=lambda each: nodes[each.name].node.serial)))


def _overview(simulation: Simulation, resource: str) -> Picture:
    cluster = simulation.cluster
    nodes = cluster.nodes.derived("oldest first", lambda: _oldest_nodes_first(cluster))
    resources = cluster.nodes.derived("resources", lambda: _resources_of(nodes))
    resource = resource if resource in resources else "memory"
    fleet = fleet_of(cluster, nodes) if len(nodes) > MOST_ROWS else None
    gauges = gauges_of(cluster, fleet, resource) if fleet else {}
    tight = tightest(gauges, simulation.now)
    unusual = [pod for pod in cluster.pods.values() if pod.phase != "Running" or pod.deleted is not None]
    not_running = [pod for pod in unusual if pod.phase != "Running"]
    pending = [pod for pod in not_running if not pod.node]
    ended = [pod for pod in not_running if pod.phase == "Failed" or pod.phase == "Succeeded"]
    quotas, tops = cluster.of_kind("ResourceQuota"), workloads.top_workloads(cluster)
    others = oldest_first(
        each
        for kind, of_kind in cluster.index.by_kind.items()
        if kind not in _DRAWN_ELSEWHERE
        for each in of_kind.values()
        if each.key not in BUILT_IN
    )
    return Picture(
        now=simulation.now,
        next_due=simulation.next_due(),
        resource=resource,
        resources=resources,
        totals=Totals(
            nodes=len(nodes),
            nodes_under_pressure=sum(bool(node.pressures) for node in nodes),
            pods=len(cluster.pods),
            running=len(cluster.pods) - len(not_running),
            terminating=len(unusual) - len(not_running),
            pending=len(pending),
            ended=len(ended),
            workloads=len(tops),
            quotas=len(quotas),
            others=len(others),
            allocatable=sum(node.allocatable.get(resource, 0) for node in nodes),
            requested=cluster.nodes.total_booked(resource),
        ),
        namespaces=tuple(each.name for each in cluster.of_kind("Namespace")[:MOST_LISTED]),
        nodes=tuple(
            row(cluster, node, resource, opened=len(nodes) <= ALL_OPEN_UP_TO or node.name in tight)
            for node in nodes
            if not fleet or node.name in tight
        ),
        fleet=fleet,
        gauges=tuple(gauges.values()),
        tightest=tight,
        pending=tuple(mark(cluster, pod, resource) for pod in nsmallest(MOST_LISTED, pending, key=by_serial)),
        ended=tuple(
            mark(cluster, pod, resource) for pod in nlargest(MOST_LISTED, ended, key=lambda pod: pod.version)
        ),
        quotas=tuple(meter(cluster, quota) for quota in quotas[:MOST_LISTED]),
        workloads=tuple(workload_row(cluster, each) for each in tops[:MOST_LISTED]),
        others=tuple(
            KeptObject(each.kind, each.namespace, each.name, each.kind in SIMULATED)
            for each in others[:MOST_LISTED]
        ),
        rearranges=settings_of(cluster).rearrange,
    )


def _resources_of(nodes: list[NodeShape]) -> tuple[str, ...]:
    others = {name for node in nodes for name, amount in node.allocatable.items() if amount}
    return tuple(dict.fromkeys(["memory", "cpu", *sorted(others)]))


def _oldest_nodes_first(cluster: Cluster) -> list[NodeShape]:
    return sorted(cluster.nodes.by_name.values(), key=lambda node: node.node.serial)


def workload_row(cluster: Cluster, workload: Resource) -> WorkloadRow:
    blocked = None
    if retry := workloads.retry(cluster, workload):
        denial = retry.denial
        blocked = Blocked(
            denial.quota,
            denial.message,
            f"{workload.name} cannot create a {retry.creating}: {denial.because()}.",
            retry.at,
        )
    wanted, ready, updated = workloads.counts(workload)
    return WorkloadRow(
        workload.kind,
        workload.namespace,
        workload.name,
        wanted,
        ready,
        updated,
        "replicas" in workload.spec,
        blocked,
    )
