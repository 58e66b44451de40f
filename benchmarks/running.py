"""Filling a cluster, acting on it, and starting the server and the command line."""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from random import Random

from benchmarks import workloads
from benchmarks.rows import QUICK_REPEATS, SLOW_REPEATS, Row, require
from sandbox.lessons import lessons
from tests.live import KUBESANDBOX, Client, Server, session
from tests.manifests import deployment, node

NODES, PODS = 500, 5000
LARGE = f"{NODES} nodes, {PODS:,} pods"


def fill(server: Server, random: Random, shape: str, row: Row) -> Client:
    """Time from the Deployments' request until every pod is Running and stored."""
    box = Client.create(server.url, seed=random.getrandbits(32))
    box.act(apply=workloads.nodes(random, NODES))
    box.run()
    deployments = workloads.deployments(random, shape, PODS)
    with row.timing():
        box.act(apply=deployments)
        box.run()
    require(box.phases() == ["Running"] * PODS, "not every pod is Running")
    return box


def _small(server: Server) -> Client:
    box = Client.create(server.url)
    box.act(apply=[node("node-0"), node("node-1"), node("node-2"), deployment(replicas=12)])
    box.run()
    return box


def one_action(box: Client, size: str) -> Row:
    row = Row(f"One action, stored: {size}")
    for number in range(QUICK_REPEATS):
        label = {"metadata": {"labels": {"turn": str(number)}}}
        with row.timing():
            (result,) = box.act(patch={"kind": "Node", "name": "node-0", "patch": label})
        require(result["code"] == 200, result["message"])
    return row


def race(server: Server, random: Random) -> Iterator[Row]:
    for shape, meaning in workloads.SHAPES.items():
        row = Row(f"Apply until Running and stored: {LARGE}, {meaning}")
        for _ in range(SLOW_REPEATS):
            fill(server, random, shape, row)
        yield row


def small(server: Server, random: Random) -> Iterator[Row]:
    box, size = _small(server), "3 nodes, 12 pods"
    yield one_action(box, size)
    row = Row(f"Click until the changed bar is on the stream: {size}")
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
    yield one_action(box, LARGE)
    start, reopen = Row("`serve` until it answers"), Row(f"First picture after a restart: {LARGE}")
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
    row = Row("`kubesandbox run` on each lesson")
    play = partial(subprocess.run, [KUBESANDBOX, "run", "-"], check=True, capture_output=True)
    for lesson in lessons().values():
        with row.timing():
            play(input=lesson.text.encode())
    yield row
