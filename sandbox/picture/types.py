"""What the page draws. Times are simulated milliseconds, memory is bytes, CPU is millicores."""

from typing import Literal

import msgspec

from sandbox.advice.pods import PodState
from sandbox.engine.objects.resources import Qos
from sandbox.engine.records import Curve


class Drawn(msgspec.Struct, frozen=True, rename="camel"):
    pass


class PodMark(Drawn, frozen=True):
    namespace: str
    name: str
    workload: str  # `Deployment/web`; empty for a bare pod
    node: str  # empty until bound
    state: PodState
    qos: Qos
    priority: int
    scheduler: str  # empty if its own was bypassed
    request: int
    limit: int | None  # None when some container has none
    cpu_request: int
    requests: dict[str, int]  # of every resource, whichever is drawn
    usage: Curve  # from now on: straight between points, flat after the last
    assumed: bool  # nobody stated its usage, so it is taken to use what it requests
    restarts: int
    restart_at: int | None  # while it backs off
    eviction_rank: int | None  # 1 goes next; given while its node is under pressure
    note: str  # why it is Pending, or how it ended


class NodeRow(Drawn, frozen=True):
    name: str
    zone: str
    ready: bool
    cordoned: bool
    pressures: tuple[str, ...]  # conditions that hold, such as MemoryPressure
    taints: tuple[str, ...]
    capacity: int
    allocatable: int
    system: Curve  # used outside pods
    used: Curve  # by pods
    requested: int
    limits: int
    unlimited: int  # pods with no limit
    hard_line: int  # eviction starts when system + used passes this
    soft_line: int | None
    soft_deadline: int | None  # when the soft threshold's grace period ends
    cpu_allocatable: int
    cpu_requested: int
    free: dict[str, int]  # allocatable less requests, of every resource that it has
    pod_count: int
    pods: tuple[PodMark, ...] | None  # those holding room, oldest first; None unless the row is open


Trouble = Literal["", "pressure", "not-ready"]


class Gauge(Drawn, frozen=True, array_like=True, gc=False):
    """`[trouble, requested, used]`, in thousandths of the node's hard line and with the system's part."""

    trouble: Trouble
    requested: int | None  # None if the node has none of the resource
    used: Curve


class Zone(Drawn, frozen=True):
    name: str
    nodes: tuple[str, ...]  # oldest first


class Fleet(Drawn, frozen=True):
    """Every node of a cluster too large for rows."""

    zones: tuple[Zone, ...]


class Holder(Drawn, frozen=True):
    name: str  # a pod, or `+N more`
    workload: str
    amount: float
    text: str
    terminating: bool


class QuotaItem(Drawn, frozen=True):
    resource: str
    used: float
    hard: float
    used_text: str
    hard_text: str
    holders: tuple[Holder, ...]


class QueuedPod(Drawn, frozen=True):
    """Waits for room in a quota, which is not stock Kubernetes: see `kubesandbox/over-quota`."""

    name: str  # a pod, or `+N more`
    workload: str
    priority: int
    wants: str  # what it will be charged: `pods=1, requests.memory=512Mi`


class QuotaMeter(Drawn, frozen=True):
    namespace: str
    name: str
    items: tuple[QuotaItem, ...]
    queued: tuple[QueuedPod, ...] = ()  # first in line first
    queues: bool = False  # its namespace has opted in to that


class Blocked(Drawn, frozen=True):
    """A controller whose pods the API server refuses."""

    quota: str  # the quota that refused, if one did
    message: str  # Kubernetes' words
    sentence: str
    retry_at: int | None


class WorkloadRow(Drawn, frozen=True):
    kind: str
    namespace: str
    name: str
    wanted: int
    ready: int
    updated: int
    scalable: bool  # through spec.replicas
    blocked: Blocked | None


class KeptObject(Drawn, frozen=True):
    kind: str
    namespace: str
    name: str
    simulated: bool  # False: kept, but it plays no part


class Totals(Drawn, frozen=True):
    """Counts over the whole cluster, since the lists are cut short in a large one."""

    nodes: int
    nodes_under_pressure: int
    pods: int
    running: int
    terminating: int  # of those running
    pending: int
    ended: int
    workloads: int
    quotas: int
    others: int
    allocatable: int
    requested: int


class Picture(Drawn, frozen=True):
    now: int
    next_due: int | None  # the engine's next turn; until then only usage moves
    resource: str  # what requests, limits, usage and capacity are amounts of; memory unless asked otherwise
    resources: tuple[str, ...]  # that the nodes have
    totals: Totals
    namespaces: tuple[str, ...]
    nodes: tuple[NodeRow, ...]  # with a fleet, only the tightest and the open ones
    fleet: Fleet | None  # beyond 200 nodes
    gauges: tuple[Gauge, ...]  # of the fleet's nodes, zone after zone
    tightest: tuple[str, ...]  # of the fleet's nodes, the tightest first
    pending: tuple[PodMark, ...]
    ended: tuple[PodMark, ...]  # Failed and Succeeded pods, latest first
    quotas: tuple[QuotaMeter, ...]
    workloads: tuple[WorkloadRow, ...]
    others: tuple[KeptObject, ...]
    rearranges: bool  # by itself, which is not stock Kubernetes


class FeedItem(Drawn, frozen=True):
    at: int
    warning: bool
    reason: str
    kind: str
    namespace: str
    name: str
    message: str  # Kubernetes' words; empty for what Kubernetes has no event for, such as an OOM kill
    sentence: str
    node: str  # where it happened, if on a node
    ending: Literal["evicted", "oom-killed", "preempted"] | None  # draw a ghost on `node`


class NodeVerdict(Drawn, frozen=True):
    name: str
    fits: bool
    reasons: tuple[str, ...]
    scores: dict[str, int]  # weighted, by plugin


class RankLine(Drawn, frozen=True):
    namespace: str
    name: str
    usage: int
    request: int
    priority: int
    critical: bool


class ContainerLine(Drawn, frozen=True):
    name: str
    request: int
    limit: int | None
    usage: int
    restarts: int


class Explanation(Drawn, frozen=True):
    """Why a pod is where it is."""

    pod: PodMark
    verdict: str  # one sentence
    details: tuple[str, ...]  # further sentences, in reading order
    message: str  # Kubernetes' own words, if it has any
    caveats: tuple[str, ...]  # what could change the answer and is not modelled
    decided_at: int | None
    nodes: tuple[NodeVerdict, ...]  # the scheduler's last decision, best first
    ranking: tuple[RankLine, ...]  # as it stood when this pod was evicted
    containers: tuple[ContainerLine, ...]
