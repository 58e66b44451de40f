"""`describe`: kubectl's layout for the kinds that the puzzles are about, and YAML for the others."""

from collections.abc import Callable

from api.console.describe import nodes, parts, pods, policies, workloads
from api.console.describe.parts import Lines
from api.console.line import Arguments
from api.console.session import Found, Session
from api.console.subjects import ALL_NAMESPACES, SELECTOR, Wanted, selected
from api.console.text import aligned, document
from api.console.verb import Verb
from api.kube.tables.ages import Clock
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json

MOST_DESCRIBED = 20
_EVENTLESS = ("Namespace", "ResourceQuota", "LimitRange")
_DESCRIBERS: dict[str, Callable[[Session, Json], Lines]] = {
    "Pod": pods.pod,
    "Node": nodes.node,
    "Deployment": workloads.deployment,
    "ReplicaSet": workloads.replica_set,
    "Namespace": policies.namespace,
    "ResourceQuota": policies.quota,
    "LimitRange": policies.limit_range,
    "PodDisruptionBudget": policies.budget,
}


def describe(session: Session, arguments: Arguments) -> None:
    wanted = Wanted.read(session, arguments, arguments.words)
    found = wanted.find(or_by_prefix=True)
    for position, each in enumerate(found[:MOST_DESCRIBED]):
        lines = list(_DESCRIBERS.get(each.kind.name, _any_kind)(session, each.item))
        if each.kind.name not in _EVENTLESS:
            lines += parts.section("Events", _events(_events_about(session, each), session.clock))
        session.say(*(["", ""] if position else []), *aligned(lines))
    session.say_left_out(len(found) - MOST_DESCRIBED)
    if not found:
        wanted.say_nothing_found()


def _any_kind(session: Session, item: Json) -> Lines:
    yield from parts.identity(item)
    yield from parts.labels_of(item)
    yield from parts.annotations_of(item)
    yield from parts.controller(item)
    if rest := {field: item[field] for field in item.keys() - {"apiVersion", "kind", "metadata"}}:
        yield from document(rest, "yaml").split("\n")


def _events_about(session: Session, found: Found) -> list[Json]:
    fields = f"involvedObject.uid={found.item['metadata']['uid']}"
    events = selected(session, KINDS["Event"], found.target.namespace or None, "", fields)
    return [each.item for each in events]


def _events(events: list[Json], clock: Clock) -> Lines:
    if events:
        yield from ("Type\tReason\tAge\tFrom\tMessage", "----\t------\t----\t----\t-------")
    for event in sorted(events, key=lambda each: each.get("lastTimestamp") or ""):
        age = clock.since(event.get("firstTimestamp") or event.get("eventTime"))
        if event.get("count", 1) > 1:
            age = f"{clock.since(event.get('lastTimestamp'))} (x{event['count']} over {age})"
        source = event.get("source", {}).get("component") or event.get("reportingComponent", "")
        told = (event.get("type", ""), event.get("reason", ""), age, source, event.get("message", "").strip())
        yield "\t".join(told)


VERBS = [
    Verb(
        "describe",
        "TYPE [NAME...]",
        "Show objects in detail, with their events",
        describe,
        (ALL_NAMESPACES, SELECTOR),
    )
]
