"""Events that clients write. They are kept for an hour, and told in the feed beside the engine's own."""

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.events import Occurrence
from sandbox.engine.events.outside import Announced, PreemptedFromOutside, Warned
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import HOUR, Resource

EVENT_LIFETIME = HOUR  # the API server's default


def _on_event(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if old:
        cluster.cancel_timer(EVENTS.name, old.key)
    if new:
        cluster.wake_at(EVENTS.name, new.key, cluster.now + EVENT_LIFETIME)
    if new and not old:
        _tell(cluster, new)


def _tell(cluster: Cluster, event: Resource) -> None:
    body = event.body
    subject = body.get("involvedObject", {})
    if subject.get("kind") not in KINDS or "name" not in subject:
        return
    reporter = body.get("reportingComponent") or body.get("source", {}).get("component", "A client")
    reason, words = body.get("reason", ""), body.get("message", "")
    cause = Warned if body.get("type") == "Warning" else Announced
    key = f"{subject.get('namespace', '')}/{subject['name']}"
    if reason == "Preempted" and subject["kind"] == "Pod":
        cluster.events.append(Occurrence(cluster.now, "Pod", key, PreemptedFromOutside(reporter, words)))
    else:
        cluster.events.append(Occurrence(cluster.now, subject["kind"], key, cause(reporter, reason, words)))


def _expire(cluster: Cluster, key: str) -> None:
    if event := cluster.resources.get(key):
        cluster.remove(event)


EVENTS = Controller("EventExpiry", _expire, on=(("Event", _on_event),))
