"""Delete and evict, as the engine's actions."""

from api.kube import options
from api.kube.bodies import read_about_pod
from api.kube.call import Answer, Call
from api.kube.options import DeleteOptions
from api.kube.presenting import Presenter, in_full
from api.kube.selection import Selection
from api.kube.status import success
from api.kube.turn import desk_for
from sandbox.engine.actions import Delete, Evict, Preconditions, Target
from sandbox.engine.errors import details_of
from sandbox.store.watch_cache import WatchCache

_ANSWERED_WITH_THE_OBJECT = (
    "CSIDriver", "CSINode", "CustomResourceDefinition", "Namespace", "PersistentVolume",
    "PersistentVolumeClaim", "Pod", "PodTemplate", "ResourceQuota", "Service", "ServiceAccount",
    "StorageClass", "VolumeAttachment",
)  # fmt: skip
_JOBS_ORPHAN = (
    "child pods are preserved by default when jobs are deleted; set propagationPolicy=Background to remove "
    "them or set propagationPolicy=Orphan to suppress this warning"
)


def delete(call: Call) -> Answer:
    address, asked = call.address, options.delete_options(call.request)
    with desk_for(call, dry_run=_is_dry_run(call, asked)) as desk:
        before = desk.get(address.name)
        desk.act(_deletion(call, address.target, asked))
        last = desk.find(address.name) or before
    if address.kind.name in _ANSWERED_WITH_THE_OBJECT:
        return Answer(Presenter(call).whole(last))
    details = details_of(address.kind.resource, address.name) | {"uid": last["metadata"]["uid"]}
    return Answer(success(details=details))


def delete_collection(call: Call, cache: WatchCache) -> Answer:
    address, asked, version = call.address, options.delete_options(call.request), cache.version
    chosen = list(
        filter(Selection(call.address, call.request.query).matches, cache.listed(address.kind.name, version))
    )
    everything = Target(
        address.kind.name, address.namespace, names=tuple(each.record.name for each in chosen)
    )
    with desk_for(call, dry_run=_is_dry_run(call, asked)) as desk:
        desk.act(_deletion(call, everything, asked))
    return Answer(Presenter(call).many([in_full(each) for each in chosen], {"resourceVersion": str(version)}))


def _deletion(call: Call, target: Target, asked: DeleteOptions) -> Delete:
    policy = asked.policy
    if policy is None and target.kind == "Job":
        policy = "Orphan"
        call.request.warnings.append(_JOBS_ORPHAN)
    elif policy == "Foreground":
        call.request.warnings.append("deleted at once, and its dependents after it, as in the background")
    grace = asked.grace_period_seconds
    return Delete(target, grace == 0, grace, policy == "Orphan", asked.preconditions or Preconditions())


def _is_dry_run(call: Call, asked: DeleteOptions) -> bool:
    return options.is_dry_run(call.request) or bool(asked.dry_run)


def evict(call: Call) -> Answer:
    eviction = read_about_pod(call, {"kind": "Eviction"})
    asked = options.as_delete_options(call.request, eviction.get("deleteOptions") or {})
    with desk_for(call, dry_run=_is_dry_run(call, asked)) as desk:
        desk.act(
            Evict(call.address.target, asked.grace_period_seconds, asked.preconditions or Preconditions())
        )
    return Answer(success(code=201), 201)
