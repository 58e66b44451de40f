"""Kubernetes' largest supported cluster: filling it, and then working in it."""

from collections.abc import Iterator
from random import Random

from benchmarks import workloads
from benchmarks.memory import peak_mebibytes
from benchmarks.rows import Row, require
from benchmarks.running import one_action
from benchmarks.workloads import Size
from tests.live import Client, Server


def running_in(box: Client) -> int:
    return int(box.get("picture/")["totals"]["running"])


def cluster(server: Server, random: Random, size: Size) -> Iterator[Row]:
    box = Client.create(server.url, seed=random.getrandbits(32))
    nodes, deployments = (
        workloads.nodes(random, size.nodes),
        workloads.deployments(random, "plain", size.pods),
    )
    with (row := Row(f"Apply until Running and stored: {size}", target=10)).timing():
        box.act(apply=nodes + deployments)
        box.run()
    require(running_in(box) == size.pods, "not every pod is Running")
    yield row
    yield Row(f"The server's peak memory by then: {size}", [peak_mebibytes(server)], unit="MiB", target=1024)
    yield one_action(box, str(size), target=0.1)

    with (row := Row(f"A fork: {size}", target=2)).timing():
        fork = box.fork()
    require(running_in(fork) == size.pods, "the fork lost pods")
    yield row

    revision = box.get()["revision"]
    box.act(delete={"kind": "Deployment", "name": "app-0"})
    box.run()
    with (row := Row(f"A rewind: {size}", target=2)).timing():
        box.call("POST", "rewind/", json={"revision": revision})
    require(running_in(box) == size.pods, "the rewind did not bring the pods back")
    yield row

    server.stop()
    box.server_url = server.start().url
    with (row := Row(f"First picture after a restart: {size}", target=3)).timing():
        require(running_in(box) == size.pods, "pods were lost in the restart")
    yield row
