"""Do we survive losing any one node, or any one zone?"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sandbox.advice import workloads
from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.harm import Harm, Inquest, belongs_to_node, is_placed, workload_of
from sandbox.advice.questions.telling import some_of, table, title_of
from sandbox.advice.questions.types import Unanswerable
from sandbox.advice.trouble import trouble_of
from sandbox.advice.types import Answer
from sandbox.engine.actions import Delete, Fail, Target
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.volumes import CLAIM, claim_names
from sandbox.engine.events.wording import bare, listed, plural, span
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.kinds import SCALABLE
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.records import Pod

_TIMERS = (
    "A silent node is noticed after 50 s, and its pods are replaced once their toleration of that runs out, "
    "by default 5 min later. DaemonSet and static pods are not expected to outlive their node."
)
_ROAMING_VOLUMES = (
    "A claim with no PersistentVolume here is taken to reach every node, where a real disk may be tied "
    "to its zone, and may take minutes to detach."
)


class _Loss(NamedTuple):
    name: str  # of the node or the zone
    pods: int
    recovery: int | None  # until the last replacement is Ready
    harms: list[Harm]
    outages: dict[str, int]  # by workload that came back, how long it had no pod at all
    afterwards: dict[str, str]  # by workload that waits for a lost pod, what deleting the Node does


def node_loss(bench: Bench) -> Answer:
    return _answer(bench, "node", {name: [name] for name in _live_nodes(bench.cluster)})


def zone_loss(bench: Bench) -> Answer:
    zones: dict[str, list[str]] = {}
    for name in _live_nodes(bench.cluster):
        zones.setdefault(bench.cluster.nodes.by_name[name].labels.get(ZONE, ""), []).append(name)
    unzoned = len(zones.pop("", ()))
    aside = f"Not lost in any trial: {plural(unzoned, 'node')} without a zone." if unzoned else ""
    return _answer(bench, "zone", dict(sorted(zones.items())), aside)


def _live_nodes(cluster: Cluster) -> list[str]:
    return [node.name for node in cluster.of_kind("Node") if live_node(cluster, node.name)]


def _answer(bench: Bench, noun: str, places: dict[str, list[str]], aside: str = "") -> Answer:
    question = f"Do we survive losing any one {noun}?"
    if not places:
        lack = "no node is up" if noun == "node" else f"no node that is up has the label {ZONE}"
        raise Unanswerable(f"There is no {noun} to lose: {lack}.")
    losses = []
    for done, (name, nodes) in enumerate(places.items()):
        bench.tell(done, len(places), f"Losing {name}")
        losses.append(_lose(bench, name if noun == "node" else f"zone {name}", nodes))
    losses.sort(key=lambda loss: (-len(loss.harms), -max(loss.outages.values(), default=0)))
    notes = [_TIMERS, aside, _ROAMING_VOLUMES if _has_roaming_volumes(bench.cluster) else ""]
    evidence = (
        *table("What does not come back", ("Lost", "Workload", "Why"), _harm_rows(losses)),
        *table("Down for a while", ("Lost", "Workload", "With no pod for"), _outage_rows(losses)),
        *table(
            f"Each {noun}",
            ("Lost", "Pods to replace", "Outcome"),
            [(loss.name, f"{loss.pods:,}", _outcome(loss)) for loss in losses],
            " ".join(filter(None, notes)),
        ),
    )
    return Answer(question, _verdict(noun, losses), holds=not losses[0].harms, evidence=evidence)


def _lose(bench: Bench, name: str, nodes: Sequence[str]) -> _Loss:
    cluster, began = bench.cluster, bench.sim.now
    pods = [pod for node in nodes for pod in cluster.pods_on(node)]
    pods = [pod for pod in pods if pod.active and not belongs_to_node(cluster.shape(pod))]
    served = _served_by(cluster, pods)
    exposed = [key for key, count in served.items() if count == len(_ready_pods(cluster, key))]
    with bench.experiment():
        for node in nodes:
            bench.act(Fail(Target("Node", name=node)))
        bench.settle()
        inquest = Inquest(bench, frozenset(nodes))
        back = {key: [_ready_since(pod) - began for pod in _ready_pods(cluster, key)] for key in served}
        afterwards = _after_deleting(bench, nodes, pods)
    harms = inquest.harms()
    outages = {key: min(back[key]) for key in exposed if back[key]}
    recovery = max((wait for waits in back.values() for wait in waits if wait > 0), default=None)
    return _Loss(name, len(pods), recovery, harms, outages, afterwards)


def _served_by(cluster: Cluster, pods: Sequence[Pod]) -> Counter[str]:
    """How many of each long-running workload's Ready pods are among these."""
    owners = (workload_of(cluster, cluster.shape(pod)) for pod in pods if pod.ready)
    return Counter(owner.key for owner in owners if owner and owner.kind in SCALABLE)


def _ready_pods(cluster: Cluster, key: str) -> list[Pod]:
    return [pod for pod in workloads.pods_of(cluster, cluster.resources[key]) if pod.ready and pod.active]


def _ready_since(pod: Pod) -> int:
    return pod.ready_changed or pod.started or 0


def _after_deleting(bench: Bench, nodes: Sequence[str], lost: Sequence[Pod]) -> dict[str, str]:
    """A StatefulSet waits for word that its pod has stopped. Only then does it show whether it can move."""
    cluster = bench.cluster
    stranded = [cluster.pods[pod.key] for pod in lost if pod.key in cluster.pods]
    owners = (workload_of(cluster, cluster.shape(pod)) for pod in stranded if not is_placed(cluster, pod))
    waiting = {owner.key for owner in owners if owner and owner.kind == "StatefulSet"}
    if not waiting:
        return {}
    for node in nodes:
        bench.act(Delete(Target("Node", name=node)))
    bench.settle()
    return {key: _remedy(cluster, key) for key in waiting}


def _remedy(cluster: Cluster, key: str) -> str:
    if trouble := trouble_of(cluster, cluster.resources[key]):
        return f"Deleting the lost Node is not enough: {trouble.sentence}"
    return "It recovers once someone deletes the lost Node."


def _has_roaming_volumes(cluster: Cluster) -> bool:
    claims = (
        cluster.get(CLAIM, group.shape.namespace, name)
        for group in cluster.groups.values()
        for name in claim_names(group.shape)
    )
    return any(claim and "volumeName" not in claim.spec for claim in claims)


def _verdict(noun: str, losses: Sequence[_Loss]) -> str:
    worst = losses[0]
    if fatal := [loss.name for loss in losses if loss.harms]:
        if len(fatal) == 1:
            return f"No: without {worst.name}, {worst.harms[0].sentence}"
        which = some_of(len(fatal), len(losses), noun)
        return f"No, we depend on {which}: without {worst.name}, {worst.harms[0].sentence}"
    slowest = max((loss.recovery for loss in losses if loss.recovery), default=None)
    yes = f"Yes: whichever {noun} is lost, " + (
        f"its pods run elsewhere within {span(slowest)}" if slowest else "nothing is left short of pods"
    )
    if not worst.outages:
        return f"{yes}."
    down = [bare(key) for key in sorted(worst.outages, key=lambda key: -worst.outages[key])]
    longest = span(max(worst.outages.values()))
    return f"{yes}, but losing {worst.name} leaves {listed(down)} with no pod at all for {longest}."


def _outcome(loss: _Loss) -> str:
    if loss.harms:
        return f"Not back: {listed([bare(harm.key) for harm in loss.harms])}"
    return f"All back after {span(loss.recovery)}" if loss.recovery else "Nothing is left short"


def _harm_rows(losses: Sequence[_Loss]) -> list[tuple[str, ...]]:
    return [
        (loss.name, title_of(harm.key), f"{harm.sentence} {loss.afterwards.get(harm.key, '')}".strip())
        for loss in losses
        for harm in loss.harms
    ]


def _outage_rows(losses: Sequence[_Loss]) -> list[tuple[str, ...]]:
    return [
        (loss.name, title_of(key), span(wait))
        for loss in losses
        for key, wait in sorted(loss.outages.items())
    ]
