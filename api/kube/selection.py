"""Which objects a list or a watch is about: its namespace, its label selector and its field selector."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from api.kube.call import Address
from sandbox.engine.errors import ApiError
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.objects.versions import EVENT_FIELDS, EVENTS_API
from sandbox.engine.records import Pod
from sandbox.store.collection import Stored

_REFERENCE = ("kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath")
_FIELDS = {
    "Pod": (
        "spec.nodeName", "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName",
        "spec.hostNetwork", "status.phase", "status.podIP", "status.podIPs", "status.nominatedNodeName",
    ),
    "Event": (
        *(f"involvedObject.{each}" for each in _REFERENCE), "reason", "reportingComponent", "source", "type",
    ),
    "Node": ("spec.unschedulable",),
    "Namespace": ("status.phase",),
    "Secret": ("type",),
    "Service": ("spec.clusterIP", "spec.type"),
    "Job": ("status.successful",),
    "ReplicationController": ("status.replicas",),
    "CertificateSigningRequest": ("spec.signerName",),
    "ResourceSlice": ("spec.nodeName", "spec.driver"),
}  # fmt: skip
_PATHS = {"source": "source.component", "status.successful": "status.succeeded"}
_UNSET = {
    "spec.hostNetwork": "false",
    "spec.unschedulable": "false",
    "status.successful": "0",
    "status.replicas": "0",
}
_STRAY_WORD = re.compile(r"(?:^|,)\s*[\w./-]++\s++(?!in\b|notin\b)([\w.-]+)")  # where an operator belongs
_TERMS = re.compile(r"(?:\\.|[^,])+")
_TERM = re.compile(r"(.*?)(!=|==|=)(.*)", re.DOTALL)


class Selection:
    def __init__(self, address: Address, query: Mapping[str, str]) -> None:
        self.prefix = f"{address.namespace}/" if address.namespace else ""
        try:
            self._labels = Selector.parse(query.get("labelSelector", ""))
        except ValueError as error:
            stray = _STRAY_WORD.search(query["labelSelector"])
            why = f"found '{stray[1]}', expected: in, notin, =, ==, !=, gt, lt" if stray else error
            raise ApiError(400, f"unable to parse requirement: {why}") from None
        fields = query.get("fieldSelector", "")
        self._terms = [_term(address, text, fields) for text in _TERMS.findall(fields)]
        if address.name:
            self._terms.append((_reader("metadata.name"), True, address.name))
        self.narrows = bool(self._terms or self._labels.requirements)

    def matches(self, stored: Stored) -> bool:
        return (
            stored.key.startswith(self.prefix)
            and self._labels.matches(stored.labels)
            and all((read(stored) == value) == equal for read, equal, value in self._terms)
        )


def _term(address: Address, text: str, whole: str) -> tuple[Callable[[Stored], str], bool, str]:
    parts = _TERM.fullmatch(text)
    if not parts:
        raise ApiError(400, f"invalid selector: '{whole}'; can't understand '{text}'")
    label, sign, value = parts.groups()
    if address.api_version == EVENTS_API:
        first, dot, rest = label.partition(".")
        label = EVENT_FIELDS.get(first, first) + dot + rest
    own = _FIELDS.get(address.kind.name)
    if label not in ("metadata.name", "metadata.namespace", *(own or ())):
        only = f'"{label}" is not a known field selector: only "metadata.name", "metadata.namespace"'
        raise ApiError(400, f"field label not supported: {label}" if own else only)
    return _reader(label), sign != "!=", re.sub(r"\\(.)", r"\1", value)


def _reader(label: str) -> Callable[[Stored], str]:
    path, unset = _PATHS.get(label, label).split("."), _UNSET.get(label, "")

    def read(stored: Stored) -> str:
        value = _outline(stored, path)
        for step in path:
            value = value.get(step) if isinstance(value, dict) else None
        if value is None:
            return unset
        return str(value).lower() if isinstance(value, bool) else str(value)

    return read


def _outline(stored: Stored, path: list[str]) -> Any:
    """Enough of the object to follow the path in. Rendering every pod to test one field would be slow."""
    record = stored.record
    if path[0] == "metadata":
        return {"metadata": {"name": record.name, "namespace": record.namespace}}
    if not isinstance(record, Pod):
        return {"status": record.status} if path[0] == "status" else record.body
    if path[1] in ("nodeName", "phase"):
        return {"spec": {"nodeName": record.node}, "status": {"phase": record.phase}}
    return {"spec": stored.template.spec} if path[0] == "spec" and stored.template else stored.render()
