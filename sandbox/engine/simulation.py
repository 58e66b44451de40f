"""A cluster that can be acted on, run, stored and loaded. This is the engine's whole outside."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from sandbox.engine import settling, verbs
from sandbox.engine.actions import (
    Action,
    Apply,
    Goal,
    Import,
    Progress,
    Renumber,
    Result,
    Steps,
    Target,
    Turns,
    Until,
)
from sandbox.engine.apiserver.lookup import kind_for, rendered, targeted
from sandbox.engine.cluster import Cluster
from sandbox.engine.components import CONTROLLERS
from sandbox.engine.errors import ApiError
from sandbox.engine.events import Event
from sandbox.engine.identity import digest
from sandbox.engine.importing import matching
from sandbox.engine.kubelet.lifecycle import tend
from sandbox.engine.objects.built_in import built_in_objects
from sandbox.engine.records import HOUR, Counters, Json, Pod, Resource, Template
from sandbox.engine.scheduler.queue import Scheduler
from sandbox.engine.state import Changes

_STEPS_BETWEEN_POLLS = 32


def always() -> bool:
    return True


class Simulation:
    def __init__(self, counters: Counters) -> None:
        self.cluster = Cluster(counters, CONTROLLERS)
        self._scheduler = Scheduler(self.cluster)
        self.turns_undone = 0  # a measure of effort, and no part of the state

    @staticmethod
    def new(seed: int = 0) -> Simulation:
        simulation = Simulation(Counters(random=digest(str(seed))))
        simulation.act(Apply(built_in_objects()))
        simulation.run(Until(0))
        return simulation

    @staticmethod
    def load(batches: Iterable[Changes]) -> Simulation:
        """From a snapshot, or a new cluster's first changes, and those that came after."""
        simulation = Simulation(Counters(random=0))
        for changes in batches:
            simulation.catch_up(changes)
        return simulation

    def fork(self) -> Simulation:
        """An independent copy, which shares this one's immutable records and has the same future."""
        return Simulation.load([self.snapshot()])

    # Storing

    def catch_up(self, changes: Changes) -> None:
        self.cluster.state.apply(changes)
        self._scheduler.forget()

    def take_changes(self) -> Changes:
        return self.cluster.state.take_changes()

    def take_events(self) -> list[Event]:
        events, self.cluster.events = self.cluster.events, []
        return events

    def snapshot(self) -> Changes:
        return self.cluster.state.snapshot()

    # Reading

    @property
    def now(self) -> int:
        return self.cluster.counters.now

    def pod(self, key: str) -> Pod | None:
        return self.cluster.pods.get(key)

    def resource(self, key: str) -> Resource | None:
        return self.cluster.resources.get(key)

    def template(self, template_id: int) -> Template:
        return self.cluster.state.templates.rows[template_id]

    def find(self, target: Target) -> list[Json]:
        try:
            records = targeted(self.cluster, kind_for(self.cluster, target.kind), target)
        except ApiError:
            return []
        return [rendered(self.cluster, record) for record in records]

    def next_due(self) -> int | None:
        cluster = self.cluster
        if cluster.state.queue.rows or cluster.counters.stirred or cluster.pod_index.next_to_schedule():
            return self.now
        if matching.is_due(cluster):
            return self.now
        pod, timer = cluster.pod_index.next_due(), cluster.timers.peek()
        return min([at for at in (pod and pod.due, timer and timer[0]) if isinstance(at, int)], default=None)

    # Changing

    def act(self, action: Action) -> list[Result]:
        if not isinstance(action, Import | Renumber):
            matching.match(self.cluster)
        settling.start_afresh(self.cluster)
        return verbs.perform(self.cluster, action)

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Actions done within are undone at its end. It cannot hold a run until settled."""
        reported = len(self.cluster.events)
        self.cluster.state.savepoint()
        try:
            yield
        finally:
            self._roll_back(reported)

    def _roll_back(self, reported: int) -> None:
        turns = self.cluster.counters.turns
        self.cluster.state.roll_back()
        self.turns_undone += turns - self.cluster.counters.turns
        self._scheduler.forget()
        del self.cluster.events[reported:]

    def run(self, goal: Goal, keep_going: Callable[[], bool] = always) -> Progress:
        """Run towards the goal while `keep_going`. Where slices fall makes no difference to the outcome."""
        if isinstance(goal, Turns) and goal.total <= self.cluster.counters.turns:
            return Progress(None if self._run_turns(goal, keep_going) else goal)
        self.cluster.counters.turns += matching.match(self.cluster)
        if isinstance(goal, Turns):
            return Progress(None if self._run_turns(goal, keep_going) else goal)
        if isinstance(goal, Until):
            return Progress(None if self._run_until(goal.time, keep_going) else goal)
        if isinstance(goal, Steps):
            left = self._run_steps(goal.count, keep_going)
            return Progress(Steps(left) if left else None)
        self.cluster.add_controller(settling.NEWS)
        try:
            loops = self._settle(keep_going)
        finally:
            self.cluster.remove_controller(settling.NEWS)
        return Progress(goal) if loops is None else Progress(None, loops)

    def _step(self) -> bool:
        """One piece of the work that is due: kubelets first, then the scheduler, then controllers."""
        cluster = self.cluster
        if pod := cluster.pod_index.next_due(cluster.counters.now):
            tend(cluster, pod)
        elif not self._scheduler.step() and not self._sync_next():
            return False
        cluster.counters.turns += 1
        return True

    def _sync_next(self) -> bool:
        cluster = self.cluster
        now, state = cluster.counters.now, cluster.state
        while (timer := cluster.timers.peek()) and timer[0] <= now:
            state.timers.put(timer[1], None)
            cluster.wake(*timer[1].split(" ", 1))
        if first := cluster.queue.peek():
            state.queue.put(first[1], None)
            cluster.sync(*first[1].split(" ", 1))
        return first is not None

    def _finish_instant(self, keep_going: Callable[[], bool]) -> bool:
        while True:
            for _ in range(_STEPS_BETWEEN_POLLS):
                if not self._step():
                    return True
            if not keep_going():
                return False

    def _pass_time(self, until: int) -> None:
        """Time that a user asked for is no look ahead, so what starts in it is waited for when settling."""
        self.cluster.counters.now = self.cluster.counters.news_at = until

    def _run_until(self, time: int, keep_going: Callable[[], bool]) -> bool:
        counters = self.cluster.counters
        while self._finish_instant(keep_going):
            due = self.next_due()
            self._pass_time(max(counters.now, time if due is None else min(due, time)))
            if due is None or due > time:
                return True
            if not keep_going():
                break
        return False

    def _run_turns(self, goal: Turns, keep_going: Callable[[], bool]) -> bool:
        counters = self.cluster.counters
        while counters.turns < goal.total:
            if not self._step():
                if (due := self.next_due()) is None or due > goal.time:
                    break
                self._pass_time(due)
            elif not counters.turns % _STEPS_BETWEEN_POLLS and not keep_going():
                return False
        self._pass_time(max(counters.now, goal.time))
        return True

    def _run_steps(self, count: int, keep_going: Callable[[], bool]) -> int:
        """A step lasts until someone reports a decision, however much bookkeeping or waiting comes first."""
        cluster = self.cluster
        while count:
            reported, patience = len(cluster.events), self.now + 24 * HOUR
            while len(cluster.events) == reported:
                if not self._step():
                    due = self.next_due()
                    if due is None or due > patience:
                        return 0
                    self._pass_time(due)
            count -= 1
            if not keep_going():
                break
        return count

    def _settle(self, keep_going: Callable[[], bool]) -> tuple[str, ...] | None:
        """Look up to an hour past the latest news, and undo the look if it finds none. None if cut short."""
        cluster = self.cluster
        state, counters = cluster.state, cluster.counters
        counters.busy_until = max(counters.busy_until, counters.now)
        reported, began = 0, counters.now

        def looking_ahead() -> bool:
            counters.busy_until = max(counters.busy_until, counters.news_at)
            return counters.now > counters.busy_until

        def may_go_on() -> bool:
            if looking_ahead():
                return True  # nothing of a look ahead may be stored, so a slice cannot end in one
            state.release()
            return keep_going()

        while self._finish_instant(may_go_on):
            if counters.now > began and not looking_ahead() and not may_go_on():
                break
            due = self.next_due()
            if not looking_ahead() and counters.now < counters.busy_until:
                counters.now = min(due or counters.busy_until, counters.busy_until)
                continue
            if not looking_ahead():
                state.savepoint()
                reported = len(cluster.events)
            if due is None or due > counters.busy_until + HOUR:
                loops = settling.loops(cluster.events[reported:])
                self._roll_back(reported)
                return loops
            counters.now = due
        return None
