"""How few nodes of this size are enough?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sandbox.advice.pods import standing, verdict
from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.bounds import Bound, demand, lower_bounds
from sandbox.advice.questions.harm import belongs_to_node
from sandbox.advice.questions.pools import Guest, Pool
from sandbox.advice.questions.telling import agreeing, figure, share, table
from sandbox.advice.questions.types import FewestNodes
from sandbox.advice.types import Answer, Table
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.scheduler import failure_cause
from sandbox.engine.events.wording import amount, listed, plural, size
from sandbox.engine.objects.containers import units
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.quantity import amounts
from sandbox.engine.objects.resources import COMPUTE
from sandbox.engine.records import Pod
from sandbox.engine.scheduler.cycle import Cycle

MOST_NODES = 5000  # the largest cluster that Kubernetes supports
_OF_THE_NODE = {"PreFilter", "TaintToleration", "NodeAffinity", "VolumeBinding"}
_OF_OTHER_PODS = {"PodTopologySpread", "InterPodAffinity"}
_METHOD = (
    "All nodes are replaced, and spread evenly over today's zones. DaemonSet pods go first, then the others "
    "from the largest down, by their requests. Nothing is kept spare for a lost node, a rollout or growth."
)


class _Trial(NamedTuple):
    nodes: int
    stuck: list[Guest]
    why: str  # of the first that is stuck
    hopeless: bool  # every zone has a node to spare, so more nodes would not help


class _TooFewError(Exception):
    """No number of nodes will do. `str()` says why, as a clause."""


def fewest_nodes(bench: Bench, question: FewestNodes) -> Answer:
    search = _Search(bench, question)
    title = f"How few nodes of {search.size} are enough?"
    try:
        search.sift()
        count = search.fewest()
    except _TooFewError as error:
        return Answer(title, f"No number of them is enough: {error}.", evidence=search.evidence(0))
    return Answer(title, search.verdict(count), count=count, evidence=search.evidence(count))


class _Search:
    def __init__(self, bench: Bench, question: FewestNodes) -> None:
        self._bench, self._cluster = bench, bench.cluster
        self._today = len(bench.cluster.nodes.by_name)
        self._guests = _guests(bench.cluster)
        self._pool = Pool(bench, question)
        self._one_a_zone = max(len(self._pool.zones), 1)
        self._left_out: dict[str, str] = {}  # by pod, why
        self._trials: dict[int, _Trial] = {}
        self._bounds: list[Bound] = []
        with bench.experiment():
            self._pool.open(self._one_a_zone)
            self._measure()

    def _measure(self) -> None:
        nodes = self._cluster.nodes
        nodes.refresh()
        node = nodes.by_name[nodes.names[0]]
        self._allocatable = node.allocatable
        self._room = {
            name: int((nodes.allocatable(name) - nodes.booked(name)).max()) for name in node.allocatable
        }
        capacity = units(amounts(node.node.status["capacity"]))
        self.size = f"{amount('cpu', capacity.get('cpu', 0))} and {size(capacity.get('memory', 0))}"
        self._homeless_daemon = next(
            (verdict(self._cluster, pod) for pod in self._cluster.pods.values() if _lacks_room(pod)), ""
        )

    def sift(self) -> None:
        """Set aside the pods that not even an empty node would take."""
        if self._homeless_daemon:
            raise _TooFewError(f"even the DaemonSet pod {self._homeless_daemon.removesuffix('.')}")
        alike = {guest.pod.template: guest for guest in self._guests}
        with self._bench.experiment():
            self._pool.open(self._one_a_zone)
            objections = {template: self._objection(guest) for template, guest in alike.items()}
        self._leave_out({g.pod.key: why for g in self._guests if (why := objections[g.pod.template])})
        self._guests.sort(key=lambda guest: (not guest.pod.node, -self._bulk(guest), guest.pod.serial))

    def _objection(self, guest: Guest) -> str:
        self._bench.pulse()
        if guest.shape.gated:
            return "it is held back by a scheduling gate"
        cycle = Cycle(self._cluster, self._pool.arrive(guest, 0))
        plugins = {each.name for each, _ in cycle.verdict.failures}
        if cycle.any_fits() or plugins & _OF_OTHER_PODS:
            return ""
        if plugins <= _OF_THE_NODE:
            return "its selector, affinity, tolerations or volumes rule such a node out"
        lacking = next(
            (name for name in guest.shape.requests if demand(guest, name) > self._room.get(name, 0)), ""
        )
        why = failure_cause(cycle.failure())
        if lacking:
            offer = amount(lacking, self._room.get(lacking, 0))
            why = f"it requests {amount(lacking, demand(guest, lacking))}, and such a node has {offer} for it"
        if guest.pod.node:
            raise _TooFewError(f"{guest.pod.name} fits on none, since {why}")
        return why

    def _leave_out(self, reasons: dict[str, str]) -> None:
        self._left_out |= reasons
        self._guests = [guest for guest in self._guests if guest.pod.key not in reasons]

    def _bulk(self, guest: Guest) -> float:
        """The largest share of a node that it takes."""
        return max(
            (wanted / max(self._room.get(name, 0), 1) for name, wanted in guest.shape.requests.items()),
            default=0,
        )

    def fewest(self) -> int:
        """Up from the lower bound in growing steps, and then by halves."""
        if not self._guests:
            return 0
        self._bounds, self._trials = lower_bounds(self._guests, self._room), {}
        too_few, step = self._bounds[0].nodes - 1, 1
        if too_few >= MOST_NODES:
            raise _TooFewError(f"it would take more than {MOST_NODES:,}, since {self._bounds[0].why}")
        while (trial := self._try(min(too_few + step, MOST_NODES))).stuck:
            if trial.hopeless and not any(guest.pod.node for guest in trial.stuck):
                self._leave_out(
                    {
                        guest.pod.key: "it is Pending today, and more nodes do not help"
                        for guest in trial.stuck
                    }
                )
                return self.fewest()
            if trial.hopeless or trial.nodes == MOST_NODES:
                raise _TooFewError(f"on {trial.nodes:,}, {trial.why}")
            too_few, step = trial.nodes, 2 * step
        enough = trial.nodes
        while enough - too_few > 1:
            trial = self._try((enough + too_few) // 2)
            too_few, enough = (trial.nodes, enough) if trial.stuck else (too_few, trial.nodes)
        return enough

    def _try(self, count: int) -> _Trial:
        self._trials[count] = self._schedule(count, self._guests)
        return self._trials[count]

    def _schedule(self, count: int, guests: Sequence[Guest]) -> _Trial:
        cluster = self._cluster
        self._bench.tell(len(self._trials), len(self._trials) + 2, f"Trying {plural(count, 'node')}")
        with self._bench.experiment():
            self._pool.open(count)
            stuck = self._pool.schedule(guests)
            first = cluster.pods[stuck[0].pod.key] if stuck else None
            why = f"{first.name} stays Pending: {standing(cluster, first).because}" if first else ""
            used = {pod.node for guest in guests if (pod := cluster.pods.get(guest.pod.key))}
            spare = {
                node.labels.get(ZONE) for name, node in cluster.nodes.by_name.items() if name not in used
            }
        return _Trial(count, stuck, why, len(spare) == self._one_a_zone)

    def verdict(self, count: int) -> str:
        names = [key.partition("/")[2] for key in self._left_out]
        if not count:
            return f"None of them can take {listed(names)}." if names else "None: there are no pods to place."
        enough = f"{plural(count, 'node')} {agreeing(count, 'is', 'are')} enough"
        enough += f" for all but {listed(names)}" if names else ""
        bound = self._bounds[0]
        if count == bound.nodes:
            reason = f", and no fewer can be: {bound.why}" if count > 1 else f": {bound.why}"
        else:
            reason = f"; on {count - 1:,}, {self._trials[count - 1].why}. No placement at all can use fewer "
            reason += f"than {bound.nodes:,}: {bound.why}"
        return f"{enough}{reason}. The cluster has {self._today:,} now.{self._in_their_own_order(count)}"

    def _in_their_own_order(self, count: int) -> str:
        stuck = self._schedule(count, sorted(self._guests, key=lambda guest: guest.pod.serial)).stuck
        if not stuck:
            return ""
        return f" The largest pods must come first: in the order in which they were made, {len(stuck):,} would stay Pending."

    def evidence(self, count: int) -> tuple[Table, ...]:
        wanted: Counter[str] = Counter()
        for guest in self._guests:
            wanted.update(guest.shape.requests | {"pods": 1})
        sums = [
            (
                name,
                figure(name, self._allocatable.get(name, 0)),
                figure(name, self._allocatable.get(name, 0) - self._room.get(name, 0)),
                figure(name, wanted[name]),
                share(wanted[name], count * self._room.get(name, 0)),
            )
            for name in dict.fromkeys([*COMPUTE, *sorted(wanted)])
        ]
        tried = [
            (f"{n:,}", f"{len(each.stuck):,}", each.why or "All placed")
            for n, each in sorted(self._trials.items())
        ]
        like = f"Labels, taints and reserves are those of {self._pool.like}. " if self._pool.like else ""
        columns = ("Resource", "Allocatable on a node", "DaemonSets take", "Other pods request", "Fullness")
        return (
            *table("What has to fit", columns, sums, like + _METHOD),
            *table(
                "Lower bounds", ("Nodes", "Because"), [(f"{each.nodes:,}", each.why) for each in self._bounds]
            ),
            *table("Tried", ("Nodes", "Pods left Pending", "Outcome"), tried),
            *table("Left out", ("Pod", "Why"), self._left_out.items()),
        )


def _guests(cluster: Cluster) -> list[Guest]:
    guests = [
        Guest(pod, cluster.shape(pod)) for pod in cluster.pods.values() if pod.active and not pod.ending
    ]
    return sorted(
        (guest for guest in guests if not belongs_to_node(guest.shape)), key=lambda guest: guest.pod.serial
    )


def _lacks_room(pod: Pod) -> bool:
    return not pod.node and pod.decision is not None and bool(pod.decision.shortages)
