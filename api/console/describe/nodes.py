"""A node, with what its pods have asked of it."""

from api.console.describe import parts
from api.console.describe.parts import Lines, indented, ruled, section
from api.console.session import Session
from api.console.text import cell_text
from api.kube.tables.cluster import node_roles
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.quantity import ZERO, Amounts, add_to, amounts
from sandbox.engine.objects.resources import COMPUTE, STORAGE
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Json, Pod

_POD_COLUMNS = ("Namespace", "Name", "CPU Requests", "CPU Limits", "Memory Requests", "Memory Limits", "Age")


def node(session: Session, item: Json) -> Lines:
    """Without the lease, addresses and system information, which only a real kubelet has."""
    metadata, status = item["metadata"], item["status"]
    shape = NodeShape(session.cluster.resources[f"Node//{metadata['name']}"])
    yield from parts.identity(item)
    yield f"Roles:\t{node_roles(item)}"
    yield from parts.labels_of(item)
    yield from parts.annotations_of(item)
    yield f"CreationTimestamp:\t{parts.date(metadata['creationTimestamp'])}"
    yield from parts.listing("Taints", map(str, sorted(shape.taints, key=lambda t: (t.effect, t.key))))
    yield f"Unschedulable:\t{cell_text(shape.cordoned)}"
    yield from section("Conditions", _conditions(status))
    yield from parts.amounts("Capacity", status["capacity"])
    yield from parts.amounts("Allocatable", status["allocatable"])
    pods = sorted(session.cluster.pods_on(shape.name), key=lambda pod: pod.key)
    allocatable = amounts(status["allocatable"])
    yield f"Non-terminated Pods:\t({len(pods)} in total)"
    yield from indented(_pods(session, pods, allocatable))
    yield from section("Allocated resources", _totals(session, pods, allocatable))


def _conditions(status: Json) -> Lines:
    yield from ruled("Type", "Status", "LastHeartbeatTime", "LastTransitionTime", "Reason", "Message")
    for each in status["conditions"]:
        dates = (parts.date(each.get(field)) for field in ("lastHeartbeatTime", "lastTransitionTime"))
        state = " \t".join([each.get("type", ""), each.get("status", ""), *dates, each.get("reason", "")])
        yield f"{state} \t{each.get('message', '')}"


def _pods(session: Session, pods: list[Pod], allocatable: Amounts) -> Lines:
    # kubectl leaves an empty column between most of these.
    for line in ruled(*_POD_COLUMNS):
        yield line.replace("\t", "\t\t", 2).replace("\t\t", "\t", 1)
    for pod in pods:
        shape = session.cluster.shape(pod)
        sides = (shape.stated_requests, shape.stated_limits)
        shares = "\t".join(_share(side, resource, allocatable) for resource in COMPUTE for side in sides)
        yield f"{pod.namespace}\t{pod.name}\t\t{shares}\t{session.clock.since(timestamp(pod.created))}"


def _totals(session: Session, pods: list[Pod], allocatable: Amounts) -> Lines:
    requests: Amounts = {}
    limits: Amounts = {}
    for shape in map(session.cluster.shape, pods):
        add_to(requests, shape.stated_requests)
        add_to(limits, shape.stated_limits)
    yield "(Total limits may be over 100 percent, i.e., overcommitted.)"
    yield from ruled("Resource", "Requests", "Limits")
    huge_pages = sorted(name for name in allocatable if name.startswith("hugepages-"))
    standard = (*COMPUTE, STORAGE, *huge_pages)
    for name in standard:
        yield f"{name}\t{_share(requests, name, allocatable)}\t{_share(limits, name, allocatable)}"
    for name in sorted(allocatable.keys() - {*standard, "pods"}):
        yield f"{name}\t{requests.get(name, ZERO)}\t{limits.get(name, ZERO)}"


def _share(asked: Amounts, resource: str, allocatable: Amounts) -> str:
    amount, room = asked.get(resource, ZERO), allocatable.get(resource, ZERO)
    return f"{amount} ({amount.milli * 100 // room.milli if room.milli else 0}%)"
