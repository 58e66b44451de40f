"""A plan as actions, tried on forks, and as a fix in words and kubectl commands."""

from collections.abc import Sequence

from sandbox.advice import trial
from sandbox.advice.commands import kubectl, wait_until_gone
from sandbox.advice.trouble import troubles
from sandbox.advice.types import Fix
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import bare, listed, plural
from sandbox.engine.objects.placement import HOSTNAME
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.rearranging.plans import Effort, Move, Plan
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation

_NAMED_UP_TO = 3  # more nodes than this are patched by selector
_MOVES_SHOWN = 10
_TRIAL_EFFORT = 300  # and as much again for each thousand pods


def actions_of(cluster: Cluster, plan: Plan) -> list[Json]:
    actions: list[Json] = []
    for step in plan.steps:
        for names, unschedulable in ((step.cordon, True), (step.uncordon, False)):
            patch = {"spec": {"unschedulable": unschedulable}}
            actions += [
                {"patch": {"kind": "Node", **each, "patch": patch}} for each in _targets(cluster, names)
            ]
        if step.evict:
            namespace, _, name = step.evict.partition("/")
            actions.append({"evict": {"kind": "Pod", "namespace": namespace, "name": name}})
    return actions


def _targets(cluster: Cluster, names: Sequence[str]) -> list[Json]:
    """One selector that matches exactly these nodes, if they are many and their labels allow it."""
    if len(names) > _NAMED_UP_TO:
        nodes, chosen = cluster.nodes.by_name, set(names)
        operator, spelled = "in", chosen
        if 2 * len(chosen) > len(nodes):
            operator, spelled = "notin", nodes.keys() - chosen
        values = ",".join(sorted({nodes[name].labels.get(HOSTNAME, "") for name in spelled}))
        selector = f"{HOSTNAME} {operator} ({values})" if spelled else HOSTNAME
        if {name for name, node in nodes.items() if Selector.parse(selector).matches(node.labels)} == chosen:
            return [{"selector": selector}]
    return [{"name": name} for name in names]


class Trials:
    """Plays plans on forks of one cluster, and remembers what came of those that worked."""

    def __init__(self, sim: Simulation, effort: Effort, placed: Sequence[str] = ()) -> None:
        self._sim, self._effort, self._placed = sim, effort, placed
        self._before = troubles(sim)
        self._stopped: dict[Plan, int] = {}

    def works(self, plan: Plan) -> bool:
        cluster = self._sim.cluster
        self._effort.spend(_TRIAL_EFFORT * (1 + len(cluster.pods) // 1000))
        actions = actions_of(cluster, plan)
        outcome = trial.play(self._sim, actions, before=self._before, pulse=lambda: self._effort.spend(0))
        pods = outcome.fork.cluster.pods
        unplaced = [key for key in self._placed if key in pods and not pods[key].node]
        harmed = [event for event in outcome.events if event.cause.fate in ("preempted", "evicted")]
        if outcome.refusals or unplaced or harmed or outcome.new:
            return False
        self._stopped[plan] = len(outcome.stopped)
        return True

    def fix(self, plan: Plan, title: str, proof: str, side_effects: Sequence[str] = ()) -> Fix:
        """Of a plan that worked."""
        sim = self._sim
        actions = actions_of(sim.cluster, plan)
        effects = [_in_words(sim.cluster, move) for move in plan.moves[:_MOVES_SHOWN]]
        if len(plan.moves) > _MOVES_SHOWN:
            effects.append(f"{plural(len(plan.moves) - _MOVES_SHOWN, 'more pod')} move too.")
        if plan.by_seniority:
            effects.append(
                f"On {listed(plan.by_seniority)} it counts on the scheduler's queue, "
                "where the pod that has waited longest goes first."
            )
        commands = ["# After each eviction, let new pods become Ready."]
        for action in actions:
            if plan.by_seniority and "evict" in action:
                commands.append("sleep 10  # until no waiting pod is in back-off")
            commands += kubectl(sim, action)
            if target := action.get("evict"):
                commands.append(wait_until_gone(target["namespace"], target["name"]))
        return Fix(
            "rearrange",
            title,
            self._stopped[plan],
            tuple(actions),
            (*effects, *side_effects),
            commands=tuple(commands),
            proof=proof,
        )


def _in_words(cluster: Cluster, move: Move) -> str:
    shape = cluster.shape(cluster.pods[move.pod])
    replaced = "waits Pending, then starts" if move.waits else "starts"
    where = move.destination or "whichever other node the scheduler picks"
    text = f"{bare(move.pod)} is evicted from {move.source}. Its replacement {replaced} on {where}."
    if shape.of_job:
        return f"{text} Its work starts over."
    if shape.owner and len(cluster.pods_of(shape.owner.uid)) == 1:
        return f"{text} Meanwhile {shape.workload} has no pod running."
    return text
