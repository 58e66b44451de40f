"""The pods' `resize` subresource."""

from sandbox.engine.admission import limit_range, quota
from sandbox.engine.admission.charges import is_charged, pod_charge
from sandbox.engine.admission.pods import check_limits
from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.admission.validation.pods import check_pod_spec
from sandbox.engine.admission.validation.resizing import check_resize
from sandbox.engine.apiserver.pods import POD, rewrite, shape_after
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import invalid
from sandbox.engine.objects.quantity import add_to
from sandbox.engine.records import Json, Pod

_RESIZABLE = ("resources", "resizePolicy")


def resize(cluster: Cluster, pod: Pod, old: Json, patched_spec: Json) -> Pod:
    """`old` is the pod as it is rendered. Raises ApiError."""
    metadata = old["metadata"]
    for each in cluster.of_kind("LimitRange", pod.namespace):
        limit_range.fill_in(each, patched_spec)
    spec = old["spec"] | {
        field: _resized(old["spec"].get(field, []), patched_spec.get(field, []))
        for field in ("initContainers", "containers")
        if field in old["spec"] or field in patched_spec
    }
    problems = Problems()
    check_pod_spec(problems, "spec", spec)
    check_resize(problems, spec, old)
    if problems:
        raise invalid(POD, pod.name, problems)
    check_limits(cluster, metadata, spec)
    before, after = cluster.shape(pod), shape_after(cluster, pod, metadata, spec)
    if is_charged(pod, cluster.now):
        increase = dict(pod_charge(after))
        add_to(increase, pod_charge(before), -1)
        quota.charge(cluster, quota.quotas_over(cluster, after), POD, pod.name, increase)
    return rewrite(cluster, pod, metadata, spec)


def _resized(old: list[Json], new: list[Json]) -> list[Json]:
    """Whatever else the patch changed is dropped, unless it is for validation to refuse."""
    if [each.get("name") for each in old] != [each.get("name") for each in new]:
        return new
    return [
        {field: value for field, value in before.items() if field not in _RESIZABLE}
        | {field: after[field] for field in _RESIZABLE if field in after}
        for before, after in zip(old, new, strict=True)
    ]
