"""Lists Kubernetes objects from the models, with no engine and no lock."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from operator import itemgetter
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery

from sandbox import models
from sandbox.engine.codec import decode_pod, decode_resource, decode_template
from sandbox.engine.objects.kinds import kind_named
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.records import Json
from sandbox.engine.render import render_events, render_pod, render_resource
from sandbox.store import journal
from sandbox.store.rows import table_of

Keyed = Iterator[tuple[str, Json]]
ROWS_PER_QUERY = 1001  # a full page, and the row that tells whether another follows


@dataclass(frozen=True)
class Wanted:
    kind: str
    namespace: str = ""
    name: str = ""
    selector: Selector | None = None
    after: str = ""  # the key at which the previous page ended

    def selects(self, labels: dict[str, str]) -> bool:
        return self.selector is None or self.selector.matches(labels)


def page(sandbox: models.Sandbox, wanted: Wanted, limit: int) -> tuple[list[Json], str | None]:
    """Up to `limit` objects in order of key, and the key to go on from if there are more."""
    found = list(islice(_objects(sandbox, wanted), limit + 1))
    return [item for _, item in found[:limit]], found[limit - 1][0] if len(found) > limit else None


def _objects(sandbox: models.Sandbox, wanted: Wanted) -> Keyed:
    if wanted.kind.lower() in ("event", "events"):
        return _events(sandbox, wanted)
    kind = kind_named(wanted.kind)
    if kind and kind.name == "Pod":
        return _pods(sandbox, wanted)
    # A custom kind is stored with its group, which the caller may leave out.
    match = (
        Q(kind=kind.name) if kind else Q(kind__iexact=wanted.kind) | Q(kind__istartswith=f"{wanted.kind}.")
    )
    rows = table_of(kind.name if kind else "")._default_manager.filter(match, sandbox=sandbox)
    return _resources(rows, wanted)


def _resources(rows: QuerySet[Any], wanted: Wanted) -> Keyed:
    for key, record in _scan(rows.values_list("key", "record"), wanted):
        resource = decode_resource(record)
        if wanted.selects(resource.labels):
            yield key, render_resource(resource)


def _pods(sandbox: models.Sandbox, wanted: Wanted) -> Keyed:
    # One statement, so that no commit can fall between reading a pod and reading its template.
    templates = models.PodTemplate.objects.filter(sandbox=sandbox, key=OuterRef("template"))
    rows = models.Pod.objects.filter(sandbox=sandbox).values_list(
        "key", "record", Subquery(templates.values("record"))
    )
    shared = cache(decode_template)
    for key, record, template_record in _scan(rows, wanted):
        template = shared(template_record)
        if wanted.selects(template.labels):
            yield key, render_pod(decode_pod(record), template)


def _events(sandbox: models.Sandbox, wanted: Wanted) -> Keyed:
    for key, event in _rendered_events(sandbox.id, sandbox.revision, sandbox.clock):
        if key > wanted.after and wanted.selects(event["metadata"].get("labels", {})):
            namespace, _, name = key.partition("/")
            if wanted.namespace in ("", namespace) and wanted.name in ("", name):
                yield key, event


@lru_cache(maxsize=2)  # repeats are merged over the whole hour, so every page needs all of it
def _rendered_events(sandbox_id: str, revision: int, now: int) -> list[tuple[str, Json]]:
    events = render_events(journal.live_events(sandbox_id, revision, now))
    from_clients = models.OtherObject.objects.filter(sandbox=sandbox_id, kind="Event")
    events += [event for _, event in _resources(from_clients, Wanted("Event"))]
    keyed = [("{namespace}/{name}".format_map(event["metadata"]), event) for event in events]
    return sorted(keyed, key=itemgetter(0))


def _scan(rows: QuerySet[Any, Any], wanted: Wanted) -> Iterator[Any]:
    if wanted.namespace:
        rows = rows.filter(namespace__in=(wanted.namespace, ""))  # as kubectl, for cluster-wide kinds
    if wanted.name:
        rows = rows.filter(name=wanted.name)
    after = wanted.after
    while True:
        batch = list(rows.filter(key__gt=after).order_by("key")[:ROWS_PER_QUERY])
        yield from batch
        if len(batch) < ROWS_PER_QUERY:
            return
        after = batch[-1][0]
