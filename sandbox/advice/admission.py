"""What admission would make of a pod template now, and where each of the pod's amounts comes from."""

from typing import NamedTuple

from sandbox.engine.admission import pods as plugins
from sandbox.engine.admission import quota
from sandbox.engine.admission.charges import pod_charge
from sandbox.engine.admission.defaults import for_pod
from sandbox.engine.admission.validation import validate
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError, Denial
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.metadata import template_of
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.resources import Side, all_containers, stated
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json

WRITTEN, COPIED = "written", "copied from the limit"
SIDES: tuple[Side, Side] = ("requests", "limits")


class Admitted(NamedTuple):
    spec: Json  # with its defaults, as far as admission got
    shape: PodShape | None  # None if it is not valid
    denial: Denial | None


class Value(NamedTuple):
    container: str
    side: Side
    resource: str
    amount: Quantity
    source: str

    @property
    def defaulted(self) -> bool:
        return self.source not in (WRITTEN, COPIED)


def admitted(cluster: Cluster, namespace: str, name: str, template: Json) -> Admitted:
    """A dry run. A controller's last refusal can be 1,000 s old, and about a cause since cured."""
    described = {f: v for f, v in template.get("metadata", {}).items() if f in ("labels", "annotations")}
    metadata = described | {"namespace": namespace, "name": name}
    spec, shape = for_pod(template["spec"]), None
    try:
        plugins.mutate(cluster, metadata, spec)
        validate(KINDS["Pod"], {"metadata": metadata, "spec": spec})
        shape = cluster.shape_for(template_of(metadata, spec))
        plugins.check_limits(cluster, metadata, spec)
        quotas = quota.quotas_over(cluster, shape)
        quota.check_specified(quotas, shape, name)
        quota.check_room(quotas, KINDS["Pod"], name, pod_charge(shape))
    except ApiError as error:
        return Admitted(spec, shape, error.denial)
    return Admitted(spec, shape, None)


def values(cluster: Cluster, namespace: str, written: Json, final: Json) -> list[Value]:
    """Every container's requests and limits in the `final` spec."""
    as_written = {container.get("name"): container for container in all_containers(written)}
    return [
        Value(name, side, resource, amount, _source(cluster, namespace, as_written[name], side, resource))
        for container in all_containers(final)
        if (name := container.get("name", "")) in as_written
        for side in SIDES
        for resource, amount in stated(container, side).items()
    ]


def _source(cluster: Cluster, namespace: str, container: Json, side: Side, resource: str) -> str:
    if resource in stated(container, side):
        return WRITTEN
    if resource in stated(container, "limits"):
        return COPIED
    field = "default" if side == "limits" else "defaultRequest"
    for limit_range in cluster.of_kind("LimitRange", namespace):
        if any(resource in item.get(field, ()) for item in limit_range.spec.get("limits", ())):
            return f"the default of LimitRange {limit_range.name}"
    return "a LimitRange's default"
