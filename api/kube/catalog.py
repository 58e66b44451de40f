"""The resources that a sandbox serves, and what a path names among them."""

from collections.abc import Iterator
from typing import NamedTuple

from api.kube.access import REVIEWS
from api.kube.call import Address
from api.kube.status import no_such_resource
from sandbox.engine.objects.custom import DEFINITION, Definition
from sandbox.engine.objects.kinds import FIELDS, KINDS, SCALABLE, Kind, custom_kind
from sandbox.engine.records import Resource
from sandbox.engine.render.metrics import API_VERSION as METRICS
from sandbox.store.watch_cache import WatchCache

CONTAINER_SUBRESOURCES = ("attach", "exec", "log", "portforward", "proxy", "ephemeralcontainers")
_ALL_VERBS = ("create", "delete", "deletecollection", "get", "list", "patch", "update", "watch")
_VERBS = {
    "Namespace": tuple(verb for verb in _ALL_VERBS if verb != "deletecollection"),
    **dict.fromkeys(("Binding", *REVIEWS), ("create",)),
    **dict.fromkeys(("NodeMetrics", "PodMetrics"), ("get", "list")),
}
_NOT_SERVED = ("TokenReview", "SubjectAccessReview", "LocalSubjectAccessReview")  # there are no other users
_SHORT_NAMES = {
    "CertificateSigningRequest": "csr", "ConfigMap": "cm", "CronJob": "cj", DEFINITION: "crd crds",
    "DaemonSet": "ds", "Deployment": "deploy", "Endpoints": "ep", "Event": "ev",
    "HorizontalPodAutoscaler": "hpa", "IPAddress": "ip", "Ingress": "ing", "LimitRange": "limits",
    "Namespace": "ns", "NetworkPolicy": "netpol", "Node": "no", "PersistentVolume": "pv",
    "PersistentVolumeClaim": "pvc", "Pod": "po", "PodDisruptionBudget": "pdb", "PriorityClass": "pc",
    "ReplicaSet": "rs", "ReplicationController": "rc", "ResourceQuota": "quota", "Service": "svc",
    "ServiceAccount": "sa", "StatefulSet": "sts", "StorageClass": "sc", "VolumeAttributesClass": "vac",
}  # fmt: skip
_CATEGORIES = {
    "all": (
        "CronJob", "DaemonSet", "Deployment", "HorizontalPodAutoscaler", "Job", "Pod", "ReplicaSet",
        "ReplicationController", "Service", "StatefulSet",
    ),
    "api-extensions": (
        "APIService", DEFINITION, "MutatingWebhookConfiguration", "ValidatingAdmissionPolicy",
        "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
    ),
}  # fmt: skip
_UNREAD_WITH_STATUS = (DEFINITION, "Ingress", "ReplicationController", "ResourceClaim")


class Served(NamedTuple):
    kind: Kind
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    @property
    def verbs(self) -> tuple[str, ...]:
        return _VERBS.get(self.kind.name, _ALL_VERBS)

    @property
    def subresources(self) -> list[str]:
        name = self.kind.name
        fields = FIELDS.get(self.kind.versions[self.kind.api_version], ())
        found = ["scale"] if name in SCALABLE else []
        if name == "Pod":
            found += ["binding", "eviction", "resize", *CONTAINER_SUBRESOURCES]
        if "status" in fields or name in _UNREAD_WITH_STATUS or "." in name:
            found.append("status")
        return sorted(found)


def _built_in() -> Iterator[Served]:
    for name, kind in KINDS.items():
        if name not in _NOT_SERVED:
            categories = tuple(category for category, members in _CATEGORIES.items() if name in members)
            yield Served(kind, tuple(_SHORT_NAMES.get(name, "").split()), categories)
    yield Served(Kind("NodeMetrics", "nodes", False, {METRICS: ""}))
    yield Served(Kind("PodMetrics", "pods", True, {METRICS: ""}))


def _custom(cache: WatchCache) -> Iterator[Served]:
    """Those that are defined, and those that were applied in the page without a definition."""
    defined = set()
    for stored in cache.listed(DEFINITION, cache.version):
        assert isinstance(stored.record, Resource)
        definition = Definition.of(stored.record.spec)
        defined.add(definition.kind.name)
        yield Served(definition.kind, definition.names.short_names, definition.names.categories)
    for sample in cache.custom_samples():
        if sample.kind not in defined:
            yield Served(custom_kind(sample.kind.partition(".")[0], sample.api_version))


Catalog = dict[str, dict[str, Served]]
"""By apiVersion, then by plural."""


def _by_version(resources: Iterator[Served]) -> Catalog:
    catalog: Catalog = {}
    for served in resources:
        for api_version in served.kind.versions:
            catalog.setdefault(api_version, {})[served.kind.plural] = served
    return catalog


BUILT_IN = _by_version(_built_in())


def catalog_of(cache: WatchCache) -> Catalog:
    custom = _by_version(_custom(cache))
    return BUILT_IN | {version: served for version, served in custom.items() if version not in BUILT_IN}


def resolve(cache: WatchCache, api_version: str, steps: list[str]) -> tuple[Served, Address]:
    """`steps` are those of the path after its apiVersion."""
    resources = BUILT_IN.get(api_version) or catalog_of(cache).get(api_version, {})
    namespace = ""
    if len(steps) > 2 and steps[0] == "namespaces" and steps[2] in resources:
        namespace, steps = steps[1], steps[2:]
    plural, name, subresource, *rest = [*steps, "", ""]
    served = resources.get(plural)
    if not served or (subresource and subresource not in served.subresources):
        raise no_such_resource()
    misplaced = (name and not namespace) if served.kind.namespaced else namespace
    if misplaced or (any(rest) and subresource != "proxy"):
        raise no_such_resource()
    return served, Address(api_version, served.kind, namespace, name, subresource)
