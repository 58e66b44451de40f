"""Takes a case's actions to the engine, and holds the outcome against a recording."""

from typing import NamedTuple

from sandbox.engine.actions import Apply, Settled, Target
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import read_action
from sandbox.picture import explain
from tests.parity.api import KINDS
from tests.parity.observe import best, outcomes, snapshot, written


class SimulatedCluster:
    def __init__(self, seed, shut_down=None):
        self.sim = Simulation.new(seed)
        if shut_down:
            self.sim.act(Apply([{"apiVersion": "kubesandbox/v1", "kind": "Settings", "shutDown": shut_down}]))

    def objects(self, kind):
        _, _, namespaced = KINDS[kind]
        scopes = [each["metadata"]["name"] for each in self.objects("Namespace")] if namespaced else [""]
        return [item for namespace in scopes for item in self.sim.find(Target(kind, namespace))]

    def play(self, step):
        """The facts once the step has settled."""
        results = self.sim.act(read_action(step))
        self.sim.run(Settled())
        replies = [{"code": result.code, "message": result.message} for result in results]
        return {"results": outcomes(replies), **snapshot(self)}

    def scores(self, pod):
        explanation = explain(self.sim, *pod.split("/"))
        fitting = [node for node in explanation.nodes if node.fits] if explanation else []
        return {node.name: {plugin: s for plugin, s in node.scores.items() if s} for node in fitting}


class Difference(NamedTuple):
    step: int
    fact: str
    kubernetes: object
    sandbox: object

    def __str__(self):
        return f"step {self.step}: {self.fact}\n  kubernetes: {self.kubernetes}\n  sandbox:    {self.sandbox}"


def differences(steps, answer, seed=0, shut_down=None):
    """How the engine departs from the answer, at the first step where it does."""
    cluster = SimulatedCluster(seed, shut_down)
    for number, (step, recorded) in enumerate(zip(steps, answer, strict=True), 1):
        facts, found = cluster.play(step), []
        if any(key.startswith("object ") for key in recorded):
            facts |= written(cluster, step)
        for key, value in recorded.items():
            if key.startswith("scores "):
                pod = key.removeprefix("scores ")
                facts[key] = cluster.scores(pod)
                placed = list(facts.get(f"nodes {pod.replace('/', '/Pod/')}", {}))
                if not set(placed) & set(best(value)):
                    found.append(Difference(number, f"best nodes {pod}", best(value), placed))
            if facts.get(key) != value:
                found += _narrowed(Difference(number, key, value, facts.get(key)))
        if found:
            return found
    return []


def _narrowed(difference):
    """Of a step's many results, or an object's many fields, only those that differ."""
    step, fact, real, ours = difference
    if fact.startswith("object ") and type(real) is type(ours) is dict:
        parts = [(f"{fact} .{key}", real.get(key), ours.get(key)) for key in real | ours]
    elif (
        fact.startswith(("object ", "results"))
        and type(real) is type(ours) is list
        and len(real) == len(ours)
    ):
        parts = [(f"{fact}[{index}]", *pair) for index, pair in enumerate(zip(real, ours, strict=True))]
    else:
        return [difference]
    return [each for name, a, b in parts if a != b for each in _narrowed(Difference(step, name, a, b))]
