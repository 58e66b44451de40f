"""Exports to import: a simulated cluster's objects, with hashes and times that are not the simulator's."""

import json

from sandbox.engine.apiserver.lookup import rendered
from tests.engine.builders import World, container, deployment, node, thing, workload


def export_of(world):
    cluster = world.sim.cluster
    records = [*cluster.resources.values(), *cluster.pods.values()]
    text = json.dumps([rendered(cluster, each) for each in records]).replace('"2025-09-', '"2022-04-')
    revisions = [*cluster.of_kind("ReplicaSet"), *cluster.of_kind("ControllerRevision")]
    for own in {each.name.rpartition("-")[2] for each in revisions}:
        text = text.replace(own, f"x{own[1:]}")
    return json.loads(text)


def of_kind(objects, *kinds):
    return [each for each in objects if each["kind"] in kinds]


def without(objects, *kinds):
    return [each for each in objects if each["kind"] not in kinds]


def imported(*parts):
    world = World(seed=7)
    for part in parts:
        world.do(**{"import": part})
    return world


def standing(pods):
    return {
        pod["metadata"]["name"]: (pod["metadata"]["uid"], pod["spec"].get("nodeName"), pod["status"]["phase"])
        for pod in pods
    }


def with_env(item, **values):
    env = [{"name": name, "value": value} for name, value in values.items()]
    item["spec"]["template"]["spec"]["containers"] = [container(memory="256Mi", env=env)]
    return item


def job(name, **spec):
    template = workload("Job", name, restartPolicy="Never")["spec"]["template"]
    return thing("Job", name, spec={"template": template, **spec})


def busy_cluster():
    """One of each controller, with history, finished pods and a pod that fits nowhere."""
    claim = {"metadata": {"name": "data"}, "spec": {"accessModes": ["ReadWriteOnce"]}}
    claim["spec"]["resources"] = {"requests": {"storage": "1Gi"}}
    gpus = [{"matchExpressions": [{"key": "gpu", "operator": "Exists"}]}]
    affinity = {
        "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": gpus}}
    }
    world = World(
        node("a", labels={"gpu": "yes"}),
        node("b"),
        node("c", taints=[{"key": "reserved", "effect": "NoSchedule"}]),
        thing("PriorityClass", "high", value=100),
        with_env(deployment("web", 3), MODE="old"),
        deployment("giant", 1, memory="64Gi"),
        workload(
            "StatefulSet",
            "db",
            spec={"replicas": 2, "volumeClaimTemplates": [claim]},
            priorityClassName="high",
        ),
        workload("DaemonSet", "logs"),
        workload("DaemonSet", "drivers", affinity=affinity),
        job("done"),
        job("failed", backoffLimit=0),
        job("going", parallelism=2, completions=5),
    ).settle()
    world.do(finish={"selector": "app=done"}).do(finish={"selector": "app=failed", "exitCode": 1})
    return world.apply(with_env(deployment("web", 3), MODE="new")).settle().run(600)
