"""Two branches side by side, each as it stands."""

from collections import Counter
from functools import cached_property

from sandbox.advice import health, workloads
from sandbox.advice.pods import standing
from sandbox.advice.questions.harm import workload_of
from sandbox.advice.questions.telling import agreeing, figure, share, table, title_of
from sandbox.advice.trouble import troubles
from sandbox.advice.types import Answer
from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.events.wording import bare, listed, plural, span
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import pods_usage
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.resources import COMPUTE
from sandbox.engine.records import Pod
from sandbox.engine.simulation import Simulation

_ABSENT = "-"
_NO_ORIGIN = "With no shared past to go by, a pod that was deleted, drained or preempted leaves no trace."


def compare(
    left: Simulation, right: Simulation, names: tuple[str, str], origin: Simulation | None = None
) -> Answer:
    """`origin` is the last state that the two share, from which disruptions are counted."""
    one, other = sides = _Branch(left, names[0], origin), _Branch(right, names[1], origin)
    overview = [(label, one.overview[label], other.overview[label]) for label in one.overview]
    unmoved = "" if origin else _NO_ORIGIN
    differences = (
        *table("What runs differently", ("Workload", *names), _differing(one.running, other.running)),
        *table("What is stuck", ("Workload", *names), _paired(one.stuck, other.stuck)),
        *table("What was disrupted", ("Pod", *names), _paired(one.disrupted, other.disrupted)),
    )
    nodes = table("How full the nodes are", ("Node", *names), _paired(one.nodes, other.nodes), "By requests.")
    evidence = (*table("Side by side", ("", *names), overview, unmoved), *differences, *nodes)
    return Answer(f"How do {names[0]} and {names[1]} differ?", _verdict(*sides), evidence=evidence)


def _paired(left: dict[str, str], right: dict[str, str]) -> list[tuple[str, str, str]]:
    """Those that differ first."""
    rows = [
        (key, left.get(key, _ABSENT), right.get(key, _ABSENT)) for key in sorted(left.keys() | right.keys())
    ]
    return sorted(rows, key=lambda row: row[1] == row[2])


def _differing(left: dict[str, str], right: dict[str, str]) -> list[tuple[str, str, str]]:
    return [row for row in _paired(left, right) if row[1] != row[2]]


class _Branch:
    """Each mapping is from a row's title to this branch's cell."""

    def __init__(self, sim: Simulation, name: str, origin: Simulation | None) -> None:
        self.name, self._cluster, self._origin = name, sim.cluster, origin
        self.stuck = {title_of(each.key): each.sentence for each in troubles(sim)}
        self.states = {key: standing(sim.cluster, pod).state for key, pod in sim.cluster.pods.items()}
        self.counts = Counter(self.states.values())
        sim.cluster.nodes.refresh()

    @cached_property
    def running(self) -> dict[str, str]:
        cluster = self._cluster
        found = {}
        for each in workloads.top_workloads(cluster):
            nodes = Counter(pod.node for pod in workloads.pods_of(cluster, each) if pod.ready and pod.active)
            places = [node if count == 1 else f"{node} (x{count})" for node, count in sorted(nodes.items())]
            found[title_of(each.key)] = workloads.progress(each) + (
                f", on {listed(places)}" if places else ""
            )
        for key, pod in cluster.pods.items():
            if not workload_of(cluster, cluster.shape(pod)):
                found[title_of(f"Pod/{key}")] = self.states[key] + (f", on {pod.node}" if pod.node else "")
        return found

    @cached_property
    def disrupted(self) -> dict[str, str]:
        before = self._origin.cluster.pods if self._origin else {}
        fates = {key: self._gone(pod) for key, pod in before.items() if pod.phase == "Running" and pod.active}
        for key, pod in self._cluster.pods.items():
            earlier = before.get(key)
            if fate := _struck(pod, earlier if earlier and earlier.entropy == pod.entropy else None):
                fates[key] = fate
        return {key.removeprefix("default/"): fate for key, fate in fates.items() if fate}

    def _gone(self, earlier: Pod) -> str:
        """What became of a pod that ran at the origin, if it did not run on or finish its work."""
        assert self._origin
        pod = self._cluster.pods.get(earlier.key)
        if pod and pod.entropy == earlier.entropy:
            if pod.deleted is not None:
                return f"stopping on {pod.node}"
            return "" if pod.finished or live_node(self._cluster, pod.node) else f"lost with {pod.node}"
        if earlier.key in self._preempted:
            return f"preempted on {earlier.node}"
        owner = self._origin.cluster.shape(earlier).owner
        if owner and owner.kind == "Job" and not find_owner(self._cluster, owner, earlier.namespace):
            return ""  # a finished Job is cleared away with its pods
        return f"removed from {earlier.node}"

    @cached_property
    def _preempted(self) -> set[str]:
        return {key for pod in self._cluster.pods.values() if pod.decision for key in pod.decision.victims}

    @cached_property
    def nodes(self) -> dict[str, str]:
        return {name: self._fullness(name, row) for name, row in self._cluster.nodes.row_of.items()}

    def _fullness(self, name: str, row: int) -> str:
        nodes = self._cluster.nodes
        cpu, memory = (
            share(nodes.booked(each).item(row), nodes.allocatable(each).item(row)) for each in COMPUTE
        )
        parts = [f"{cpu} of CPU", f"{memory} of memory", plural(nodes.booked("pods").item(row), "pod")]
        parts += ["cordoned"] if nodes.by_name[name].cordoned else []
        parts += [] if live_node(self._cluster, name) else ["down"]
        return ", ".join([*parts, *nodes.by_name[name].pressures])

    @cached_property
    def overview(self) -> dict[str, str]:
        cluster, nodes = self._cluster, self._cluster.nodes
        used = sum(value_at(pods_usage(cluster, name, "memory"), cluster.now) for name in nodes.names)
        return {
            "Clock": span(cluster.now) if cluster.now else "0 s",
            "Nodes": f"{len(nodes.names):,}",
            "Pods running": f"{self.counts['running']:,}",
            "Pods Pending": f"{self.counts['pending']:,}",
            "Workloads stuck": f"{len(self.stuck):,}",
            "Pods disrupted": f"{len(self.disrupted):,}",
            "CPU requested": self._of_allocatable("cpu", nodes.total_booked("cpu")),
            "Memory requested": self._of_allocatable("memory", nodes.total_booked("memory")),
            "Memory used": self._of_allocatable("memory", used),
        }

    def _of_allocatable(self, resource: str, units: int) -> str:
        whole = sum(self._cluster.nodes.allocatable(resource).tolist())
        return f"{figure(resource, units)} of {figure(resource, whole)} ({share(units, whole)})"

    def summary(self) -> str:
        names = [bare(title.partition(" ")[2]) for title in self.stuck]
        stuck = f"{listed(names, 3)} {agreeing(len(names), 'is', 'are')}" if names else "nothing is"
        running = f"{plural(self.counts['running'], 'pod')} {agreeing(self.counts['running'], 'runs', 'run')}"
        count = len(self.disrupted)
        disrupted = f"{plural(count, 'pod')} {agreeing(count, 'was', 'were')}" if count else "none was"
        return f"{running}, {stuck} stuck, and {disrupted} disrupted"


def _struck(pod: Pod, earlier: Pod | None) -> str:
    """What a kubelet has done to a pod since it was `earlier`."""
    if health.was_evicted(pod) and not (earlier and earlier.ending):
        return f"evicted from {pod.node}"
    if health.oom_kill(pod) and not (earlier and health.oom_kill(earlier) == health.oom_kill(pod)):
        return f"OOM-killed on {pod.node}"
    return ""


def _verdict(one: _Branch, other: _Branch) -> str:
    if one.summary() != other.summary():
        return f"{one.name}: {one.summary()}. {other.name}: {other.summary()}."
    if differing := _differing(one.running, other.running) + _differing(one.nodes, other.nodes):
        return f"In both, {one.summary()}; they differ in {listed([row[0] for row in differing])}."
    return f"In both, {one.summary()}, and the nodes are equally full."
