"""Fit is judged on requests. Real usage is the kubelet's business."""

from collections.abc import Hashable, Sequence

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints
from sandbox.engine.objects.resources import is_extended
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Shortage
from sandbox.engine.scheduler.framework import (
    NODE_CHANGED,
    POD_LEFT,
    Failure,
    Filter,
    Rows,
    lowest,
    profile_of,
)


class NodeResourcesFit(Filter):
    name = "NodeResourcesFit"
    cured_by = NODE_CHANGED | POD_LEFT
    reports_all = True

    def __init__(self, cluster: Cluster, shape: PodShape) -> None:
        self._nodes = nodes = cluster.nodes
        args = profile_of(cluster, shape).fit
        # The booked columns are the table's own, so they follow each placement.
        self._needs = [
            (resource, wanted, nodes.allocatable(resource), nodes.booked(resource))
            for resource, wanted in {"pods": 1, **shape.requests}.items()
            if not (
                is_extended(resource)
                and (
                    resource in args.ignored_resources
                    or resource.partition("/")[0] in args.ignored_resource_groups
                )
            )
        ]

    def weigh(self, pod: Pod, shape: PodShape) -> Sequence[int]:
        return [1, *[shape.requests.get(need[0], 0) for need in self._needs[1:]]]

    def scale(self) -> Hashable:
        return tuple([need[0] for need in self._needs])

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        failures = []
        for position, (resource, wanted, allocatable, booked) in enumerate(self._needs):
            free = allocatable[rows] - booked[rows]
            if extra is not None:
                free -= extra[position]
            if not len(free) or lowest(free) >= wanted:
                continue
            short = free < wanted
            if resource == "pods":
                failures.append(Failure("Too many pods", short, final=False))
            else:
                failures.append(Failure(f"Insufficient {resource}", short, final=allocatable[rows] < wanted))
        return failures

    def placed(self, row: int) -> bool:
        for _, wanted, allocatable, booked in self._needs:
            if allocatable.item(row) - booked.item(row) < wanted:
                return True
        return False

    def shortages(self) -> tuple[Shortage, ...]:
        found = []
        for resource, wanted, allocatable, booked in self._needs:
            free = np.maximum(allocatable - booked, 0)
            if free.min() < wanted:
                found.append(
                    Shortage(
                        resource, wanted, int(free.sum()), int(free.max()), self._nodes.names[free.argmax()]
                    )
                )
        return tuple(found)
