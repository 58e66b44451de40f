"""Trying actions on a fork, and seeing what comes of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sandbox.advice import workloads
from sandbox.advice.trouble import Trouble, troubles
from sandbox.engine.actions import Result, Settled
from sandbox.engine.events import Event
from sandbox.engine.events.kubelet import Exited
from sandbox.engine.records import Json, Pod
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import read_action
from sandbox.formats.player import reach

Pulse = Callable[[], None]
"""Called often while a fork runs. May raise to end the trial."""


def no_pulse() -> None:
    """The Pulse of a trial that nobody will interrupt."""


def settle(sim: Simulation, pulse: Pulse = no_pulse) -> tuple[str, ...]:
    """Run a fork until settled, and return what goes on repeating in it."""
    return reach(sim, Settled(), pulse).loops


@dataclass(frozen=True)
class Outcome:
    """Its properties are worked out when first read, so change neither cluster until then."""

    origin: Simulation
    fork: Simulation
    refusals: tuple[Result, ...]
    events: tuple[Event, ...]
    before: Sequence[Trouble]

    @cached_property
    def stopped(self) -> list[Pod]:
        """The origin's running pods that no longer run, but for those that finished their work."""
        pods = self.fork.cluster.pods
        exited = {event.key for event in self.events if isinstance(event.cause, Exited)}
        found = []
        for pod in self.origin.cluster.pods.values():
            later = pods.get(pod.key)
            if pod.phase != "Running" or later is pod:
                continue
            same = later is not None and later.entropy == pod.entropy
            if later and same and later.phase == "Running" and later.deleted == pod.deleted:
                continue
            if pod.key not in exited or not self.origin.cluster.shape(pod).of_job:
                found.append(pod)
        return sorted(found, key=lambda pod: pod.key)

    @cached_property
    def after(self) -> list[Trouble]:
        return troubles(self.fork)

    @cached_property
    def new(self) -> list[Trouble]:
        """What was well and is not, or was in trouble and now has fewer pods ready."""
        known = {trouble.key for trouble in self.before}
        return [each for each in self.after if each.key not in known or self._worse(each)]

    @cached_property
    def gone(self) -> list[Trouble]:
        left = {trouble.key for trouble in self.after}
        return [trouble for trouble in self.before if trouble.key not in left]

    def _worse(self, trouble: Trouble) -> bool:
        old, new = self.origin.resource(trouble.key), self.fork.resource(trouble.key)
        if not old or not new or old.kind == "CronJob":
            return False
        was, now = workloads.counts(old), workloads.counts(new)
        return now.ready < min(was.ready, now.wanted)

    def then(self, actions: Sequence[Json], pulse: Pulse = no_pulse) -> Outcome:
        """These actions as well, on a further fork, judged against the same origin."""
        more = play(self.fork, actions, before=self.before, pulse=pulse)
        refusals, events = self.refusals + more.refusals, self.events + more.events
        return Outcome(self.origin, more.fork, refusals, events, self.before)


def play(
    sim: Simulation,
    actions: Sequence[Json],
    *,
    before: Sequence[Trouble] | None = None,
    pulse: Pulse = no_pulse,
) -> Outcome:
    """Do each action on a fork, and run until settled after it. `before` saves finding `sim`'s troubles."""
    fork = sim.fork()
    refusals: list[Result] = []
    for action in actions:
        refusals += [result for result in fork.act(read_action(action)) if result.code >= 400]
        settle(fork, pulse)
    known = troubles(sim) if before is None else before
    return Outcome(sim, fork, tuple(refusals), tuple(fork.take_events()), known)
