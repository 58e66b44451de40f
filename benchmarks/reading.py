"""What only reads a cluster: explanations, lists, watches, exports and comparisons."""

import json
from collections.abc import Callable, Iterator
from random import Random

from benchmarks.rows import SLOW_REPEATS, Row, require
from benchmarks.running import LARGE, fill
from sandbox.kubeconfig import PREFIX
from tests.live import PATIENCE, Client, Server
from tests.manifests import deployment, pod


def everything(server: Server, random: Random) -> Iterator[Row]:
    yield from reads(fill(server, random, "plain", Row("not reported")), LARGE, SLOW_REPEATS)


def reads(box: Client, size: str, repeats: int) -> Iterator[Row]:
    before = box.get()["revision"]
    box.act(apply=[pod("huge", memory="1Ti")])
    box.act(drain={"name": "node-1"})
    box.run()
    api = f"{box.server_url}{PREFIX}{box.id}"
    box.play(False)
    for work, read in _reads(box, api, before).items():
        row = Row(f"{work}: {size}")
        for _ in range(repeats):
            with row.timing():
                require(bool(read()), f"{work} gave nothing")
        yield row
    yield _watching(box, api, size, repeats)


def _reads(box: Client, api: str, before: int) -> dict[str, Callable[[], object]]:
    def listed(path: str, **query: object) -> object:
        return box.get(f"{api}/api/v1/{path}", **query)["items"]

    def post(path: str, **fields: object) -> dict[str, object]:
        return dict(box.call("POST", path, json=fields))

    running = box.get("objects/", kind="Pod", selector="app=app-0", limit=1)["results"][0]["metadata"]["name"]
    workload, node = {"kind": "Deployment", "name": "app-0"}, {"kind": "Node", "name": "node-0"}
    return {
        "Why a pod is where it is": lambda: box.get(f"pods/default/{running}/explain/")["nodes"],
        "Why a pod is Pending": lambda: box.get("pods/default/huge/explain/"),
        "Advice on a pod that cannot fit": lambda: post("advice/", wait=True)["problems"],
        "A workload's story": lambda: box.get("story/", **workload),
        "A workload's events": lambda: box.get("story/events/", **workload)["results"],
        "A node's usage over time": lambda: box.get("usage/", **node)["results"],
        "The timeline": lambda: box.get("timeline/")["ticks"],
        "The picture at an earlier revision": lambda: box.get("picture/", revision=before),
        "Comparing with an earlier revision": lambda: post("compare/", right={"revision": before})[
            "evidence"
        ],
        "Checking a manifest in the editor": lambda: post("check/", text=json.dumps(deployment(replicas=-1)))[
            "results"
        ],
        "`objects/`, 1,000 pods": lambda: box.get("objects/", kind="Pod", limit=1000)["results"],
        "`objects/`, pods by label": lambda: box.objects("Pod", selector="app=app-9"),
        "`objects/`, a page of events": lambda: box.get("objects/", kind="Event")["results"],
        "Kubernetes API, 500 pods": lambda: listed("pods", limit=500),
        "Kubernetes API, pods by label": lambda: listed("pods", labelSelector="app=app-9"),
        "Kubernetes API, a pod's events": lambda: listed("events", fieldSelector="involvedObject.name=huge"),
        "`export/` as a scenario": lambda: box.request("GET", "export/").text.count("kind: Deployment"),
        "`export/` as manifests": lambda: box.request("GET", "export/?of=manifests").text.count("kind: Node"),
    }


def _watching(box: Client, api: str, size: str, repeats: int) -> Row:
    row, pods = Row(f"From an action until a watch reports it: {size}"), f"{api}/api/v1/pods"
    version = box.get(pods, limit=1)["metadata"]["resourceVersion"]
    query = {"watch": "true", "resourceVersion": version}
    with box.request("GET", pods, params=query, stream=True, timeout=PATIENCE) as watch:
        lines = watch.iter_lines(chunk_size=None)
        for number in range(repeats):
            with row.timing():
                box.act(apply=[pod(f"watched-{number}")])
                name = json.loads(next(lines))["object"]["metadata"]["name"]
            require(name == f"watched-{number}", f"the watch reported {name}")
    return row
