"""A small node with round numbers, and ways to look at what its kubelet did."""

import json

from sandbox.picture import explain
from tests.engine.builders import World, condition, node, notes, pod, thing

MI = 2**20


def machine(name="node1", *, system="200Mi", disk=None, **kubelet):
    """3400Mi, of which pods may request 3000Mi and use 3100Mi; by default the system uses 200Mi."""
    config = json.dumps({"kubeReserved": {"memory": "300Mi"}, **kubelet})
    made = node(name, "3400Mi", "4", annotations=notes(kubelet=config, memory=system))
    if disk:
        made["status"]["capacity"]["ephemeral-storage"] = disk
    return made


def user(name, request=None, uses=None, **options):
    return pod(name, memory=request, annotations=uses and notes(memory=uses), **options)


def sized(name="app", *, requests=None, limits=None, **fields):
    resources = {"requests": requests or {}, "limits": limits or {}}
    return {"name": name, "image": "app:1", "resources": resources, **fields}


def guaranteed(name, memory, uses=None, cpu="100m", **options):
    return user(name, uses=uses, containers=[sized(limits={"cpu": cpu, "memory": memory})], **options)


def settings(**body):
    return thing("Settings", "default", **body)


def running(*objects):
    """Three seconds in: all has started, and the kubelet's next pass is at 10 s."""
    return World(*objects).run(3)


def container_status(world, name, container="app"):
    status = world.status(name)
    statuses = status.get("initContainerStatuses", []) + status["containerStatuses"]
    return next(each for each in statuses if each["name"] == container)


def state(world, name, container="app"):
    """`running`, or the reason why it is waiting or terminated."""
    ((kind, details),) = container_status(world, name, container)["state"].items()
    return details.get("reason", kind)


def restarts(world, name, container="app"):
    return container_status(world, name, container)["restartCount"]


def evicted(world):
    return [each["metadata"]["name"] for each in world.pods() if each["status"].get("reason") == "Evicted"]


def holds(world, name, what, kind="Pod"):
    return (condition(world.get(kind, name), what) or {}).get("status") == "True"


def taints(world, name="node1"):
    found = world.get("Node", name)["spec"].get("taints", ())
    return sorted(f"{each['key'].removeprefix('node.kubernetes.io/')}:{each['effect']}" for each in found)


def messages(world, reason):
    return [event["message"] for event in world.events(reason)]


def moments(world, reason, name):
    """The seconds at which something happened, whether or not Kubernetes has an event for it."""
    world.log += world.sim.take_events()
    return [round(e.at / 1000) for e in world.log if (e.cause.reason, e.name) == (reason, name)]


def told(world, name):
    """All that the explanation says."""
    explanation = explain(world.sim, "default", name)
    return " ".join((explanation.verdict, *explanation.details, *explanation.caveats))
