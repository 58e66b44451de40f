"""Reading a live cluster through the user's own kubectl, with nothing but `get`."""

import shutil
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import msgspec

from sandbox.advice.types import Report, unheard
from sandbox.engine.events.wording import listed
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.masks import masked
from sandbox.engine.records import Json
from sandbox.formats.errors import InputError
from sandbox.formats.sources import UNREAD

_READ = (
    "Namespace Node PriorityClass RuntimeClass StorageClass PersistentVolume ResourceQuota LimitRange "
    "PersistentVolumeClaim Service PodDisruptionBudget HorizontalPodAutoscaler Deployment ReplicaSet "
    "StatefulSet DaemonSet ControllerRevision CronJob Job Pod"
)
_AT_ONCE = 4
_PATIENCE = 600  # seconds for one list


@dataclass(frozen=True)
class _Wanted:
    resource: str
    namespaced: bool
    selector: str = ""  # of fields
    optional: bool = False  # so that lacking it is not worth a word


_WANTED = (
    *(_Wanted(KINDS[kind].resource, KINDS[kind].namespaced) for kind in _READ.split()),
    _Wanted("events", True, "type=Warning"),
    _Wanted("pods.metrics.k8s.io", True),
    _Wanted("nodes.metrics.k8s.io", False, optional=True),
    _Wanted("configmaps", True, "metadata.name=cluster-autoscaler-status", optional=True),
)


class _Refused(Exception):
    @property
    def forbidden(self) -> bool:
        return "forbidden" in str(self).lower()


class _Listing(msgspec.Struct):
    items: list[Json] | None = None


@dataclass(frozen=True)
class LiveCluster:
    context: str | None = None
    kubeconfig: str | None = None
    namespaces: Sequence[str] = ()  # to try, if they cannot be listed
    _unread: dict[str, list[str]] = field(default_factory=dict)  # resources, by what became of them

    @property
    def flags(self) -> list[str]:
        chosen = {"kubeconfig": self.kubeconfig, "context": self.context}
        return [f"--{name}={value}" for name, value in chosen.items() if value]

    def snapshot(self, report: Report = unheard) -> Json:
        """A List, already masked. Raises InputError if neither nodes nor pods can be read."""
        self._log_in()
        found = {_WANTED[0]: self._read(_WANTED[0], ())}
        names = [each["metadata"]["name"] for each in found[_WANTED[0]]] or list(self.namespaces) or [""]
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            lists = pool.map(lambda wanted: self._read(wanted, names), _WANTED[1:])
            for wanted, items in zip(_WANTED[1:], lists, strict=True):
                found[wanted] = items
                report(len(found), len(_WANTED), f"Read {wanted.resource}")
        items = [item for of_kind in found.values() for item in of_kind]
        unread = [
            f"{listed(sorted(resources), 30)}: {why}" for why, resources in sorted(self._unread.items())
        ]
        pods_refused = any("pods" in resources for resources in self._unread.values())
        if pods_refused and not any(item["kind"] in ("Node", "Pod") for item in items):
            raise InputError(f"no node or pod could be read; name a namespace with -n. {' '.join(unread)}")
        items += self._counted_by_quotas(items)
        notes = (
            {"annotations": {UNREAD: "\n".join(f"The snapshot lacks {line}" for line in unread)}}
            if unread
            else {}
        )
        return {"apiVersion": "v1", "kind": "List", "metadata": notes, "items": items}

    def _command(self, *words: str) -> list[str]:
        kubectl = shutil.which("kubectl")
        if not kubectl:
            raise InputError("kubectl is not on PATH, and a cluster is read through it")
        return [kubectl, *self.flags, "get", *words]

    def _log_in(self) -> None:
        """Alone and with the terminal, since a login plugin may ask something."""
        if subprocess.run(self._command("--raw", "/version"), stdout=subprocess.DEVNULL).returncode:
            raise InputError("kubectl cannot reach the cluster, as it says above")

    def _get(self, *words: str) -> bytes:
        try:
            done = subprocess.run(
                self._command(*words), stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE
            )
        except subprocess.TimeoutExpired:
            raise _Refused(f"no answer in {_PATIENCE} seconds") from None
        if done.returncode:
            raise _Refused("".join(done.stderr.decode(errors="replace").strip().splitlines()[-1:]))
        return done.stdout

    def _list(self, wanted: _Wanted, *scope: str) -> list[Json]:
        selector = [f"--field-selector={wanted.selector}"] if wanted.selector else []
        listing = msgspec.json.decode(
            self._get(wanted.resource, *scope, *selector, "--output=json"), type=_Listing
        )
        return [masked(item) for item in listing.items or ()]

    def _read(self, wanted: _Wanted, namespaces: Sequence[str]) -> list[Json]:
        try:
            return self._list(wanted, *["--all-namespaces"] * wanted.namespaced)
        except _Refused as refusal:
            why = "you may not list them." if refusal.forbidden else f"kubectl says: {refusal}"
            if "doesn't have a resource type" in why:
                why = "the cluster does not serve them."
            if wanted.optional:
                return []
            if not (refusal.forbidden and wanted.namespaced):
                self._unread.setdefault(why, []).append(wanted.resource)
                return []
        items, readable = [], []
        for name in namespaces:
            try:
                items += self._list(wanted, *[f"--namespace={name}"] * bool(name))
            except _Refused:
                continue
            readable.append(name or "your context's namespace")
        why = f"you may list them only in {listed(readable)}." if readable else why
        self._unread.setdefault(why, []).append(wanted.resource)
        return items

    def _counted_by_quotas(self, items: list[Json]) -> Iterator[Json]:
        """Only their names, so that applying one again is not counted as one more."""
        quotas = [item for item in items if item["kind"] == "ResourceQuota"]
        for kind in (KINDS["Secret"], KINDS["ConfigMap"]):
            counting = [
                q for q in quotas if q["spec"].get("hard", {}).keys() & {kind.plural, f"count/{kind.plural}"}
            ]
            for namespace in dict.fromkeys(quota["metadata"]["namespace"] for quota in counting):
                try:  # as a table, for which the API server sends no data
                    rows = (
                        self._get(kind.plural, f"--namespace={namespace}", "--no-headers")
                        .decode()
                        .splitlines()
                    )
                except _Refused:
                    continue
                for row in filter(str.strip, rows):
                    yield {
                        "apiVersion": "v1",
                        "kind": kind.name,
                        "metadata": {"name": row.split()[0], "namespace": namespace},
                    }
