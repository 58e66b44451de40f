"""Pods by template, owner, label and node, and the two queues that are read off them."""

from heapq import heappop, heappush
from math import inf
from typing import Any

from msgspec.msgpack import encode

from sandbox.engine.indexes.labels import LabelIndex, SelectorIndex, file_under
from sandbox.engine.indexes.nodes import NodeTable
from sandbox.engine.indexes.nominations import Nominations
from sandbox.engine.indexes.rosters import ROSTERED, Roster
from sandbox.engine.objects.placement import PodTerm
from sandbox.engine.objects.profiles import DEFAULT_PROFILES, Profile
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Pod, Template

type _Place = tuple[int, int, int, str]  # in the scheduler's queue: back-off, priority, order, and the pod


class Group:
    """The pods of one template."""

    __slots__ = ("pods", "roster", "shape")

    def __init__(self, shape: PodShape) -> None:
        self.shape = shape
        self.pods: dict[str, Pod] = {}
        self.roster: Roster | None = None


class PodIndex:
    def __init__(self, pods: dict[str, Pod]) -> None:
        self.groups: dict[int, Group] = {}
        self.by_owner: dict[str, dict[int, Group]] = {}  # by UID, with bare pods under ""
        self.rosters: dict[str, Roster] = {}  # by owner UID
        self.on_node: dict[str, dict[str, Pod]] = {}  # those that hold room: bound and not finished
        self.ended_on: dict[str, dict[str, Pod]] = {}  # the others that are bound
        self.node_notes: dict[str, dict[str, Any]] = {}  # what others worked out, until a node's pods change
        self.parked: dict[int, dict[str, Pod]] = {}  # by the kinds of change they wait for
        self.nominations = Nominations()
        self.nodes = NodeTable(self._shapes_on)
        self.affinity_terms: SelectorIndex[tuple[int, str, int, PodTerm]] = SelectorIndex()
        self.with_host_ports: dict[int, dict[int, Group]] = {}  # by port
        self.by_priority: dict[int, dict[int, Group]] = {}
        self.queued: dict[str, dict[int, Group]] = {}  # waiting for quota, by namespace
        self.profiles = DEFAULT_PROFILES  # pods of other schedulers wait for someone to bind them
        self.parsed: PodShape | None = None  # lets whoever stores a template hand over its shape
        self.template_bytes = 0
        self._pods = pods
        self._labels: LabelIndex[int] = LabelIndex()
        # Heaps keep entries that no longer match their pod; those are dropped on reaching the top.
        self._to_schedule: list[_Place] = []
        self._places: dict[str, _Place] = {}
        self._due: list[tuple[int, int, str]] = []

    def update_template(self, key: int, old: Template | None, new: Template | None) -> None:
        if old and new:  # the same content, or the id would differ
            return
        if new:
            known = self.parsed and self.parsed.template.id == key
            self.groups[key] = Group(self.parsed if self.parsed and known else PodShape(new))
        group = self.groups[key] if new else self.groups.pop(key)
        shape, present = group.shape, new is not None
        self.template_bytes += len(encode(new)) if new else -len(encode(old))
        self._labels.file(shape.namespace, key, shape.labels, present=present)
        entry = group if present else None
        file_under(self.by_priority, shape.priority, key, entry)
        file_under(self.by_owner, shape.owner.uid if shape.owner else "", key, entry)
        if shape.owner and shape.owner.kind in ROSTERED:
            group.roster = self.rosters.setdefault(shape.owner.uid, Roster())
            if shape.owner.uid not in self.by_owner:
                del self.rosters[shape.owner.uid]
        if shape.queued:
            file_under(self.queued, shape.namespace, key, entry)
        for host_port in shape.host_ports:
            file_under(self.with_host_ports, host_port.port, key, entry)
        if shape.affinity:
            for role, terms in shape.affinity._asdict().items():
                for position, term in enumerate(terms):
                    self.affinity_terms.file("", (key, role, position, term), term.selector, present=present)

    def update_pod(self, key: str, old: Pod | None, new: Pod | None) -> None:
        was_on = old.node if old and (old.phase == "Pending" or old.phase == "Running") else ""
        is_on = new.node if new and (new.phase == "Pending" or new.phase == "Running") else ""
        regrouped = not (old and new and old.template == new.template)
        if self.node_notes:
            self.node_notes.pop(was_on, None)
            self.node_notes.pop(is_on, None)
        if old:
            group = self.groups[old.template]
            if group.roster:
                group.roster.file(old, group.shape, present=False)
            if regrouped:
                del group.pods[key]
            if was_on and (regrouped or was_on != is_on):
                file_under(self.on_node, was_on, key, None)
                self.nodes.book(was_on, group.shape, -1)
            if not old.node:
                self._places.pop(key, None)
            elif not was_on:
                file_under(self.ended_on, old.node, key, None)
            if old.waiting:
                file_under(self.parked, old.waiting.parked, key, None)
                self.nominations.discard(key)
        if not new:
            return
        group = self.groups[new.template]
        group.pods[key] = new
        if group.roster:
            group.roster.file(new, group.shape, present=True)
        if is_on:
            try:
                self.on_node[is_on][key] = new
            except KeyError:
                self.on_node[is_on] = {key: new}
            if regrouped or was_on != is_on:
                self.nodes.book(is_on, group.shape, 1)
        elif new.node:
            file_under(self.ended_on, new.node, key, new)
        elif new.active:
            self._file_unbound(new, group.shape)
        if new.due is not None and not (old and old.due == new.due and old.serial == new.serial):
            heappush(self._due, (new.due, new.serial, key))

    def set_profiles(self, profiles: dict[str, Profile]) -> None:
        self.profiles = profiles
        self._to_schedule, self._places, self.parked, self.nominations = [], {}, {}, Nominations()
        for pod in self._pods.values():
            if not pod.node and pod.active:
                self._file_unbound(pod, self.groups[pod.template].shape)

    def _file_unbound(self, pod: Pod, shape: PodShape) -> None:
        if shape.gated or shape.scheduler not in self.profiles:
            return
        waiting = pod.waiting
        if not waiting:
            self._line_up((0, -shape.priority, pod.serial, pod.key))
            return
        if waiting.nominated:
            self.nominations.add(pod, shape, waiting.nominated)
        if waiting.parked:
            file_under(self.parked, waiting.parked, pod.key, pod)
        else:
            # An idle scheduler takes pods that are still backing off, but only after all the others.
            backoff = waiting.backoff_until // SECOND
            self._line_up((backoff, -shape.priority, waiting.order, pod.key))

    def _line_up(self, place: _Place) -> None:
        self._places[place[-1]] = place
        heappush(self._to_schedule, place)

    def next_to_schedule(self) -> Pod | None:
        heap = self._to_schedule
        while heap:
            key = heap[0][-1]
            if self._places.get(key) is heap[0]:
                return self._pods[key]
            heappop(heap)
        return None

    def next_due(self, by: float = inf) -> Pod | None:
        """The pod whose kubelet has something to do soonest."""
        heap = self._due
        while heap and heap[0][0] <= by:
            due, serial, key = heap[0]
            pod = self._pods.get(key)
            if pod and pod.due == due and pod.serial == serial:
                return pod
            heappop(heap)
        return None

    def owned_by(self, uid: str) -> list[Pod]:
        pods: list[Pod] = []
        for group in self.by_owner[uid].values() if uid in self.by_owner else ():
            pods += group.pods.values()
        return pods

    def matching(self, namespace: str, selector: Selector) -> list[Group]:
        return [self.groups[key] for key in self._labels.matching(namespace, selector)]

    def _shapes_on(self, node: str) -> list[PodShape]:
        return [self.groups[pod.template].shape for pod in self.on_node.get(node, {}).values()]
