"""The same nodes and Deployments, first in a sandbox and then on a real control plane."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random

from benchmarks import workloads
from benchmarks.rows import SLOW_REPEATS, Row
from benchmarks.running import time_filling
from benchmarks.workloads import LARGE, Json, Size
from tests.live import Client, Server
from tests.parity.control_plane import ControlPlane

RACES = [*((shape, LARGE, 30) for shape in workloads.SHAPES), ("plain", Size(5000, 20_000), 150)]
_BINDINGS = re.compile(r'^apiserver_request_total\{code="201".*subresource="binding".* (\d+)$', re.MULTILINE)


def _as_registered(node: Json) -> Json:
    """There is no kubelet to say this for it."""
    size = node["status"]["allocatable"] | {"pods": "110"}
    labels = node["metadata"]["labels"] | {"kubernetes.io/hostname": node["metadata"]["name"]}
    status = {"allocatable": size, "capacity": size, "conditions": [{"type": "Ready", "status": "True"}]}
    return node | {"metadata": node["metadata"] | {"labels": labels}, "status": status}


def _real_seconds(nodes: list[Json], deployments: list[Json], pods: int) -> float:
    """From the first Deployment until the last pod is bound."""
    with ControlPlane(racing=True) as plane, ThreadPoolExecutor(4) as pool:

        def create(path: str, items: list[Json]) -> None:
            for answer in pool.map(lambda item: plane.call("POST", path, json=item), items):
                answer.raise_for_status()

        create("api/v1/nodes", list(map(_as_registered, nodes)))
        began = time.perf_counter()
        create("apis/apps/v1/namespaces/default/deployments", deployments)
        while left := pods - sum(map(int, _BINDINGS.findall(plane.call("GET", "metrics").text))):
            time.sleep(min(max(left / 1000, 0.25), 5))  # reading the metrics costs it time too
        return time.perf_counter() - began


def races(server: Server, random: Random) -> Iterator[Row]:
    for shape, size, target in RACES:
        nodes, deployments = (
            workloads.nodes(random, size.nodes),
            workloads.deployments(random, shape, size.pods),
        )
        own = Row("not reported")
        for _ in range(SLOW_REPEATS):
            time_filling(Client.create(server.url, seed=random.getrandbits(32)), nodes, deployments, own)
        real = _real_seconds(nodes, deployments, size.pods)
        times = f"{own.pick(own.values):.2f} s against {real:.0f} s"
        ratios = [real / each for each in own.values]
        yield Row(f"Race: {size}, {workloads.SHAPES[shape]} ({times})", ratios, unit="x", target=target)
