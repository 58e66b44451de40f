"""What the server says about itself: its version, its groups and their resources."""

import re
from collections.abc import Iterator

from api.kube.call import Answer
from api.kube.catalog import Catalog, Served, catalog_of
from api.kube.status import no_such_resource
from sandbox.engine.records import Json
from sandbox.store.watch_cache import WatchCache

VERSION = {
    "major": "1",
    "minor": "34",
    "gitVersion": "v1.34.3+kubesandbox",
    "platform": "kubesandbox/simulated",
    **dict.fromkeys(("gitCommit", "gitTreeState", "buildDate", "goVersion", "compiler"), ""),
}
_EDITED = ("get", "patch", "update")
_SUBRESOURCES: dict[str, Json] = {
    "status": {"verbs": _EDITED},
    "resize": {"verbs": _EDITED},
    "scale": {"verbs": _EDITED, "group": "autoscaling", "version": "v1", "kind": "Scale"},
    "binding": {"verbs": ("create",), "kind": "Binding"},
    "eviction": {"verbs": ("create",), "group": "policy", "version": "v1", "kind": "Eviction"},
}
# Where two groups have a resource of one name, kubectl takes the first. It also orders `get all` by this.
_FIRST_GROUPS = ("apps", "events.k8s.io", "autoscaling", "batch")
_STAGES = {"alpha": 0, "beta": 1, None: 2}


def describe(cache: WatchCache, steps: list[str]) -> Answer:
    match steps:
        case ["version"]:
            return Answer(VERSION)
        case ["healthz" | "livez" | "readyz"]:
            return Answer(b"ok", media_type="text/plain")
        case ["api"]:
            return Answer({"kind": "APIVersions", "versions": ["v1"], "serverAddressByClientCIDRs": []})
        case ["apis"]:
            groups = list(_groups(catalog_of(cache)).values())
            return Answer({"kind": "APIGroupList", "apiVersion": "v1", "groups": groups})
        case ["apis", name] if group := _groups(catalog_of(cache)).get(name):
            return Answer({"kind": "APIGroup", "apiVersion": "v1", **group})
        case ["api", _] | ["apis", _, _] if served := catalog_of(cache).get("/".join(steps[1:])):
            resources = [entry for plural in sorted(served) for entry in _entries(served[plural])]
            envelope = {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "/".join(steps[1:])}
            return Answer({**envelope, "resources": resources})
    raise no_such_resource()


def _groups(catalog: Catalog) -> dict[str, Json]:
    versions: dict[str, list[Json]] = {name: [] for name in _FIRST_GROUPS}
    for api_version in catalog:
        name, _, version = api_version.rpartition("/")
        if name:
            versions.setdefault(name, []).append({"groupVersion": api_version, "version": version})
    for listed in versions.values():
        listed.sort(key=_maturity, reverse=True)
    return {
        name: {"name": name, "versions": listed, "preferredVersion": listed[0]}
        for name, listed in versions.items()
    }


def _maturity(entry: Json) -> tuple[int, ...]:
    parts = re.fullmatch(r"v([0-9]{1,9})(?:(alpha|beta)([0-9]{1,9}))?", entry["version"])
    return (_STAGES[parts[2]], int(parts[1]), int(parts[3] or 0)) if parts else ()


def _entries(served: Served) -> Iterator[Json]:
    kind, name = served.kind, served.kind.name.partition(".")[0]
    shared = {"singularName": "", "namespaced": kind.namespaced, "kind": name}
    entry = shared | {"name": kind.plural, "singularName": name.lower(), "verbs": served.verbs}
    optional = {"shortNames": served.short_names, "categories": served.categories}
    yield entry | {field: words for field, words in optional.items() if words}
    for subresource in served.subresources:
        if subresource in _SUBRESOURCES:
            yield shared | {"name": f"{kind.plural}/{subresource}"} | _SUBRESOURCES[subresource]
