"""Pod templates and nodes, parsed once into what the scheduler and kubelets ask of them."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from sandbox.engine.objects.annotations import parse_annotations
from sandbox.engine.objects.curves import LARGEST, flat, total
from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.objects.kubelet_config import DEFAULT_CONFIG, MEMORY_SIGNAL, KubeletConfig, threshold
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
from sandbox.engine.objects.quantity import Amounts, Quantity, amounts, whole_units
from sandbox.engine.objects.resources import Qos, all_containers, is_sidecar, pod_total, qos_class, stated
from sandbox.engine.records import SECOND, Curve, Json, Resource, Template

CRITICAL_PRIORITY = 2_000_000_000
SCORED_CPU, SCORED_MEMORY = "scored cpu", "scored memory"
"""Requests as the scheduler scores them: a container that states none counts as 100m and 200Mi."""
_UNSTATED = {"cpu": Quantity.parse("100m"), "memory": Quantity.parse("200Mi")}


def _units(values: Amounts, most: int) -> dict[str, int]:
    # Capped, so that the scheduler's 64-bit arithmetic cannot overflow.
    return {name: min(whole_units(name, value), most) for name, value in values.items()}


class Container(NamedTuple):
    """A sidecar or app container. Its curves run from its own start."""

    name: str
    image: str
    sidecar: bool
    request: int
    limit: int  # 0 without one
    memory: Curve
    assumed: bool
    cpu_request: int
    cpu_limit: int
    cpu: Curve


class PodShape:
    """Shared by every pod of one template."""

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
        self.tolerations: list[Json] = spec.get("tolerations", [])
        self.stated_requests = pod_total(spec, "requests")
        self.requests = {name: n for name, n in _units(self.stated_requests, 2 * LARGEST).items() if n}
        self.bookings = tuple((self.requests | self._scored() | {"pods": 1}).items())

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

        self._notes = notes = parse_annotations("Pod", template.annotations)
        self.run_for: int | None = notes.get("run-for")
        self.exit_code: int = notes.get("exit-code", 0)
        self.becomes_ready: bool = notes.get("ready", True)
        self.start_up: int = max(notes.get("start-up", SECOND), 1)
        self.shut_down: int = notes.get("shut-down", SECOND)

    def _scored(self) -> dict[str, int]:
        spec, requests = self.spec, self.stated_requests
        if len(spec["containers"]) > 1 or "initContainers" in spec or not _UNSTATED.keys() <= requests.keys():
            # With pod-level requests, only what the pod leaves out altogether is filled in.
            unstated = {
                n: v for n, v in _UNSTATED.items() if not (stated(spec, "requests") and n in requests)
            }
            requests = pod_total(spec, "requests", unstated)
        elif "overhead" in spec:
            requests = pod_total(spec, "requests", _UNSTATED)
        units = _units(requests, 2 * LARGEST)
        return {SCORED_CPU: units["cpu"], SCORED_MEMORY: units["memory"]}

    @cached_property
    def qos(self) -> Qos:
        return qos_class(self.spec)

    @cached_property
    def stated_limits(self) -> Amounts:
        return pod_total(self.spec, "limits")

    @cached_property
    def containers(self) -> tuple[Container, ...]:
        """Sidecars, then app containers."""
        sidecars = len(self._running) - len(self.spec["containers"])
        return tuple(
            self._container(each, position - sidecars) for position, each in enumerate(self._running)
        )

    @property
    def every_container(self) -> tuple[Container, ...]:
        return self.containers

    @property
    def allocated(self) -> PodShape:
        return self

    @cached_property
    def pod_cpu_limit(self) -> int:
        return _units(stated(self.spec, "limits"), LARGEST).get("cpu", 0)

    def _container(self, spec: Json, app_position: int) -> Container:
        name = spec["name"]
        requests, limits = _units(stated(spec, "requests"), LARGEST), _units(stated(spec, "limits"), LARGEST)
        curves: dict[str, Curve | None] = {
            resource: self._notes.get(f"{resource}.{name}")
            or (None if app_position else self._notes.get(resource))
            for resource in ("memory", "cpu")
        }
        return Container(
            name,
            spec["image"],
            sidecar=app_position < 0,
            request=requests.get("memory", 0),
            limit=limits.get("memory", 0),
            memory=curves["memory"] or flat(requests.get("memory", 0)),
            assumed=not curves["memory"],
            cpu_request=requests.get("cpu", 0),
            cpu_limit=limits.get("cpu", 0),
            cpu=curves["cpu"] or flat(requests.get("cpu", 0)),
        )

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
    def pod_limit(self) -> int:
        """The pod-level memory limit, or 0."""
        return _units(stated(self.spec, "limits"), LARGEST).get("memory", 0)

    @cached_property
    def uneventful(self) -> bool:
        """Left alone, it runs for ever at the usage that it requests."""
        timed = self.start_up > SECOND or self.run_for is not None or "activeDeadlineSeconds" in self.spec
        return not timed and not any(name.startswith("memory") for name in self._notes)

    @property
    def critical(self) -> bool:
        return self.priority >= CRITICAL_PRIORITY

    @cached_property
    def workload(self) -> str:
        """`Deployment/web`: what a user would say the pod belongs to."""
        if not self.owner:
            return ""
        suffix = self.labels.get("pod-template-hash")
        if self.owner.kind == "ReplicaSet" and suffix:
            return f"Deployment/{self.owner.name.removesuffix(f'-{suffix}')}"
        return f"{self.owner.kind}/{self.owner.name}"


class MemoryLines(NamedTuple):
    """In bytes: what a node has, and how little may be left before its kubelet acts."""

    capacity: int
    reserved: int
    hard: int
    soft: int
    soft_grace: int
    reclaim: int


class NodeShape:
    def __init__(self, node: Resource) -> None:
        self.node = node
        self.name = node.name
        self.labels = node.labels
        self.allocatable = _units(amounts(node.status.get("allocatable")), LARGEST)
        self.taints = tuple(
            Taint(t["key"], t["effect"], t.get("value", "")) for t in node.spec.get("taints", ())
        )
        self.evicting = any(taint.effect == "NoExecute" for taint in self.taints)
        self.cordoned: bool = node.spec.get("unschedulable", False)
        self.pressures = tuple(
            entry["type"]
            for entry in node.status.get("conditions", ())
            if entry.get("status") == "True" and entry.get("type", "").endswith("Pressure")
        )
        self._notes = parse_annotations("Node", node.annotations)
        self.config: KubeletConfig = self._notes.get("kubelet", DEFAULT_CONFIG)
        self.stock = (
            not self._notes
        )  # its kubelet has the default settings, and its system uses what is reserved

    @cached_property
    def lines(self) -> MemoryLines:
        config = self.config
        capacity = _units(amounts(self.node.status.get("capacity")), LARGEST)
        memory = capacity.get("memory", 0) - sum(
            n for name, n in capacity.items() if name.startswith("hugepages-")
        )
        # A Node does not say how the gap splits into reserve and threshold, so the threshold comes first.
        gap = max(memory - self.allocatable.get("memory", 0), 0)
        hard = threshold(config.hard, MEMORY_SIGNAL, memory)
        if config.eviction_hard is None:
            hard = min(hard, gap)
        return MemoryLines(
            memory,
            max(gap - hard, 0),
            hard,
            threshold(config.eviction_soft, MEMORY_SIGNAL, memory),
            parse_duration(config.eviction_soft_grace_period.get(MEMORY_SIGNAL, "0")),
            threshold(config.eviction_minimum_reclaim, MEMORY_SIGNAL, memory),
        )

    @cached_property
    def system_memory(self) -> Curve:
        """Used outside pods, over the time since the node joined."""
        return self._notes.get("memory") or flat(self.lines.reserved)
