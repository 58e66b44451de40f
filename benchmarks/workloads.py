"""Clusters to time: nodes of mixed sizes in three zones, and Deployments that all fit."""

from random import Random
from typing import Any, NamedTuple

from tests.manifests import deployment, node

Json = dict[str, Any]

ZONE = "topology.kubernetes.io/zone"
SHAPES = {
    "plain": "no constraints",
    "spread": "spread over zones",
    "affinity": "one replica a node",
    "unique": "a Deployment for each pod",
}


class Size(NamedTuple):
    nodes: int
    pods: int

    def __str__(self) -> str:
        return f"{self.nodes:,} nodes, {self.pods:,} pods"


LARGE, HARD, LARGEST = Size(500, 5000), Size(1000, 30_000), Size(5000, 150_000)


def nodes(random: Random, count: int) -> list[Json]:
    sizes = random.choices((16, 32, 64), k=count)
    return [node(f"node-{n}", cores, f"{4 * cores}Gi", {ZONE: "abc"[n % 3]}) for n, cores in enumerate(sizes)]


def deployments(random: Random, shape: str, pods: int) -> list[Json]:
    made: list[Json] = []
    while pods:
        name = f"app-{len(made)}"
        replicas = 1 if shape == "unique" else min(pods, random.randint(5, 95))
        requests = {"cpu": f"{random.randint(50, 900)}m", "memory": f"{random.randint(64, 3072)}Mi"}
        made.append(deployment(name, replicas, **requests, **_constraints(shape, name)))
        pods -= replicas
    return made


def _constraints(shape: str, app: str) -> Json:
    own_pods = {"labelSelector": {"matchLabels": {"app": app}}}
    if shape == "spread":
        evenly = {**own_pods, "topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
        return {"topologySpreadConstraints": [evenly]}
    if shape == "affinity":
        apart = {**own_pods, "topologyKey": "kubernetes.io/hostname"}
        return {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [apart]}}}
    return {}
