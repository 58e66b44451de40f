"""Storing exported objects as they stand: decoded and validated, but not admitted again."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from sandbox.engine.actions import Result
from sandbox.engine.admission.capacity import check_room_for
from sandbox.engine.admission.decoding import DecodingError, decode
from sandbox.engine.admission.validation import validate
from sandbox.engine.admission.workloads import JOB_UID, TEMPLATE_GENERATION_NOTE
from sandbox.engine.apiserver import resources
from sandbox.engine.apiserver.definitions import established
from sandbox.engine.apiserver.lookup import kind_of, text_in
from sandbox.engine.apiserver.reading import read, undecodable
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.job.tally import FAILING, SUCCEEDING
from sandbox.engine.errors import ApiError
from sandbox.engine.events.importing import Inferred
from sandbox.engine.identity import digest, uid_of
from sandbox.engine.importing import usage
from sandbox.engine.importing.clock import ExportClock
from sandbox.engine.importing.pods import ExportedPod
from sandbox.engine.kubelet.heartbeat import Silence
from sandbox.engine.objects.applied import take_last_applied
from sandbox.engine.objects.conditions import holds
from sandbox.engine.objects.custom import DEFINITION
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.intervals import Intervals
from sandbox.engine.objects.kinds import KINDS, SINGLETONS, Kind, resource_key
from sandbox.engine.objects.masks import METRICS_GROUP
from sandbox.engine.objects.metadata import template_of
from sandbox.engine.objects.resources import all_containers
from sandbox.engine.objects.retired import as_current
from sandbox.engine.records import HOUR, SECOND, Json, Memo, Origin, Pod, Resource
from sandbox.engine.unmodelled import NO_PART, notices

_POD = KINDS["Pod"]
_VERDICTS = ("Complete", "Failed", FAILING, SUCCEEDING)


class Unmatched(Memo, frozen=True):
    """Whatever has changed since this version was imported, and waits for `matching`."""

    since: int


def load(cluster: Cluster, objects: list[Json]) -> list[Result]:
    if not cluster.recall(Unmatched, ""):
        cluster.remember("", Unmatched(cluster.counters.version))
    # An export of a sandbox with this seed holds the very UIDs that would be drawn next.
    cluster.counters.random ^= digest([text_in(item.get("metadata"), "uid") for item in objects])
    loader = Loader(cluster, ExportClock(objects, cluster.now))

    def age(position: int) -> tuple[bool, str]:
        item = objects[position]
        first = item.get("kind") in ("Namespace", DEFINITION)
        return not first, text_in(item.get("metadata"), "creationTimestamp")

    results = {n: loader.load(objects[n]) for n in sorted(range(len(objects)), key=age)}
    return [results[position] for position in range(len(objects))]


def infer(cluster: Cluster, kind: str, item: Json, what: str) -> Resource:
    """Store an object that the export implies and does not hold. Raises ApiError."""
    loader = Loader(cluster, ExportClock((), cluster.now), "inferred")
    item = {"apiVersion": KINDS[kind].api_version, "kind": kind, **item}
    stored = loader.store(KINDS[kind], item, item["metadata"].get("namespace", ""), [])
    assert isinstance(stored, Resource)
    if what:
        cluster.emit(stored, Inferred(what))
    return stored


class Loader:
    def __init__(self, cluster: Cluster, clock: ExportClock, origin: Origin = "exported") -> None:
        self._cluster, self._clock, self._origin = cluster, clock, origin
        self._specs: dict[bytes, tuple[Json, list[str]]] = {}  # pods' valid ones, decoded, with their notices

    def load(self, item: Json) -> Result:
        name, namespace = (text_in(item.get("metadata"), field) for field in ("name", "namespace"))
        item, warnings = as_current(item)
        word = text_in(item, "kind")
        try:
            if text_in(item, "apiVersion").startswith(METRICS_GROUP):
                usage.hold(self._cluster, item, namespace, name)
                return Result(200, f"{word.lower()}/{name} imported", word, namespace, name)
            kind = kind_of(self._cluster, item)
            if kind.name in SINGLETONS:
                raise ApiError(400, f"a {word} is not part of an export; apply it")
            if kind.name == "Event" and item.get("type") != "Warning":
                return Result(200, f"event/{name} passed over: it is no warning", word, namespace, name)
            namespace = (namespace or "default") if kind.namespaced else ""
            self.store(kind, item, namespace, warnings)
        except ApiError as error:
            return Result(
                error.denial.code, str(error), word, namespace, name, (), error.reason, error.details
            )
        return Result(
            201, f"{kind.qualified.lower()}/{name} imported", word, namespace, name, tuple(warnings)
        )

    def store(self, kind: Kind, item: Json, namespace: str, warnings: list[str]) -> Pod | Resource:
        try:
            decoded, unknown = (
                self._read_pod(item, namespace) if kind.name == "Pod" else read(kind, item, namespace, "Warn")
            )
            if kind.name == "ControllerRevision":
                _decode_template(decoded)
        except DecodingError as error:
            raise undecodable(item, error) from None
        warnings += [f"{each}: 1.34 does not have it" for each in unknown if '"status.' not in each]
        warnings += [each for each in notices(kind, decoded) if each != NO_PART]
        if kind.name == "Job" and JOB_UID not in decoded["spec"]["template"]["metadata"].get("labels", ()):
            decoded["spec"]["manualSelector"] = True  # before 1.27, it was given other labels
        if kind.name != "Pod":
            _validate(kind, decoded)
        cluster, name = self._cluster, decoded["metadata"]["name"]
        check_room_for(cluster, kind, name)
        if namespace and not cluster.get("Namespace", "", namespace):
            infer(
                cluster,
                "Namespace",
                {"metadata": {"name": namespace}},
                "not in the export; made without labels",
            )
        return self._pod(decoded) if kind.name == "Pod" else self._resource(kind, decoded)

    def _read_pod(self, item: Json, namespace: str) -> tuple[Json, list[str]]:
        """Replicas differ only in their node, so their spec is decoded and checked once."""
        spec, node = item.get("spec"), text_in(item.get("spec"), "nodeName")
        written = msgspec.msgpack.encode(spec | {"nodeName": "any"} if node and spec else spec)
        if written not in self._specs:
            decoded, unknown = read(_POD, item, namespace, "Warn")
            validate(_POD, decoded)
            decoded["spec"].setdefault("preemptionPolicy", "PreemptLowerPriority")  # not there before 1.19
            self._specs[written] = decoded["spec"], unknown
            return decoded, unknown
        decoded = read(_POD, item | {"spec": None}, namespace, "Warn")[0]
        validate(_POD, decoded, metadata_only=True)
        spec, unknown = self._specs[written]
        return decoded | {"spec": spec | {"nodeName": node} if node else spec}, unknown

    def _pod(self, item: Json) -> Pod:
        cluster, metadata = self._cluster, item["metadata"]
        applied, entropy = take_last_applied(metadata, None), cluster.random()
        key, uid = f"{metadata['namespace']}/{metadata['name']}", metadata.get("uid") or uid_of(entropy)
        blank = Pod(key, 0, entropy, 0, cluster.counters.version + 1, applied=applied or None, real_uid=uid)
        exported = ExportedPod(item, blank, self._clock)
        if exported.notes:
            metadata["annotations"] = exported.notes | metadata.get("annotations", {})
            validate(_POD, item)
        shape = cluster.shape_for(template_of(metadata, item["spec"]))
        pod = replace(exported.pod, template=shape.template.id)
        if pod.node and not pod.finished:
            if "deletionTimestamp" in metadata:
                grace = min(max(metadata.get("deletionGracePeriodSeconds", 30), 1), 2**31)
                pod = replace(pod, deleted=cluster.now, grace=grace, due=cluster.now + SECOND)
            elif not shape.uneventful and pod.due is None:
                pod = replace(pod, due=cluster.now)
        return cluster.put_pod(pod, shape)

    def _resource(self, kind: Kind, item: Json) -> Resource:
        cluster, clock, metadata = self._cluster, self._clock, item["metadata"]
        namespace, name = metadata.get("namespace", ""), metadata["name"]
        key, applied = resource_key(kind.name, namespace, name), take_last_applied(metadata, None)
        old, uid = cluster.resources.get(key), metadata.get("uid")
        if not uid or cluster.index.key_of.get(uid, key) != key:  # as when an object was copied and renamed
            uid = old.uid if old else uid_of(cluster.random())
        if kind.name == "Event":
            item = clock.shifted(item)
        item["status"] = self._status(kind, item)
        if kind.name == "DaemonSet" and not _is_count(
            metadata.get("annotations", {}), TEMPLATE_GENERATION_NOTE
        ):
            metadata["annotations"] = metadata.get("annotations", {}) | {TEMPLATE_GENERATION_NOTE: "1"}
        blank = Resource(
            key,
            "",
            kind.name,
            namespace,
            name,
            uid,
            clock.at(metadata.get("creationTimestamp")),
            old.serial if old else cluster.counters.version + 1,
            body={},
            status=item["status"],
            labels={},
            annotations={},
            generation=metadata.get("generation", 1),
            applied=applied or None,
            origin=self._origin,
        )
        stored = cluster.put(resources.filled(cluster, blank, item, None))
        if kind.name == "Node":
            cluster.forget(Silence, key)
            if not holds(stored.status, "Ready"):
                cluster.remember(key, Silence(cluster.now - HOUR))
        return stored

    def _status(self, kind: Kind, item: Json) -> Json:
        """With every field that its controller counts on."""
        now = timestamp(self._cluster.now)
        if kind.name == DEFINITION:
            return established(item, {}, self._cluster.now)
        status: Json = (
            self._clock.shifted(item.get("status") or {}) if kind.versions[kind.api_version] else {}
        )
        status = resources.FIRST_STATUS.get(kind.name, {}) | status
        if "conditions" in status:
            blank = {"type": "", "reason": "", "message": "", "lastTransitionTime": now}
            blank |= {"lastUpdateTime": now} if kind.name == "Deployment" else {}
            status["conditions"] = [
                each | {field: value for field, value in blank.items() if field not in each}
                for each in status["conditions"]
                if each.get("type") not in _VERDICTS or each.get("status") == "True"
            ]
        if kind.name == "CronJob":
            # The sandbox's time of day is its own, so no start counts as missed.
            active = [each for each in status.get("active", ()) if {"name", "uid"} <= each.keys()]
            status |= {"lastScheduleTime": now, "active": active}
        for field in ("completedIndexes", "failedIndexes") if kind.name == "Job" else ():
            indexes = status.pop(field, "")
            with suppress(ValueError):
                status |= {field: str(Intervals.parse(indexes))} if indexes else {}
        return status


def _is_count(annotations: Json, key: str) -> bool:
    return annotations.get(key, "").isdecimal() and len(annotations[key]) < 12


def _decode_template(revision: Json) -> None:
    """As a patch it is kept unread, and would never equal its owner's decoded template."""
    match revision.get("data"):
        case {"spec": {"template": dict(template)}}:
            decoded = decode(template, "v1.PodTemplateSpec")[0]
            revision["data"] = {"spec": {"template": {"$patch": "replace", **decoded}}}
            containers = all_containers(decoded["spec"]) if "containers" in decoded["spec"] else [{}]
            if not all({"name", "image"} <= each.keys() for each in containers):
                raise DecodingError("each container of its template needs a name and an image")
        case _:
            raise DecodingError("it holds no pod template")


def _validate(kind: Kind, item: Json) -> None:
    """As an update that changes nothing, which spares it the rules that hold only for new objects."""
    validate(kind, item, item)
