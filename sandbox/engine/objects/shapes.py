"""Pod templates and nodes, parsed once into what the scheduler and kubelets ask of them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from sandbox.engine.objects.annotations import MIRROR, OVER_QUOTA, parse_annotations
from sandbox.engine.objects.conditions import condition
from sandbox.engine.objects.containers import (
    Container,
    EmptyDir,
    read_containers,
    read_empty_dirs,
    units,
    with_resources,
)
from sandbox.engine.objects.curves import LARGEST, flat, highest, total
from sandbox.engine.objects.kubelet_config import DEFAULT_CONFIG, KubeletConfig
from sandbox.engine.objects.placement import (
    PREFERRED,
    REQUIRED,
    HostPort,
    NodeRule,
    NodeTerm,
    PodAffinity,
    Spread,
    Taint,
)
from sandbox.engine.objects.quantity import Amounts, Quantity, amounts
from sandbox.engine.objects.readiness import Readiness
from sandbox.engine.objects.resizing import charged_spec
from sandbox.engine.objects.resources import (
    STORAGE,
    Qos,
    all_containers,
    is_sidecar,
    pod_total,
    qos_class,
    stated,
)
from sandbox.engine.objects.thresholds import MemoryLines, Threshold, memory_lines, thresholds_of
from sandbox.engine.records import SECOND, Curve, Json, Resource, Template

CRITICAL_PRIORITY = 2_000_000_000
SCORED_CPU, SCORED_MEMORY = "scored cpu", "scored memory"
"""Requests as the scheduler scores them: a container that states none counts as 100m and 200Mi."""
_UNSTATED = {"cpu": Quantity.parse("100m"), "memory": Quantity.parse("200Mi")}


class PodShape:
    """Shared by every pod of one template. Its requests are what the scheduler and quotas charge."""

    def __init__(self, template: Template) -> None:
        spec = template.spec
        self.template = template
        self.spec = spec
        self.namespace = template.namespace
        self.labels = template.labels
        self.owner = owner = template.owner
        self.owner_task = f"{owner.kind} {owner.kind}/{template.namespace}/{owner.name}" if owner else ""
        self.priority: int = spec.get("priority", 0)
        self.scheduler: str = spec["schedulerName"]
        self.gated = "schedulingGates" in spec
        self.queued = self.gated and {"name": OVER_QUOTA} in spec["schedulingGates"]  # waits for quota
        self.tolerations: list[Json] = spec.get("tolerations", [])
        self._charged = charged_spec(spec, template.resizing) if template.resizing else spec
        self.stated_requests = pod_total(self._charged, "requests")
        self.requests = {name: n for name, n in units(self.stated_requests, 2 * LARGEST).items() if n}
        self.bookings = self.requests | self._scored() | {"pods": 1}

        affinity = spec.get("affinity", {})
        node_affinity = affinity.get("nodeAffinity", {})
        self.node_rule = NodeRule.of(spec.get("nodeSelector"), node_affinity.get(REQUIRED))
        self.node_preferences = tuple(
            [(NodeTerm.of(p.get("preference", {})), p["weight"]) for p in node_affinity.get(PREFERRED, ())]
        )
        self.affinity = PodAffinity.of(affinity, template.namespace) if affinity else None
        self.spreads = [Spread.of(each, self.labels) for each in spec.get("topologySpreadConstraints", ())]
        self._running = [*filter(is_sidecar, spec.get("initContainers", ())), *spec["containers"]]
        self.host_ports = [
            HostPort(port["hostPort"], port["protocol"], port.get("hostIP", "0.0.0.0"))
            for container in self._running
            for port in container.get("ports", ())
            if port.get("hostPort")
        ]

        self.notes = parse_annotations("Pod", template.annotations)
        self.start_up: int = max(self.notes.get("start-up", SECOND), 1)

    def _scored(self) -> dict[str, int]:
        spec, requests = self._charged, self.stated_requests
        if len(spec["containers"]) > 1 or "initContainers" in spec or not _UNSTATED.keys() <= requests.keys():
            # With pod-level requests, only what the pod leaves out altogether is filled in.
            unstated = {
                n: v for n, v in _UNSTATED.items() if not (stated(spec, "requests") and n in requests)
            }
            requests = pod_total(spec, "requests", unstated)
        elif "overhead" in spec:
            requests = pod_total(spec, "requests", _UNSTATED)
        scored = units(requests, 2 * LARGEST)
        return {SCORED_CPU: scored["cpu"], SCORED_MEMORY: scored["memory"]}

    @cached_property
    def qos(self) -> Qos:
        return qos_class(self.spec)

    @cached_property
    def stated_limits(self) -> Amounts:
        return pod_total(self._charged, "limits")

    @cached_property
    def allocated(self) -> PodShape:
        """As its kubelet counts it, which differs in the middle of a resize."""
        if not (resizing := self.template.resizing):
            return self
        return PodShape(
            replace(self.template, spec=with_resources(self.spec, resizing.allocated), resizing=None)
        )

    @cached_property
    def _actual(self) -> Json:
        resizing = self.template.resizing
        return with_resources(self.spec, resizing.actual) if resizing else self.spec

    @cached_property
    def every_container(self) -> tuple[Container, ...]:
        """Sidecars, app containers, then plain init containers."""
        return read_containers(self.allocated.spec, self._actual, self.notes)

    @cached_property
    def containers(self) -> tuple[Container, ...]:
        """Those that last: sidecars, then app containers."""
        return self.every_container[: len(self._running)]

    @cached_property
    def stages(self) -> list[list[int]]:
        """Positions in `every_container`, in the order in which they start. The last holds the apps."""
        position = {container.name: index for index, container in enumerate(self.every_container)}
        inits = [[position[each["name"]]] for each in self.spec.get("initContainers", ())]
        return [*inits, [position[each["name"]] for each in self.spec["containers"]]]

    @cached_property
    def empty_dirs(self) -> dict[str, EmptyDir]:
        return read_empty_dirs(self.spec, self.notes)

    @cached_property
    def container_names(self) -> tuple[str, ...]:
        return tuple(container["name"] for container in self._running)

    @cached_property
    def images(self) -> tuple[tuple[str, str], ...]:
        """Every container's name and image, in the order in which they start."""
        return tuple([(container["name"], container["image"]) for container in all_containers(self.spec)])

    @cached_property
    def memory(self) -> Curve:
        """Of all its containers together, while none has been disturbed."""
        return total([container.memory for container in self.containers], 0)

    @cached_property
    def peaks(self) -> tuple[int, int]:
        """The most memory and CPU that its containers are said to use."""
        containers = self.every_container
        return sum(highest(each.memory) for each in containers), sum(highest(each.cpu) for each in containers)

    @cached_property
    def limits_storage(self) -> bool:
        return STORAGE in self.stated_limits or any(each.size_limit for each in self.empty_dirs.values())

    @cached_property
    def memory_limit(self) -> int:
        """Of the pod as a whole: its own, or its containers' if each has one. Otherwise 0."""
        if "memory" in stated(self.spec, "limits") or all(each.limit for each in self.every_container):
            return units(pod_total(self._actual, "limits"))["memory"]
        return 0

    @cached_property
    def pod_cpu_limit(self) -> int:
        return units(stated(self.spec, "limits")).get("cpu", 0)

    @cached_property
    def readiness(self) -> Readiness:
        return Readiness.of(self.template)

    @cached_property
    def becomes_ready(self) -> bool:
        return self.readiness.passes_probes and not self.readiness.closed_gates

    @cached_property
    def steady(self) -> bool:
        """Left alone, it uses the memory that it requests and no disk."""
        moving = any(name.startswith(("memory", STORAGE, "volume")) for name in self.notes)
        return not moving and not self.template.resizing

    @cached_property
    def uneventful(self) -> bool:
        """Left alone, it starts at once and runs steadily for ever."""
        if self.start_up > SECOND or "activeDeadlineSeconds" in self.spec or not self.steady:
            return False
        if "unpullable" in self.notes and any(each.unpullable for each in self.every_container):
            return False
        return not self.notes or all(
            not (each.run_for or each.exit_code) if each.role == "init" else each.run_for is None
            for each in self.every_container
        )

    @property
    def static(self) -> bool:
        return MIRROR in self.template.annotations

    @property
    def critical(self) -> bool:
        return self.priority >= CRITICAL_PRIORITY or self.static

    @property
    def of_job(self) -> bool:
        return self.owner is not None and self.owner.kind == "Job"

    @cached_property
    def workload(self) -> str:
        """`Deployment/web`: what a user would say the pod belongs to."""
        if not self.owner:
            return ""
        suffix = self.labels.get("pod-template-hash")
        if self.owner.kind == "ReplicaSet" and suffix:
            return f"Deployment/{self.owner.name.removesuffix(f'-{suffix}')}"
        return f"{self.owner.kind}/{self.owner.name}"


class NodeShape:
    def __init__(self, node: Resource) -> None:
        self.node = node
        self.name = node.name
        self.labels = node.labels
        self.allocatable = units(amounts(node.status.get("allocatable")))
        self.taints = tuple(
            Taint(t["key"], t["effect"], t.get("value", "")) for t in node.spec.get("taints", ())
        )
        self.evicting = frozenset([taint.key for taint in self.taints if taint.effect == "NoExecute"])
        self.readiness: str = condition(node.status, "Ready").get("status", "")
        self.ready = self.readiness == "True"
        self.images: Sequence[Json] = node.status.get("images", ())
        self.cordoned: bool = node.spec.get("unschedulable", False)
        self.pressures = tuple(
            entry["type"]
            for entry in node.status.get("conditions", ())
            if entry.get("status") == "True" and entry.get("type", "").endswith("Pressure")
        )
        self._notes = parse_annotations("Node", node.annotations)
        self.config: KubeletConfig = self._notes.get("kubelet", DEFAULT_CONFIG)
        self.stock = not self._notes  # default kubelet settings, and a system that uses what is reserved

    @cached_property
    def capacity(self) -> dict[str, int]:
        return units(amounts(self.node.status.get("capacity")))

    @cached_property
    def lines(self) -> MemoryLines:
        return memory_lines(self.config, self.capacity, self.allocatable.get("memory", 0))

    @property
    def disk(self) -> int:
        return self.capacity.get(STORAGE, 0)

    @cached_property
    def thresholds(self) -> list[Threshold]:
        return thresholds_of(self.config, self.lines, self.disk, self.disk - self.allocatable.get(STORAGE, 0))

    def system(self, resource: str) -> Curve:
        """Used outside pods, over the time since the node joined."""
        return self._notes.get(resource) or flat(self.lines.reserved if resource == "memory" else 0)


def total_requests(shapes: Iterable[PodShape]) -> dict[str, int]:
    sums: dict[str, int] = {}
    for shape in shapes:
        for resource, amount in shape.requests.items():
            sums[resource] = sums.get(resource, 0) + amount
    return sums
