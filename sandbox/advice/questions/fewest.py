"""How few nodes of this size are enough?"""

from collections import Counter
from collections.abc import Sequence

from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.bounds import Bound, lower_bounds
from sandbox.advice.questions.guests import Guest, guests_of, largest_first
from sandbox.advice.questions.node_sizes import model_node, node_like
from sandbox.advice.questions.pools import Pool, Trial
from sandbox.advice.questions.telling import agreeing, figure, phrase, share, table
from sandbox.advice.questions.types import FewestNodes
from sandbox.advice.types import Answer, Table
from sandbox.engine.events.wording import bare, listed, plural
from sandbox.engine.objects.containers import units
from sandbox.engine.objects.quantity import amounts
from sandbox.engine.objects.resources import COMPUTE

MOST_NODES = 5000  # the largest cluster that Kubernetes supports
_METHOD = (
    "All nodes are replaced, and spread evenly over today's zones. DaemonSet pods go first, then the others "
    "by priority and from the largest down. Only requests count, and only of pods that exist: nothing is "
    "kept spare for a lost node, a rollout or an autoscaler."
)


class _NeverEnoughError(Exception):
    """`str()` says why no number of nodes will do, as a clause."""


def fewest_nodes(bench: Bench, question: FewestNodes) -> Answer:
    today, model = len(bench.cluster.nodes.by_name), model_node(bench.cluster, question)
    node = node_like(model, question)
    capacity = units(amounts(node["status"]["capacity"]))
    title = (
        f"How few nodes with {listed([phrase(name, capacity.get(name, 0)) for name in COMPUTE])} are enough?"
    )
    method = f"Labels, taints and reserves are those of {model.name}. {_METHOD}" if model else _METHOD
    guests = guests_of(bench.cluster)
    search = _Search(bench, Pool(bench, node), guests)
    try:
        count = search.fewest()
    except _NeverEnoughError as error:
        return Answer(title, f"No number of them is enough: {error}.", evidence=search.evidence(0, method))
    evidence = search.evidence(count, method)
    remarks = [search.verdict(count), f"The cluster has {today:,} now."]
    remarks += [search.in_their_own_order(count), search.packed_tightly(count)] if count else []
    return Answer(title, " ".join(filter(None, remarks)), count=count, evidence=evidence)


class _Search:
    def __init__(self, bench: Bench, pool: Pool, guests: Sequence[Guest]) -> None:
        self._bench, self._pool = bench, pool
        self._guests = largest_first(guests, pool.room)
        self._left_out: dict[str, str] = {}  # by pod, why
        self._bounds: list[Bound] = []
        self._trials: dict[int, Trial] = {}
        self._tried = 0

    def fewest(self) -> int:
        self._sift()
        while self._guests:
            self._bounds, self._trials = lower_bounds(self._guests, self._pool.room), {}
            if self._bounds[0].nodes > MOST_NODES:
                raise _NeverEnoughError(f"it would take more than {MOST_NODES:,}, as {self._bounds[0].why}")
            too_few, trial = self._climb()
            if not trial.stuck:
                return self._bisect(too_few, trial.nodes)
            if any(guest.had_a_place for guest in trial.stuck):
                raise _NeverEnoughError(f"on {plural(trial.nodes, 'node')}, {trial.why}")
            self._leave_out(
                {each.pod.key: "it is Pending, and more nodes do not help" for each in trial.stuck}
            )
        return 0

    def _sift(self) -> None:
        """Set aside the pods that belong on another kind of node, and those that fit nowhere as it is."""
        ailing = {trouble.key for trouble in self._bench.troubles}
        if cramped := [bare(key) for key in self._pool.daemons_without_room if key not in ailing]:
            raise _NeverEnoughError(f"such a node has no room even for the DaemonSet {cramped[0]}")
        objections, reasons = self._pool.objections(self._guests), {}
        for guest in self._guests:
            if objection := objections.get(guest.pod.template):
                if objection.of_size and guest.had_a_place:
                    raise _NeverEnoughError(f"{guest.pod.name} fits on none, as {objection.why}")
                reasons[guest.pod.key] = objection.why
        self._leave_out(reasons)

    def _leave_out(self, reasons: dict[str, str]) -> None:
        self._left_out |= reasons
        self._guests = [guest for guest in self._guests if guest.pod.key not in reasons]

    def _climb(self) -> tuple[int, Trial]:
        """From the lower bound in growing steps. Returns the most that were too few, and the last trial."""
        too_few, step = self._bounds[0].nodes - 1, 1
        while True:
            trial = self._try(min(too_few + step, MOST_NODES), self._guests)
            self._trials[trial.nodes] = trial
            if not trial.stuck or trial.hopeless or trial.nodes == MOST_NODES:
                return too_few, trial
            too_few, step = trial.nodes, 2 * step

    def _bisect(self, too_few: int, enough: int) -> int:
        while enough - too_few > 1:
            trial = self._try((enough + too_few) // 2, self._guests)
            self._trials[trial.nodes] = trial
            too_few, enough = (trial.nodes, enough) if trial.stuck else (too_few, trial.nodes)
        return enough

    def _try(self, count: int, guests: Sequence[Guest]) -> Trial:
        self._tried += 1
        self._bench.tell(self._tried, self._tried + 2, f"Trying {plural(count, 'node')}")
        return self._pool.schedule(count, guests)

    def verdict(self, count: int) -> str:
        left_out = listed([bare(key) for key in self._left_out])
        if not count:
            return f"Such a node cannot take {left_out}." if left_out else "None: there are no pods to place."
        enough = f"{plural(count, 'node')} {agreeing(count, 'is', 'are')} enough"
        if left_out:
            enough += f" for all but {left_out}"
        bound = self._bounds[0]
        if count == 1:
            return f"{enough}: {bound.why}."
        if count == bound.nodes:
            return f"{enough}, and no fewer can be: {bound.why}."
        floor = f"The lower bound is {bound.nodes:,}: {bound.why}"
        return f"{enough}; on {count - 1:,}, {self._trials[count - 1].why}. {floor}."

    def in_their_own_order(self, count: int) -> str:
        stuck = self._try(count, sorted(self._guests, key=lambda guest: guest.pod.serial)).stuck
        if not stuck:
            return ""
        return f"The largest pods must come first: taken oldest first, {len(stuck):,} would stay Pending."

    def packed_tightly(self, count: int) -> str:
        """The stock scheduler spreads pods out, which can waste room."""
        self._pool.pack_tightly()
        packed = self._bisect(self._bounds[0].nodes - 1, count)
        return (
            f"A scheduler that fills the fullest node first needs only {packed:,}." if packed < count else ""
        )

    def evidence(self, count: int, method: str) -> tuple[Table, ...]:
        bounds = [(f"{each.nodes:,}", each.why) for each in self._bounds]
        trials = [self._trials[nodes] for nodes in sorted(self._trials)]
        tried = [(f"{each.nodes:,}", f"{len(each.stuck):,}", each.why or "All placed") for each in trials]
        columns = ("Resource", "Allocatable on a node", "DaemonSets take", "Other pods request", "Fullness")
        return (
            *table("What has to fit", columns, self._sums(count), method),
            *table("Lower bounds", ("Nodes", "Because"), bounds),
            *table("Tried", ("Nodes", "Pods left Pending", "Outcome"), tried),
            *table("Left out", ("Pod", "Why"), self._left_out.items()),
        )

    def _sums(self, count: int) -> list[tuple[str, ...]]:
        wanted: Counter[str] = Counter(dict.fromkeys(COMPUTE, 0))
        for guest in self._guests:
            wanted.update(guest.demands)
        rows = []
        for name, total in wanted.items():
            allocatable, room = self._pool.allocatable.get(name, 0), self._pool.room.get(name, 0)
            figures = (figure(name, each) for each in (allocatable, allocatable - room, total))
            rows.append((name, *figures, share(total, count * room)))
        return rows
