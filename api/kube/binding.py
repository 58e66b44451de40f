"""Binding a pod to a node, which is all that a scheduler has to do."""

from api.kube import options
from api.kube.bodies import as_mapping, read_about_pod
from api.kube.call import Answer, Call
from api.kube.status import success
from api.kube.turn import desk_for
from sandbox.engine.actions import Bind, Preconditions, Target
from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.errors import ApiError, aggregate
from sandbox.engine.records import Json


def bind(call: Call) -> Answer:
    binding = read_about_pod(call, {"apiVersion": "v1", "kind": "Binding"})
    name, uid, version = (
        str(binding["metadata"].get(field) or "") for field in ("name", "uid", "resourceVersion")
    )
    action = Bind(Target("Pod", call.address.namespace, name), _node_of(binding), Preconditions(uid, version))
    with desk_for(call, dry_run=options.is_dry_run(call.request)) as desk:
        desk.act(action)
    return Answer(success(code=201), 201)


def _node_of(binding: Json) -> str:
    target, problems = as_mapping(binding.get("target") or {}, "target"), Problems()
    problems.one_of("target.kind", target.get("kind") or "<empty>", ("Node", "<empty>"))
    if not target.get("name") or not isinstance(target["name"], str):
        problems.required("target.name")
    if problems:
        raise ApiError(500, aggregate(problems))
    return str(target["name"])
