"""What would have gone wrong with an imported cluster anyway, and so is not the fault of what was applied."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sandbox.advice import health, trial
from sandbox.advice.trouble import Trouble, troubles
from sandbox.advice.types import Subject
from sandbox.engine.actions import Until
from sandbox.engine.events import Event
from sandbox.engine.simulation import Simulation
from sandbox.formats.player import reach


@dataclass
class Baseline:
    """Empty for a cluster that was not imported."""

    left_alone: Simulation | None = None
    harmed: set[Subject] = field(default_factory=set)
    _own_events: set[int] = field(default_factory=set)

    @staticmethod
    def after_import(sim: Simulation, events: Sequence[Event]) -> Baseline:
        return Baseline(sim.fork(), set(health.harmed(events, sim.cluster)), set(map(id, events)))

    def divide(
        self, sim: Simulation, found: list[Trouble], pulse: trial.Pulse
    ) -> tuple[list[Trouble], list[Trouble]]:
        """Into what is new, and what is inherited. It runs its own cluster on to `sim`'s time."""
        if not (alone := self.left_alone):
            return found, []
        reach(alone, Until(sim.now), pulse)
        self.harmed |= health.harmed(alone.take_events(), alone.cluster).keys()
        new = trial.Outcome(alone, sim, (), (), troubles(alone)).new

        def is_own(trouble: Trouble) -> bool:
            before, after = alone.resource(trouble.key), sim.resource(trouble.key)
            changed = before and after and before.spec != after.spec
            return trouble in new or bool(
                changed and not health.runs_well(sim.cluster, Subject(*trouble[:3]))
            )

        return [each for each in found if is_own(each)], [each for each in found if not is_own(each)]

    def new_harm(self, sim: Simulation, events: Iterable[Event]) -> list[Event]:
        """Evictions, preemptions and OOM kills. Ask after `divide`."""
        clusters = [each.cluster for each in (sim, self.left_alone) if each]
        return [
            event
            for event in events
            if event.cause.fate
            and id(event) not in self._own_events
            and (
                event.cause.fate == "preempted"
                or not self.harmed
                or health.subject_behind(event, clusters) not in self.harmed
            )
        ]
