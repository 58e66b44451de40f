"""Real sizes, from Alibaba's cluster-trace-gpu-v2023 (github.com/alibaba/clusterdata), which is not included."""

import csv
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.rows import SLOW_REPEATS, Row, require
from benchmarks.workloads import Json, Size
from tests.live import Client, Server
from tests.manifests import manifest

GPU = "nvidia.com/gpu"


def _rows(name: str) -> list[dict[str, str]]:
    folder = os.environ.get("TRACE_DIR") or ""
    require(Path(folder, name).is_file(), f"TRACE_DIR does not name a folder with {name}")
    with Path(folder, name).open(newline="") as file:
        return list(csv.DictReader(file))


def _amounts(row: dict[str, str], gpus: str) -> Json:
    return {"cpu": f"{row['cpu_milli']}m", "memory": f"{row['memory_mib']}Mi"} | (
        {GPU: gpus} if int(gpus) else {}
    )


def _pod(row: dict[str, str]) -> Json:
    """One that asks for part of a GPU gets a whole one."""
    requests = _amounts(row, row["num_gpu"])
    resources = {"requests": requests, "limits": {GPU: requests[GPU]} if GPU in requests else {}}
    return manifest(
        "v1",
        "Pod",
        row["name"],
        spec={"containers": [{"name": "app", "image": "app:1", "resources": resources}]},
    )


def at_once(server: Server, random: Random) -> Iterator[Row]:
    nodes = [
        manifest("v1", "Node", row["sn"], status={"allocatable": _amounts(row, row["gpu"])})
        for row in _rows("openb_node_list_all_node.csv")
    ]
    pods = list(map(_pod, _rows("openb_pod_list_default.csv")))
    row = Row(f"A real trace, submitted at once: {Size(len(nodes), len(pods))}", target=3)
    for _ in range(SLOW_REPEATS):
        box = Client.create(server.url, seed=random.getrandbits(32))
        with row.timing():
            box.act(apply=nodes + pods)
            box.run()
        phases = Counter(box.phases())
        require(phases["Running"] > phases["Pending"] == len(pods) - phases["Running"], "pods are missing")
    yield row
