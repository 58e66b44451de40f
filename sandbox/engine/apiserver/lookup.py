"""From what a user wrote to kinds and records."""

from sandbox.engine.actions import Target
from sandbox.engine.apiserver.definitions import defined_kinds
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError, not_found
from sandbox.engine.objects.kinds import KINDS, Kind, custom_kind, is_custom, kind_named
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.records import Json, Pod, Resource
from sandbox.engine.render import render_pod, render_resource


def text_in(mapping: object, field: str) -> str:
    """Of something that may be malformed in any way."""
    value = mapping.get(field) if isinstance(mapping, dict) else None
    return value if isinstance(value, str) else ""


def kind_of(cluster: Cluster, item: Json) -> Kind:
    name, api_version = item.get("kind"), item.get("apiVersion")
    if not (name and api_version and isinstance(name, str) and isinstance(api_version, str)):
        raise ApiError(400, "every object needs an apiVersion and a kind")
    if name in KINDS and api_version in KINDS[name].versions:
        return KINDS[name]
    group = api_version.rpartition("/")[0]
    if not is_custom(api_version) or "/" in name + group:
        raise ApiError(404, f'no matches for kind "{name}" in version "{api_version}"')
    kind = defined_kinds(cluster, group).get(f"{name}.{group}")
    return kind if kind and api_version in kind.versions else custom_kind(name, api_version)


def kind_for(cluster: Cluster, word: str) -> Kind:
    if built_in := kind_named(word):
        return built_in
    defined = defined_kinds(cluster)
    for stored in sorted({*cluster.index.by_kind, *defined}):
        if word.lower() in (stored.lower(), stored.partition(".")[0].lower()):
            name = stored.partition(".")[0]
            return defined.get(stored) or custom_kind(name, cluster.of_kind(stored)[0].api_version)
    raise ApiError(404, f'the server doesn\'t have a resource type "{word}"')


def named(cluster: Cluster, kind: Kind, namespace: str, name: str) -> Pod | Resource | None:
    if kind.name == "Pod":
        return cluster.pods.get(f"{namespace}/{name}")
    return cluster.get(kind.name, namespace if kind.namespaced else "", name)


def targeted(cluster: Cluster, kind: Kind, target: Target) -> list[Pod | Resource]:
    """In order of name, as the API lists them."""
    selector = Selector.parse(target.selector or "")
    if target.name is not None:
        found = named(cluster, kind, target.namespace, target.name)
        if not found:
            raise not_found(kind, target.name)
        labels = cluster.shape(found).labels if isinstance(found, Pod) else found.labels
        return [found] if selector.matches(labels) else []
    if target.names is not None:
        records = filter(None, (named(cluster, kind, target.namespace, name) for name in target.names))
        return sorted(records, key=lambda each: each.key)
    if kind.name == "Pod":
        return sorted(cluster.pods_matching(target.namespace, selector), key=lambda each: each.key)
    candidates = cluster.of_kind(kind.name, target.namespace if kind.namespaced else "")
    return sorted((each for each in candidates if selector.matches(each.labels)), key=lambda each: each.key)


def rendered(cluster: Cluster, record: Pod | Resource) -> Json:
    return (
        render_pod(record, cluster.shape(record).template)
        if isinstance(record, Pod)
        else render_resource(record)
    )
