"""Work that is hard on the controllers and the scheduler."""

from collections.abc import Iterator
from random import Random

from benchmarks import workloads
from benchmarks.largest import running_in
from benchmarks.rows import Row, require
from benchmarks.workloads import ZONE, Json
from tests.live import Client, Server
from tests.manifests import deployment, manifest, node, quota

NODES, PODS = 1000, 30_000
PREEMPTIONS, UNFIT = 2000, 10_000


def _row(work: str) -> Row:
    return Row(f"{work}: {NODES:,} nodes, {PODS:,} pods")


def _filled(server: Server, random: Random, objects: list[Json]) -> Client:
    box = Client.create(server.url, seed=random.getrandbits(32))
    box.act(apply=objects)
    box.run()
    return box


def _mixed(server: Server, random: Random) -> Client:
    return _filled(
        server, random, workloads.nodes(random, NODES) + workloads.deployments(random, "plain", PODS)
    )


def rollout(server: Server, random: Random) -> Iterator[Row]:
    box = _mixed(server, random)
    image = {"spec": {"template": {"spec": {"containers": [{"name": "app", "image": "app:2"}]}}}}
    names = box.names("Deployment")
    with (row := _row("A rollout of everything")).timing():
        box.act(apply=[manifest("apps/v1", "Deployment", name, **image) for name in names])
        box.run()
    deployments = box.objects("Deployment")
    require({each["metadata"]["generation"] for each in deployments} == {2}, "no rollout began")
    require(sum(each["status"]["updatedReplicas"] for each in deployments) == PODS, "the rollout did not end")
    yield row


def zone_loss(server: Server, random: Random) -> Iterator[Row]:
    box = _mixed(server, random)
    with (row := _row("Losing a zone")).timing():
        box.act(fail={"selector": f"{ZONE}=a"})
        box.run()
    require(box.get("picture/")["totals"]["pods"] > PODS * 1.2, "its pods were not replaced")
    yield row


def preemptions(server: Server, random: Random) -> Iterator[Row]:
    nodes = [node(f"node-{n}", 32, f"{PODS // NODES}Gi") for n in range(NODES)]
    box = _filled(
        server, random, nodes + [deployment(f"app-{n}", 50, memory="1Gi") for n in range(PODS // 50)]
    )
    urgent = [
        deployment(f"urgent-{n}", 50, memory="1Gi", priorityClassName="urgent")
        for n in range(PREEMPTIONS // 50)
    ]
    with (row := _row(f"{PREEMPTIONS:,} preemptions")).timing():
        box.act(apply=[manifest("scheduling.k8s.io/v1", "PriorityClass", "urgent", value=1000), *urgent])
        box.run()
    ready = sum(
        each["status"].get("readyReplicas", 0)
        for each in box.objects("Deployment")
        if "urgent" in each["metadata"]["name"]
    )
    require(ready == PREEMPTIONS, "not every urgent pod is Running")
    yield row


def unfit(server: Server, random: Random) -> Iterator[Row]:
    box = _mixed(server, random)
    huge = [deployment(f"huge-{n}", 50, memory=f"{random.randint(300, 900)}Gi") for n in range(UNFIT // 50)]
    with (row := _row(f"{UNFIT:,} more pods that cannot fit")).timing():
        box.act(apply=huge)
        box.run()
    require(box.get("picture/")["totals"]["pending"] == UNFIT, "they are not Pending")
    yield row


def quotas(server: Server, random: Random) -> Iterator[Row]:
    box = _filled(server, random, workloads.nodes(random, NODES))
    objects = []
    for name in (f"team-{n}" for n in range(NODES)):
        own = [
            quota(pods=str(PODS // NODES), memory="1Ti"),
            deployment(replicas=PODS // NODES + random.randint(0, 5)),
        ]
        for each in own:
            each["metadata"]["namespace"] = name
        objects += [manifest("v1", "Namespace", name), *own]
    with (row := _row(f"A full quota on each of {NODES:,} namespaces")).timing():
        box.act(apply=objects)
        box.run()
    require(running_in(box) == PODS, "the quotas did not hold")
    yield row
