"""Cases for manifests that were refused, and so left no object behind."""

from sandbox.advice import manifests
from sandbox.advice.case import Case
from sandbox.advice.types import Subject
from sandbox.engine.actions import Apply
from sandbox.engine.errors import Denial
from sandbox.engine.events.workloads import Refused
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation


def subject_in(item: Json) -> Subject:
    """Of a manifest that may be malformed in any way."""
    metadata = item["metadata"] if isinstance(item.get("metadata"), dict) else {}
    kind, name = str(item.get("kind", "")), metadata.get("name") or metadata.get("generateName") or ""
    namespaced = kind not in KINDS or KINDS[kind].namespaced
    return Subject(kind, str(metadata.get("namespace") or "default") if namespaced else "", str(name))


def refused_case(sim: Simulation, item: Json) -> Case:
    """With the refusal that it would get now. If it would get none, all that it lacks is another apply."""
    fork = sim.fork()
    (result,) = fork.act(Apply([item]))
    recorded = [event.cause.denial for event in fork.take_events() if isinstance(event.cause, Refused)]
    denial = next(iter(recorded), Denial(result.code, result.message)) if result.code >= 400 else None
    return Case(sim, subject_in(item), manifests.decoded(item) or item, denial, as_sent=item)
