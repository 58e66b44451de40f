"""The lines at which a node's kubelet starts to evict."""

from collections.abc import Iterator
from typing import NamedTuple

from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.objects.kubelet_config import (
    DISK_SIGNAL,
    IMAGE_SIGNAL,
    MEMORY_SIGNAL,
    KubeletConfig,
    threshold,
)
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.resources import STORAGE


class Threshold(NamedTuple):
    name: str
    resource: str
    room: int
    margin: Quantity  # met when less than this is left
    reclaim: int  # once it has triggered, this much more has to be left
    grace: int | None = None  # None for a hard threshold
    pods_only: bool = False  # measured on the cgroup that all pods share


class MemoryLines(NamedTuple):
    """In bytes: what a node has, and how little may be left before its kubelet acts."""

    capacity: int
    reserved: int
    hard: int
    soft: int
    soft_grace: int


def memory_lines(config: KubeletConfig, capacity: dict[str, int], allocatable: int) -> MemoryLines:
    memory = capacity.get("memory", 0) - sum(
        n for name, n in capacity.items() if name.startswith("hugepages-")
    )
    # A Node does not say how the gap splits into reserve and threshold, so the threshold comes first.
    gap = max(memory - allocatable, 0)
    hard = threshold(config.hard, MEMORY_SIGNAL, memory).value
    if config.eviction_hard is None:
        hard = min(hard, gap)
    soft = threshold(config.eviction_soft, MEMORY_SIGNAL, memory).value
    return MemoryLines(memory, max(gap - hard, 0), hard, soft, _grace(config, MEMORY_SIGNAL))


def thresholds_of(config: KubeletConfig, lines: MemoryLines, disk: int, disk_gap: int) -> list[Threshold]:
    """Those that can be met. Images share the node's one disk, so both of its signals measure the same."""
    hard, soft = _pair(config, MEMORY_SIGNAL, "memory", lines.capacity)
    if hard.margin.value != lines.hard:
        hard = hard._replace(margin=Quantity.of_bytes(lines.hard))
    shared = hard._replace(
        name="allocatableMemory.available", room=hard.room - lines.reserved, pods_only=True
    )
    found = [shared, hard, soft]
    for signal in (DISK_SIGNAL, IMAGE_SIGNAL) if disk else ():
        hard, soft = _pair(config, signal, STORAGE, disk)
        found += [hard, soft] if disk_gap > 0 or config.eviction_hard is not None else [soft]
    return [each for each in found if each.margin.milli]


def _pair(config: KubeletConfig, signal: str, resource: str, room: int) -> Iterator[Threshold]:
    reclaim = threshold(config.eviction_minimum_reclaim, signal, room).value
    yield Threshold(signal, resource, room, threshold(config.hard, signal, room), reclaim)
    soft = threshold(config.eviction_soft, signal, room)
    yield Threshold(soft_name(signal), resource, room, soft, reclaim, _grace(config, signal))


def soft_name(signal: str) -> str:
    return f"soft {signal}"


def _grace(config: KubeletConfig, signal: str) -> int:
    return parse_duration(config.eviction_soft_grace_period.get(signal, "0"))
