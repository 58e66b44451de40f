"""Kubernetes' largest supported cluster: filling it, and then working in it."""

from collections.abc import Iterator
from random import Random

from benchmarks import workloads
from benchmarks.rows import Row, require
from benchmarks.running import one_action
from tests.live import Client, Server

NODES, PODS = 5000, 150_000
SIZE = f"{NODES:,} nodes, {PODS:,} pods"


def running_in(box: Client) -> int:
    return int(box.get("picture/")["totals"]["running"])


def cluster(server: Server, random: Random) -> Iterator[Row]:
    box = Client.create(server.url, seed=random.getrandbits(32))
    nodes, deployments = workloads.nodes(random, NODES), workloads.deployments(random, "plain", PODS)
    with (row := Row(f"Apply until Running and stored: {SIZE}")).timing():
        box.act(apply=nodes + deployments)
        box.run()
    require(running_in(box) == PODS, "not every pod is Running")
    yield row
    yield one_action(box, SIZE)

    with (row := Row(f"A fork: {SIZE}")).timing():
        fork = box.fork()
    require(running_in(fork) == PODS, "the fork lost pods")
    yield row

    revision = box.get()["revision"]
    box.act(delete={"kind": "Deployment", "name": "app-0"})
    box.run()
    with (row := Row(f"A rewind: {SIZE}")).timing():
        box.call("POST", "rewind/", json={"revision": revision})
    require(running_in(box) == PODS, "the rewind did not bring the pods back")
    yield row

    server.stop()
    box.server_url = server.start().url
    with (row := Row(f"First picture after a restart: {SIZE}")).timing():
        require(running_in(box) == PODS, "pods were lost in the restart")
    yield row
