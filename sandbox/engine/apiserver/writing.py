"""Create, apply, patch and replace: from a user's JSON to a stored object."""

from msgspec.structs import replace

from sandbox.engine.actions import FieldValidation, Subresource
from sandbox.engine.admission.decoding import DecodingError
from sandbox.engine.admission.fractions import fractional_bytes
from sandbox.engine.admission.pods import tolerate_node_loss
from sandbox.engine.admission.validation import validate
from sandbox.engine.apiserver import pods, preconditions, resizing, resources
from sandbox.engine.apiserver.lookup import named, rendered
from sandbox.engine.apiserver.merging import malformed, merge, with_removals
from sandbox.engine.apiserver.reading import read, undecodable
from sandbox.engine.apiserver.replacing import as_last_applied
from sandbox.engine.apiserver.statuses import write_status
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError
from sandbox.engine.objects.applied import (
    CLIENT_SIDE,
    as_remembered,
    parsed,
    take_last_applied,
    with_last_applied,
)
from sandbox.engine.objects.kinds import SINGLETONS, Kind
from sandbox.engine.objects.masks import keep_masks
from sandbox.engine.records import Applied, Json, Pod, Resource
from sandbox.engine.unmodelled import injection_notices, notices


class Writer:
    """One request. `warnings` gathers what the user should hear even though it succeeded."""

    def __init__(self, cluster: Cluster, kind: Kind, validation: FieldValidation = "Warn") -> None:
        self.cluster, self.kind, self.validation = cluster, kind, validation
        self.warnings: list[str] = []

    def create(self, item: Json, namespace: str) -> Pod | Resource:
        new = self._decoded(item, namespace)
        metadata = new["metadata"]
        applied = take_last_applied(metadata, None)
        self.warnings += injection_notices(self.cluster, self.kind, namespace)
        if self.kind.name == "Pod":
            pod = pods.PodMaker(self.cluster, metadata, new["spec"]).create(metadata.get("name", ""))
            return self._remember(pod, applied)
        return self._remember(resources.create(self.cluster, self.kind, new), applied)

    def apply(
        self, item: Json, namespace: str, name: str, manager: str | None, *, replacing: bool = False
    ) -> tuple[Pod | Resource, str]:
        """The stored object, and kubectl's word for what happened to it.

        With a `manager`, what that one last applied and now omits is removed. `replacing` takes all of an
        imported object to have been applied, if nothing says what was.
        """
        record = named(self.cluster, self.kind, namespace, name)
        before = (record and record.applied) or {}
        managers = [] if manager is None else [manager]
        if manager == "kubectl" and CLIENT_SIDE in before:  # its two ways of applying share their past
            managers.insert(0, CLIENT_SIDE)
        if record:
            last = parsed(before.get(managers[0])) if managers else None
            if replacing and not last and isinstance(record, Resource) and record.origin:
                last = as_last_applied(record)
            new = self._merged(record, self._patch_for(item, last), strategic=True)
            if manager:
                preconditions.check_version(self.kind, record, new["metadata"])
            changed = self._update(record, self._decoded(new, namespace), "")
            outcome = "configured" if changed else "unchanged"
        else:
            record, outcome = self.create(item, namespace), "created"
        if managers:
            applied = dict.fromkeys(managers, as_remembered(item, namespace))
            record = self._remember(record, (self._current(record).applied or {}) | applied)
        return record, outcome

    def patch(
        self, record: Pod | Resource, patch: Json, subresource: Subresource = "", *, strategic: bool = True
    ) -> bool:
        """Whether anything changed."""
        try:
            new = self._read(self._merged(record, patch, strategic=strategic), record.namespace)
        except DecodingError as error:
            raise malformed(patch, str(error)) from None
        preconditions.check_patched(self.kind, record, new["metadata"])
        return self._update(record, new, subresource)

    def put(self, record: Pod | Resource, item: Json, subresource: Subresource) -> bool:
        new = self._decoded(item, record.namespace)
        preconditions.check_replacement(self.kind, record, new["metadata"])
        if (
            isinstance(record, Resource)
            and record.kind == "Node"
            and not new.get("status", {}).get("capacity")
        ):
            new["status"] = dict(record.status)  # a Node's size is its status, which a manifest may leave out
        return self._update(record, new, subresource)

    def _patch_for(self, item: Json, last: Json | None) -> Json:
        if self.kind.name in SINGLETONS:  # these replace the last
            return item | {"$patch": "replace"}
        return item if last is None else with_removals(item, last, self.kind.schema(item["apiVersion"]))

    def _merged(self, record: Pod | Resource, patch: Json, *, strategic: bool) -> Json:
        old = with_last_applied(rendered(self.cluster, record), record.applied)
        merged = merge(old, patch, self.kind.schema(old["apiVersion"]) if strategic else "")
        if merged.get("kind") != old["kind"] or merged.get("apiVersion") not in tuple(self.kind.versions):
            raise ApiError(400, "the apiVersion and kind of an object cannot be changed")
        return merged

    def _update(self, record: Pod | Resource, new: Json, subresource: Subresource) -> bool:
        cluster, old = self.cluster, rendered(self.cluster, record)
        if (name := new["metadata"].get("name", "")) != record.name:
            raise preconditions.misnamed(name, record.name)
        if subresource == "status":
            self.warnings += write_status(cluster, self.kind, record, old, new.get("status") or {})
            return self._current(record) is not record
        if subresource == "resize":
            assert isinstance(record, Pod)
            return resizing.resize(cluster, record, old, new["spec"]) is not record
        applied = take_last_applied(new["metadata"], record.applied)
        if record.real_uid if isinstance(record, Pod) else record.origin:
            new = keep_masks(new, old)
        stored: Pod | Resource
        if isinstance(record, Pod):
            tolerate_node_loss(new["spec"])
            validate(self.kind, new, old)
            stored = pods.rewrite(cluster, record, new["metadata"], new["spec"])
        else:
            stored = resources.update(cluster, self.kind, record, new, old)
        self._remember(stored, applied)
        return stored is not record

    def _remember(self, record: Pod | Resource, applied: Applied) -> Pod | Resource:
        record = self._current(record)
        if applied == (record.applied or {}):
            return record
        if isinstance(record, Pod):
            return self.cluster.put_pod(replace(record, applied=applied or None))
        return self.cluster.put(replace(record, applied=applied or None))

    def _current(self, record: Pod | Resource) -> Pod | Resource:
        return (self.cluster.pods if isinstance(record, Pod) else self.cluster.resources)[record.key]

    def _decoded(self, item: Json, namespace: str) -> Json:
        try:
            return self._read(item, namespace)
        except DecodingError as error:
            raise undecodable(item, error) from None

    def _read(self, item: Json, namespace: str) -> Json:
        decoded, complaints = read(self.kind, item, namespace, self.validation)
        self.warnings += complaints
        self.warnings += fractional_bytes(self.kind.name, decoded)
        self.warnings += notices(self.kind, decoded)
        return decoded
