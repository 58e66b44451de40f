"""What `kubectl get` prints: the columns and cells that the API server gives each kind."""

from collections.abc import Sequence
from datetime import datetime

from api.kube.tables import cluster, networking, pods, policies, storage, workloads
from api.kube.tables.ages import Clock
from api.kube.tables.layout import AGE, CREATED_AT, NAME, Cells, Layout, age, name
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json

_LAYOUTS = {
    kind: layout
    for module in (cluster, networking, pods, policies, storage, workloads)
    for kind, layout in module.LAYOUTS.items()
}
_BUILT_IN = Layout([NAME, CREATED_AT], lambda item, _: [name(item), item["metadata"]["creationTimestamp"]])
_CUSTOM = Layout([NAME, AGE | {"type": "date"}], lambda item, clock: [name(item), age(item, clock)])


def table(kind: str, objects: Sequence[Json], now: datetime) -> tuple[list[Json], list[Cells]]:
    """A Table's `columnDefinitions`, and each row's `cells`. `now` is on the same clock as the objects."""
    layout = _LAYOUTS.get(kind) or (_BUILT_IN if kind in KINDS else _CUSTOM)
    clock = Clock(now)
    return layout.columns, [layout.cells(item, clock) for item in objects]
