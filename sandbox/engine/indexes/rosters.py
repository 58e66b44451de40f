"""The pods of one StatefulSet, DaemonSet or Job, kept so that a sync need only look at the unusual ones.

Each of these pods has a template to itself, and their controllers take one step at a time. Reading
them all at every step would make a rollout quadratic.
"""

from bisect import bisect_left, insort
from collections.abc import Collection
from typing import Any

from sandbox.engine.indexes.labels import file_under
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod

ROSTERED = ("StatefulSet", "DaemonSet", "Job")
REVISION = "controller-revision-hash"
POD_NAME, POD_INDEX = "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"
COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index"
TEMPLATE_GENERATION = "pod-template-generation"
STAMPED = (REVISION, POD_NAME, POD_INDEX, COMPLETION_INDEX, TEMPLATE_GENERATION)

Slot = Any
"""What a pod stands for: a DaemonSet's node, a StatefulSet's ordinal or a Job's index. Else "" or -1."""


def _number(text: str) -> int:
    return int(text) if len(text) < 11 and text.isdecimal() and text == str(int(text)) else -1


def ordinal(pod_name: str, set_name: str) -> int:
    parent, _, suffix = pod_name.rpartition("-")
    return _number(suffix) if parent == set_name else -1


def slot_of(pod: Pod, shape: PodShape) -> Slot:
    assert shape.owner
    if shape.owner.kind == "StatefulSet":
        return ordinal(pod.name, shape.owner.name)
    if shape.owner.kind == "Job":
        return _number(shape.template.annotations.get(COMPLETION_INDEX, ""))
    return pod.node or min((shape.node_rule and shape.node_rule.named_nodes()) or [""])


def _file_in_order(entries: list[Any], entry: Any, present: bool) -> None:
    if present:
        insort(entries, entry)
    else:
        del entries[bisect_left(entries, entry)]


class Roster:
    def __init__(self) -> None:
        self.slots: dict[Slot, dict[str, Pod]] = {}
        self.crowded: set[Slot] = set()  # with more than one pod
        self.unwell: dict[str, Slot] = {}  # pods that are not Ready, or are Terminating
        self.unfinished: dict[str, Pod] = {}
        self.ready: list[tuple[int, Slot, str]] = []  # in order of since when
        self.by_revision: dict[str, list[tuple[Slot, str]]] = {}  # in order, without Terminating pods
        self.labellings: dict[tuple[tuple[str, str], ...], dict[str, Pod]] = {}  # without STAMPED labels
        self.vacant: set[Slot] = set()
        self.unwanted: set[Slot] = set()
        self._wanted: Collection[Slot] = ()

    def against(self, wanted: Collection[Slot]) -> Roster:
        """Make `vacant` and `unwanted` relative to these slots. They then follow the pods by themselves."""
        if wanted is not self._wanted and wanted != self._wanted:
            self.vacant = set(wanted).difference(self.slots)
            self.unwanted = {slot for slot in self.slots if slot not in wanted}
        self._wanted = wanted
        return self

    def file(self, pod: Pod, shape: PodShape, *, present: bool) -> None:
        key, slot, labels = pod.key, slot_of(pod, shape), shape.labels
        file_under(self.slots, slot, key, pod if present else None)
        count, wanted = len(self.slots.get(slot, ())), slot in self._wanted
        for slots, belongs in (
            (self.crowded, count > 1),
            (self.vacant, wanted and not count),
            (self.unwanted, count and not wanted),
        ):
            (slots.add if belongs else slots.discard)(slot)
        self.unwell.pop(key, None)
        self.unfinished.pop(key, None)
        if present and not (pod.ready and pod.deleted is None):
            self.unwell[key] = slot
        if present and not pod.finished:
            self.unfinished[key] = pod
        if pod.ready:
            _file_in_order(self.ready, (pod.ready_changed or pod.started or 0, slot, key), present)
        if pod.deleted is None:
            revision = labels.get(REVISION, "")
            _file_in_order(self.by_revision.setdefault(revision, []), (slot, key), present)
            if not self.by_revision[revision]:
                del self.by_revision[revision]
        shared = tuple([item for item in labels.items() if item[0] not in STAMPED])
        file_under(self.labellings, shared, key, pod if present else None)
