"""Carrying out a user's action: only what the API server itself would do. The rest happens in a run."""

import msgspec

from sandbox.engine import actions
from sandbox.engine.actions import Action, FieldValidation, Result
from sandbox.engine.apiserver import pods, preconditions, resources
from sandbox.engine.apiserver.lookup import kind_for, kind_of, targeted, text_in
from sandbox.engine.apiserver.orphaning import release_dependents
from sandbox.engine.apiserver.writing import Writer
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers import drain, node_lifecycle
from sandbox.engine.errors import ApiError
from sandbox.engine.events import Occurrence
from sandbox.engine.events.workloads import Refused
from sandbox.engine.importing import loading
from sandbox.engine.kubelet import prompts
from sandbox.engine.objects.kinds import KINDS, SINGLETON_NAME, SINGLETONS, Kind
from sandbox.engine.objects.retired import as_current
from sandbox.engine.records import Json, Pod, Resource


def perform(cluster: Cluster, action: Action) -> list[Result]:
    if isinstance(action, actions.Apply):
        return [_store(cluster, item, action) for item in action.objects]
    if isinstance(action, actions.Import):
        return loading.load(cluster, action.objects)
    if isinstance(action, actions.Renumber):
        cluster.counters.version = max(cluster.counters.version, min(action.version, 2**53))
        return []
    if isinstance(action, actions.Create):
        return [_store(cluster, action.item, action)]
    target = action.target
    try:
        on_nodes = isinstance(action, actions.Drain | actions.Fail | actions.Recover)
        kind = KINDS["Node"] if on_nodes else kind_for(cluster, target.kind)
        records = targeted(cluster, kind, target)
    except ApiError as error:
        return [_refused(cluster, error, target.kind, target.namespace, target.name or "")]
    results = []
    for record in records:
        writer = Writer(cluster, kind, _validation(action))
        try:
            code, outcome = _change(writer, record, action)
        except ApiError as error:
            results.append(_refused(cluster, error, kind.name, record.namespace, record.name))
        else:
            results.append(_done(code, outcome, writer, record))
    return results


def _validation(action: Action) -> FieldValidation:
    match action:
        case actions.Apply(like_kubectl=True):
            return "Strict"
        case actions.Create() | actions.Replace() | actions.Patch():
            return action.validation
    return "Warn"


def _store(cluster: Cluster, item: Json, action: actions.Apply | actions.Create) -> Result:
    metadata = item.get("metadata")
    name, namespace = (text_in(metadata, field) for field in ("name", "namespace"))
    item, converted = as_current(item)
    try:
        kind = kind_of(cluster, item)
        if kind.name in SINGLETONS:
            name, item = SINGLETON_NAME, item | {"metadata": {"name": SINGLETON_NAME}}
        namespace = (namespace or "default") if kind.namespaced else ""
        writer = Writer(cluster, kind, _validation(action))
        writer.warnings += converted
        if isinstance(action, actions.Create):
            record, outcome = writer.create(item, namespace), "created"
        else:
            manager = action.manager if action.like_kubectl else None
            record, outcome = writer.apply(item, namespace, name, manager, replacing=action.replacing)
    except ApiError as error:
        return _refused(
            cluster, error, text_in(item, "kind"), namespace, name or text_in(metadata, "generateName")
        )
    return _done(201 if outcome == "created" else 200, outcome, writer, record)


def _done(code: int, outcome: str, writer: Writer, record: Pod | Resource) -> Result:
    kind: Kind = writer.kind
    message = f"{kind.qualified.lower()}/{record.name} {outcome}"
    return Result(
        code, message, kind.name.partition(".")[0], record.namespace, record.name, tuple(writer.warnings)
    )


def _refused(cluster: Cluster, error: ApiError, kind: str, namespace: str, name: str) -> Result:
    if error.denial.code in (403, 429):  # the cluster's own decisions, as against mistakes in the request
        cluster.events.append(Occurrence(cluster.now, kind, f"{namespace}/{name}", Refused(error.denial)))
    return Result(error.denial.code, str(error), kind, namespace, name, (), error.reason, error.details)


def _change(writer: Writer, record: Pod | Resource, action: Action) -> tuple[int, str]:
    cluster = writer.cluster
    # An earlier object of the same action may have changed this one, as a Service does its quota.
    record = (
        cluster.pods.get(record.key, record)
        if isinstance(record, Pod)
        else cluster.resources.get(record.key, record)
    )
    match action, record:
        case actions.Patch() as options, _:
            changed = writer.patch(record, options.patch, options.subresource, strategic=options.strategic)
            return 200, "patched" if changed else "patched (no change)"
        case actions.Replace(item=item, subresource=subresource), _:
            writer.put(record, item, subresource)
            return 200, "replaced"
        case actions.Resize(patch=patch), Pod():
            return 200, "patched" if writer.patch(record, patch, "resize") else "patched (no change)"
        case actions.Delete() as options, _:
            return 200, _delete(writer, record, options)
        case actions.Evict(grace=grace, preconditions=expected), Pod():
            preconditions.check_removal(writer.kind, record, expected)
            pods.evict(cluster, record, grace)
            return 201, "evicted"
        case actions.Bind(node=node, preconditions=expected), Pod():
            preconditions.check_replacement(writer.kind, record, msgspec.to_builtins(expected))
            pods.bind(cluster, record, node)
            if node not in cluster.nodes.by_name:
                writer.warnings.append(
                    f"there is no node {node}: the pod will not start, and is removed within a minute"
                )
            return 201, f"bound to {node}"
        case actions.Finish(exit_code=code), Pod():
            prompts.finish(cluster, record, code)
            return 200, f"exited with code {code}"
        case actions.Use() as use, Pod() | Resource(kind="Node"):
            prompts.use(cluster, record, use)
            return 200, "usage set"
        case actions.Drain() as options, Resource():
            drain.start(cluster, record, options)
            return 200, "cordoned and draining"
        case actions.Fail(), Resource():
            node_lifecycle.fail(cluster, record)
            return 200, "stopped sending heartbeats"
        case actions.Recover(), Resource():
            node_lifecycle.recover(cluster, record)
            return 200, "resumed sending heartbeats"
    raise ApiError(405, f"{type(action).__name__.lower()} does not apply to {writer.kind.plural}")


def _delete(writer: Writer, record: Pod | Resource, options: actions.Delete) -> str:
    cluster = writer.cluster
    preconditions.check_removal(writer.kind, record, options.preconditions)
    if isinstance(record, Resource):
        resources.delete(cluster, record)
    elif options.force:
        cluster.remove_pod(record)
    else:
        pods.delete_pod(cluster, record, grace=options.grace)
    if options.orphan:
        release_dependents(cluster, record.uid)
    return "force deleted" if options.force and isinstance(record, Pod) else "deleted"
