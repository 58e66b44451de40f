"""Cases for manifests that were refused, and so left no object behind."""

from sandbox.advice import manifests
from sandbox.advice.attempts import subject_in
from sandbox.advice.case import Case
from sandbox.engine.actions import Apply
from sandbox.engine.errors import Denial
from sandbox.engine.events.workloads import Refused
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation


def refused_case(sim: Simulation, item: Json) -> Case:
    """With the refusal that it would get now. If it would get none, all that it lacks is another apply."""
    fork = sim.fork()
    (result,) = fork.act(Apply([item]))
    recorded = [event.cause.denial for event in fork.take_events() if isinstance(event.cause, Refused)]
    denial = next(iter(recorded), Denial(result.code, result.message)) if result.code >= 400 else None
    return Case(sim, subject_in(item), manifests.decoded(item) or item, denial, as_sent=item)
