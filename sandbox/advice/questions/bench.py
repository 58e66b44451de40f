"""One settled fork, on which experiment after experiment is run and then taken back."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from sandbox.advice.trial import settle
from sandbox.advice.trouble import troubles
from sandbox.advice.types import Report
from sandbox.engine.actions import Action, Result, Until
from sandbox.engine.records import Resource
from sandbox.engine.simulation import Simulation
from sandbox.engine.state import Batch, Changes
from sandbox.formats.player import reach

_TABLES = [name for name in Batch.__struct_fields__ if name != "counters"]


class Bench:
    """Taking an experiment back costs as much as it changed, where a fork costs as much as the cluster."""

    def __init__(self, origin: Simulation, report: Report) -> None:
        self.sim = origin.fork()
        self.cluster = self.sim.cluster
        self._report = report
        self.suspended = self._suspend_cron_jobs()
        self.tell(0, 1, "Letting the cluster settle")
        self.settle()
        self.keep()
        self.troubles = troubles(self.sim)  # those that no experiment is to blame for

    def _suspend_cron_jobs(self) -> list[Resource]:
        """Or each answer would depend on the minute, and Jobs with no stated end would pile up meanwhile."""
        running = [cron for cron in self.cluster.of_kind("CronJob") if not cron.spec["suspend"]]
        return [self.cluster.set_spec(cron, cron.spec | {"suspend": True}) for cron in running]

    def tell(self, done: int, total: int, doing: str) -> None:
        self._progress = done, total, doing
        self.pulse()

    def pulse(self) -> None:
        self._report(*self._progress)

    def act(self, action: Action) -> Result | None:
        """The first refusal, if there is one."""
        return next((result for result in self.sim.act(action) if result.code >= 400), None)

    def settle(self) -> None:
        settle(self.sim, self.pulse)

    def run_until(self, time: int) -> None:
        reach(self.sim, Until(time), self.pulse)

    def forbid_preemption(self) -> None:
        """For good: profiles are derived, so no experiment takes this back."""
        index = self.cluster.pod_index
        index.set_profiles({name: each._replace(preempts=False) for name, each in index.profiles.items()})

    def keep(self) -> None:
        """Make the present the state that experiments go back to."""
        self.sim.take_changes()
        self.sim.take_events()
        self._counters = copy(self.cluster.counters)

    def take_back(self) -> Changes:
        """Go back to the state that was kept. `redo` takes what this returns."""
        earlier = {name: getattr(self.cluster.state, name).before for name in _TABLES}
        done = self.sim.take_changes()
        self.sim.take_events()
        self.sim.catch_up(Batch(self._counters, **earlier))
        return done

    def redo(self, changes: Changes) -> None:
        self.sim.catch_up(changes)
        self.keep()

    @contextmanager
    def experiment(self) -> Iterator[None]:
        yield
        self.take_back()
