"""Work that is hard on the controllers and the scheduler."""

from collections.abc import Iterator
from random import Random

from benchmarks import workloads
from benchmarks.largest import running_in
from benchmarks.rows import Row, require
from benchmarks.workloads import ZONE, Json, Size
from tests.live import Client, Server
from tests.manifests import deployment, manifest, node, quota

PODS_PER_TEAM = 30


def _row(work: str, size: Size) -> Row:
    return Row(f"{work}: {size}", target=10)


def _filled(server: Server, random: Random, objects: list[Json]) -> Client:
    box = Client.create(server.url, seed=random.getrandbits(32))
    box.act(apply=objects)
    box.run()
    return box


def _mixed(server: Server, random: Random, size: Size) -> Client:
    return _filled(
        server,
        random,
        workloads.nodes(random, size.nodes) + workloads.deployments(random, "plain", size.pods),
    )


def rollout(server: Server, random: Random, size: Size) -> Iterator[Row]:
    box = _mixed(server, random, size)
    image = {"spec": {"template": {"spec": {"containers": [{"name": "app", "image": "app:2"}]}}}}
    names = box.names("Deployment")
    with (row := _row("A rollout of everything", size)).timing():
        box.act(apply=[manifest("apps/v1", "Deployment", name, **image) for name in names])
        box.run()
    deployments = box.objects("Deployment")
    require({each["metadata"]["generation"] for each in deployments} == {2}, "no rollout began")
    require(
        sum(each["status"]["updatedReplicas"] for each in deployments) == size.pods, "the rollout did not end"
    )
    yield row


def zone_loss(server: Server, random: Random, size: Size) -> Iterator[Row]:
    box = _mixed(server, random, size)
    with (row := _row("Losing a zone", size)).timing():
        box.act(fail={"selector": f"{ZONE}=a"})
        box.run()
    require(box.get("picture/")["totals"]["pods"] > size.pods * 1.2, "its pods were not replaced")
    yield row


def preemptions(server: Server, random: Random, size: Size) -> Iterator[Row]:
    count = size.pods // 15
    nodes = [node(f"node-{n}", 32, f"{size.pods // size.nodes}Gi") for n in range(size.nodes)]
    box = _filled(
        server, random, nodes + [deployment(f"app-{n}", 50, memory="1Gi") for n in range(size.pods // 50)]
    )
    urgent = [
        deployment(f"urgent-{n}", 50, memory="1Gi", priorityClassName="urgent") for n in range(count // 50)
    ]
    with (row := _row(f"{count:,} preemptions", size)).timing():
        box.act(apply=[manifest("scheduling.k8s.io/v1", "PriorityClass", "urgent", value=1000), *urgent])
        box.run()
    ready = sum(
        each["status"].get("readyReplicas", 0)
        for each in box.objects("Deployment")
        if "urgent" in each["metadata"]["name"]
    )
    require(ready == count, "not every urgent pod is Running")
    yield row


def unfit(server: Server, random: Random, size: Size) -> Iterator[Row]:
    box = _mixed(server, random, size)
    count = size.pods // 3
    huge = [deployment(f"huge-{n}", 50, memory=f"{random.randint(300, 900)}Gi") for n in range(count // 50)]
    with (row := _row(f"{count:,} more pods that cannot fit", size)).timing():
        box.act(apply=huge)
        box.run()
    require(box.get("picture/")["totals"]["pending"] == count, "they are not Pending")
    yield row


def quotas(server: Server, random: Random, size: Size) -> Iterator[Row]:
    box = _filled(server, random, workloads.nodes(random, size.nodes))
    objects, teams = [], size.pods // PODS_PER_TEAM
    for name in (f"team-{n}" for n in range(teams)):
        own = [
            quota(pods=str(PODS_PER_TEAM), memory="1Ti"),
            deployment(replicas=PODS_PER_TEAM + random.randint(0, 5)),
        ]
        for each in own:
            each["metadata"]["namespace"] = name
        objects += [manifest("v1", "Namespace", name), *own]
    with (row := _row(f"A full quota on each of {teams:,} namespaces", size)).timing():
        box.act(apply=objects)
        box.run()
    require(running_in(box) == size.pods, "the quotas did not hold")
    yield row
