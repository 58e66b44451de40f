"""The real kubectl, against a sandbox and against a real control plane."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import workloads
from benchmarks.rows import SLOW_REPEATS, Row, require
from benchmarks.running import PODS, fill
from tests.kube.programs import Kubectl
from tests.live import Client, Server
from tests.manifests import deployment
from tests.parity.control_plane import ControlPlane

DEPLOYMENTS = 100


def _list(kubectl: Kubectl, where: str) -> Row:
    row = Row(f"`kubectl get pods -A`, {PODS:,} pods: {where}")
    while kubectl("get pods -A -o name").count("\n") < PODS:
        time.sleep(1)
    for _ in range(SLOW_REPEATS):
        with row.timing():
            printed = kubectl("get pods -A --no-headers")
        require(printed.count("\n") == PODS, "not every pod was listed")
    return row


def _apply(kubectl: Kubectl, where: str) -> Row:
    row = Row(f"`kubectl apply` of {DEPLOYMENTS} Deployments: {where}")
    kubectl("get pods")  # discovery is cached from here on
    for turn in range(SLOW_REPEATS):
        with row.timing():
            kubectl.apply(*(deployment(f"turn-{turn}-{n}", 1) for n in range(DEPLOYMENTS)))
    return row


def _pointed_at(box: Client, folder: str) -> Kubectl:
    file = Path(folder, f"{box.id}.kubeconfig")
    file.write_text(json.dumps(box.get("kubeconfig/")))
    return Kubectl(file)


def side_by_side(server: Server, random: Random) -> Iterator[Row]:
    """Neither has nodes for the apply. The real one has none for the list either, so its pods are smaller."""
    if not shutil.which("kube-apiserver", path=os.environ.get("K8S_BIN")):
        raise SystemExit("The kubectl rows need Kubernetes' programs: see docs/parity.md.")
    with TemporaryDirectory() as folder:
        yield _apply(_pointed_at(Client.create(server.url), folder), "sandbox")
        yield _list(_pointed_at(fill(server, random, "plain", Row("not reported")), folder), "sandbox")
    with ControlPlane() as plane:
        yield _apply(Kubectl(plane.folder / "kubeconfig"), "real control plane")
    with ControlPlane() as plane:
        kubectl = Kubectl(plane.folder / "kubeconfig")
        kubectl.apply(*workloads.deployments(random, "plain", PODS))
        yield _list(kubectl, "real control plane")
