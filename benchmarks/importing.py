"""Importing a large export, and exporting it again."""

from collections.abc import Iterator
from random import Random

from benchmarks import workloads
from benchmarks.rows import SLOW_REPEATS, Row, require
from sandbox.formats.yaml_out import to_yaml
from tests.live import Client, Server

SIZE = 20_000_000


def _export(server: Server, random: Random) -> tuple[str, int]:
    """As `kubectl get -o yaml` prints it, with each pod's token volume."""
    box = Client.create(server.url, seed=random.getrandbits(32))
    box.act(apply=workloads.nodes(random, 500) + workloads.deployments(random, "plain", 9000))
    box.run()
    parts = ["apiVersion: v1\nkind: List\nitems:\n"]
    parts += [to_yaml(box.objects(kind)) for kind in ("Node", "Deployment", "ReplicaSet")]
    size, pods = sum(map(len, parts)), 0
    for pod in box.objects("Pod"):
        token = {
            "name": f"kube-api-access-{pods:05}",
            "projected": {"sources": [{"serviceAccountToken": {"path": "token"}}]},
        }
        pod["spec"]["volumes"] = [token]
        pod["spec"]["containers"][0]["env"] = [{"name": "MODE", "value": "live"}]
        parts.append(to_yaml([pod]))
        size, pods = size + len(parts[-1]), pods + 1
        if size >= SIZE:
            break
    require(size >= SIZE, "the export is too small")
    return "".join(parts), pods


def large_export(server: Server, random: Random) -> Iterator[Row]:
    text, pods = _export(server, random)
    size = f"20 MB of YAML, {pods:,} pods"
    action, files, out = (
        Row(f"`import`, stored: {size}"),
        Row(f"`files/`, stored, with its report: {size}"),
        Row(f"`export/` as a scenario: {size}"),
    )
    for _ in range(SLOW_REPEATS):
        box = Client.create(server.url)
        with action.timing():
            results = box.act(**{"import": text})
        require(all(result["code"] == 201 for result in results), "objects were left out")
        box = Client.create(server.url)
        with files.timing():
            (report,) = box.call("POST", "files/", files={"file": text})["imports"]
        require(report["loaded"]["Pod"] == pods, "pods were left out")
    with out.timing():
        box.request("GET", "export/").raise_for_status()
    yield from (action, files, out)
