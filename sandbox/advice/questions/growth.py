"""What if every pod grows to its limit?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.harm import Inquest, exhausted_node, is_placed, workload_of
from sandbox.advice.questions.telling import agreeing, figure, share, table, title_of
from sandbox.advice.types import Answer
from sandbox.engine.actions import Target, Use
from sandbox.engine.cluster import Cluster
from sandbox.engine.events import Event
from sandbox.engine.events.wording import listed, plural, size
from sandbox.engine.kubelet.usage import charged_memory, runs_of
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import HOUR, Pod

_QUESTION = "What if every pod grows to its limit?"
_METHOD = (
    "Memory grows evenly over an hour; replacements and restarted containers go back to their usual usage. "
    "CPU is added up, not played: a pod that is short of it slows down and is never killed, though an "
    "autoscaler might add replicas."
)


class _Growth(NamedTuple):
    pod: Pod
    targets: dict[str, int]  # by container, for those that grow
    memory: int  # of the whole pod afterwards


class _Load(NamedTuple):
    node: str
    memory: int
    room: int
    cpu: int
    cores: int


def at_limits(bench: Bench) -> Answer:
    cluster = bench.cluster
    pods = sorted((pod for pod in cluster.pods.values() if pod.started is not None), key=lambda pod: pod.key)
    growths = [_growth(cluster, pod) for pod in pods if is_placed(cluster, pod)]
    if not growths:
        return Answer(_QUESTION, "Nothing would happen: no pod is running.", holds=True, count=0)
    loads = _loads(cluster, growths)
    with bench.experiment():
        _grow(bench, growths)
        deaths, ended = _deaths(cluster, growths), bench.sim.now
        inquest = Inquest(bench)
    if deaths:
        with bench.experiment():
            bench.run_until(ended)
            anyway = _deaths(cluster, growths)
        deaths = {key: event for key, event in deaths.items() if key not in anyway}
    short = inquest.harms()
    unlimited = [growth.pod for growth in growths if not _is_limited(cluster.shape(growth.pod))]
    evidence = (
        *table("Who is killed, in order", ("Pod", "Node", "Why"), map(_death_row, deaths.values())),
        *table(
            "What does not come back", ("Workload", "Why"), [(title_of(h.key), h.sentence) for h in short]
        ),
        *table(
            "Each node, with every pod at its limit",
            ("Node", "Memory", "Of allocatable", "CPU", "Of allocatable CPU"),
            map(_load_row, loads),
            _METHOD,
        ),
        *table(
            "Without a memory limit",
            ("Workload", "Pods", "Containers"),
            _unlimited_rows(cluster, unlimited),
            "These were left at their usual usage. Any one of them could fill its node.",
        ),
    )
    verdict = _verdict(list(deaths.values()), loads)
    if unlimited:
        have = agreeing(len(unlimited), "has", "have")
        verdict += f" {plural(len(unlimited), 'pod')} {have} no memory limit, and could grow further."
    return Answer(_QUESTION, verdict, holds=not deaths, count=len(deaths), evidence=evidence)


def _is_limited(shape: PodShape) -> bool:
    return bool(shape.memory_limit) or all(each.limit for each in shape.containers)


def _growth(cluster: Cluster, pod: Pod) -> _Growth:
    """A limit on the pod as a whole goes to its containers in order, each up to its own."""
    shape, now = cluster.shape(pod), cluster.now
    runs = runs_of(pod, shape)
    charged = [value_at(curve, now) for curve in charged_memory(pod, shape, runs, now)]
    total, targets = sum(charged), {}
    for container, run, used in zip(shape.containers, runs, charged, strict=False):
        headrooms = [
            limit - at for limit, at in ((container.limit, used), (shape.memory_limit, total)) if limit
        ]
        if run.started is not None and (more := min(headrooms, default=0)) > 0:
            # Its files in a tmpfs count against the limit too, and `use` sets only what is beside them.
            files = _files_of(pod, shape, container.name, now)
            targets[container.name] = used - files + more
            total += more
    return _Growth(pod, targets, total)


def _files_of(pod: Pod, shape: PodShape, container: str, now: int) -> int:
    volumes = [(shape.empty_dirs[name], curve) for name, curve in (pod.volumes or {}).items()]
    return sum(
        value_at(curve, now)
        for volume, curve in volumes
        if volume.in_memory and shape.every_container[volume.writer].name == container
    )


def _grow(bench: Bench, growths: Sequence[_Growth]) -> None:
    for done, (pod, targets, _) in enumerate(growths):
        bench.tell(done, 2 * len(growths), "Growing every pod")
        for container, memory in targets.items():
            bench.act(Use(Target("Pod", pod.namespace, pod.name), memory, over=HOUR, container=container))
    bench.settle()


def _deaths(cluster: Cluster, growths: Sequence[_Growth]) -> dict[str, Event]:
    """The first of each of the pods that grew or stood by."""
    keys, found = {growth.pod.key for growth in growths}, dict[str, Event]()
    for event in cluster.events:
        if event.key in keys and exhausted_node(event):
            found.setdefault(event.key, event)
    return found


def _loads(cluster: Cluster, growths: Sequence[_Growth]) -> list[_Load]:
    """The fullest first."""
    memory, cpu = Counter[str](), Counter[str]()
    for growth in growths:
        shape = cluster.shape(growth.pod)
        memory[growth.pod.node] += growth.memory
        cpu[growth.pod.node] += shape.pod_cpu_limit or sum(
            each.cpu_limit or each.cpu_request for each in shape.containers
        )
    loads = [
        _Load(
            name, memory[name], node.allocatable.get("memory", 0), cpu[name], node.allocatable.get("cpu", 0)
        )
        for name, node in cluster.nodes.by_name.items()
    ]
    return sorted(loads, key=lambda load: (-load.memory / max(load.room, 1), load.node))


def _load_row(load: _Load) -> tuple[str, ...]:
    memory = figure("memory", load.memory), share(load.memory, load.room)
    return load.node, *memory, figure("cpu", load.cpu), share(load.cpu, load.cores)


def _fate(event: Event) -> str:
    return "evicted" if event.cause.fate == "evicted" else "OOM-killed"


def _death_row(event: Event) -> tuple[str, ...]:
    return event.key.removeprefix("default/"), exhausted_node(event), event.cause.sentence(event.name)


def _unlimited_rows(cluster: Cluster, pods: Sequence[Pod]) -> Iterator[tuple[str, ...]]:
    counts: Counter[tuple[str, str]] = Counter()
    for pod in pods:
        shape = cluster.shape(pod)
        workload = workload_of(cluster, shape)
        containers = listed([each.name for each in shape.containers if not each.limit])
        counts[title_of(workload.key if workload else f"Pod/{pod.key}"), containers] += 1
    return ((title, f"{count:,}", containers) for (title, containers), count in counts.items())


def _verdict(deaths: Sequence[Event], loads: Sequence[_Load]) -> str:
    if not deaths:
        fullest = loads[0]
        use = f"{size(fullest.memory)} of its {size(fullest.room)}"
        return f"No pod is killed for it: pods on the fullest node, {fullest.node}, would use {use}."
    fates = Counter(map(_fate, deaths))
    tolls = [f"{plural(n, 'pod')} {agreeing(n, 'is', 'are')} {fate}" for fate, n in fates.items()]
    first = deaths[0]
    load = next(load for load in loads if load.node == exhausted_node(first))
    want = f"whose pods would use {size(load.memory)} of its {size(load.room)}"
    which = ":" if len(deaths) == 1 else ", starting with"
    return f"{listed(tolls)}{which} {first.name} on {load.node}, {want}."
