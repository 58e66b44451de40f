"""What a release takes an imported object to have been applied as, when no annotation says."""

from sandbox.engine.records import Json, Resource

# Set by the cluster or by people, and left alone by a release that does not name them.
_NOT_THE_RELEASES = ("replicas", "clusterIP", "clusterIPs", "volumeName", "storageClassName", "claimRef")
_RESTARTED = "kubectl.kubernetes.io/restartedAt"


def as_last_applied(resource: Resource) -> Json:
    if resource.kind in ("Node", "Namespace", "Job"):  # the first two are shared, and a Job cannot change
        return {}
    last = {"metadata": {"labels": resource.labels}, **resource.body}
    if isinstance(resource.body.get("spec"), dict):
        last["spec"] = {
            field: value for field, value in resource.spec.items() if field not in _NOT_THE_RELEASES
        }
    match last:
        case {
            "spec": {"template": {"metadata": {"annotations": dict(notes)} as metadata} as template} as spec
        }:
            own = {key: text for key, text in notes.items() if key != _RESTARTED}
            metadata = {"labels": metadata.get("labels", {})} | ({"annotations": own} if own else {})
            last["spec"] = dict(spec) | {"template": dict(template) | {"metadata": metadata}}
    return last
