"""Filling a cluster, acting on it, and starting the server and the command line."""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from random import Random

from benchmarks import workloads
from benchmarks.rows import QUICK_REPEATS, SLOW_REPEATS, Row, require
from benchmarks.workloads import LARGE, Json
from sandbox.lessons import lessons
from tests.live import KUBESANDBOX, Client, Server, session
from tests.manifests import deployment, node

NODES, PODS = LARGE


def fill(server: Server, random: Random, shape: str, row: Row) -> Client:
    nodes, deployments = workloads.nodes(random, NODES), workloads.deployments(random, shape, PODS)
    return time_filling(Client.create(server.url, seed=random.getrandbits(32)), nodes, deployments, row)


def time_filling(box: Client, nodes: list[Json], deployments: list[Json], row: Row) -> Client:
    """From the Deployments' request until every pod is Running and stored."""
    box.act(apply=nodes)
    box.run()
    with row.timing():
        box.act(apply=deployments)
        box.run()
    pods = sum(each["spec"]["replicas"] for each in deployments)
    require(box.phases() == ["Running"] * pods, "not every pod is Running")
    return box


def _small(server: Server) -> Client:
    box = Client.create(server.url)
    box.act(apply=[node("node-0"), node("node-1"), node("node-2"), deployment(replicas=12)])
    box.run()
    return box


def one_action(box: Client, size: str, target: float | None = None) -> Row:
    row = Row(f"One action, stored: {size}", target=target)
    for number in range(QUICK_REPEATS):
        label = {"metadata": {"labels": {"turn": str(number)}}}
        with row.timing():
            (result,) = box.act(patch={"kind": "Node", "name": "node-0", "patch": label})
        require(result["code"] == 200, result["message"])
    return row


def small(server: Server, random: Random) -> Iterator[Row]:
    box, size = _small(server), "3 nodes, 12 pods"
    yield one_action(box, size)
    row = Row(f"Click until the changed bar is on the stream: {size}", target=0.05)
    with box.stream() as stream:
        stream.until()
        for mebibytes in random.sample(range(100, 1000), QUICK_REPEATS):
            time.sleep(0.1)  # clicks closer than this would be merged
            with row.timing():
                box.act(use={"selector": "app=web", "memory": f"{mebibytes}Mi"})
                stream.until(lambda message: message["changedNodes"])
    yield row


def large(server: Server, random: Random) -> Iterator[Row]:
    box = fill(server, random, "plain", Row("not reported"))
    yield one_action(box, str(LARGE))
    start, reopen = Row("`serve` until it answers", target=2), Row(f"First picture after a restart: {LARGE}")
    for _ in range(SLOW_REPEATS):
        server.stop()
        with start.timing():
            box.server_url = server.start().url
            session().get(f"{server.url}/healthz").raise_for_status()
        with reopen.timing():
            picture = box.get("picture/")
        require(picture["totals"]["running"] == PODS, "pods were lost in the restart")
    yield from (reopen, start)


def command_line(server: Server, random: Random) -> Iterator[Row]:
    row = Row("`kubesandbox run` on each lesson", target=0.6, pick=max)
    play = partial(subprocess.run, [KUBESANDBOX, "run", "-"], check=True, capture_output=True)
    for lesson in lessons().values():
        with row.timing():
            play(input=lesson.text.encode())
    yield row
