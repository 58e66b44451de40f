from collections.abc import Iterable

from sandbox.engine.events import Event
from sandbox.engine.identity import digest
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json


def render_events(events: Iterable[Event]) -> list[Json]:
    """Repeats are merged into one Event with a count, as Kubernetes' recorder does."""
    merged: dict[tuple[str, str, str, str], Json] = {}
    for event in events:
        for reason, message in event.cause.reports(event.key):
            identity = (event.kind, event.key, reason, message)
            if identity not in merged:
                merged[identity] = _first(event, reason, message, f"{event.name}.{digest(identity):016x}")
            merged[identity]["count"] += 1
            merged[identity]["lastTimestamp"] = timestamp(event.at)
    return list(merged.values())


def _first(event: Event, reason: str, message: str, name: str) -> Json:
    cause, at = event.cause, timestamp(event.at)
    subject = {"apiVersion": KINDS[event.kind].api_version, "kind": event.kind, "name": event.name}
    if event.namespace:
        subject["namespace"] = event.namespace
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": name, "namespace": event.namespace or "default", "creationTimestamp": at},
        "involvedObject": subject,
        "type": "Warning" if cause.warning and reason not in cause.routine else "Normal",
        "reason": reason,
        "message": message,
        "source": {"component": cause.component or f"{event.kind.lower()}-controller"},
        "firstTimestamp": at,
        "count": 0,
    }
