"""A stand-in for the kubelets: it starts and stops pods at once, and enforces nothing."""

import json
from contextlib import suppress
from datetime import UTC, datetime

import requests

from tests.parity.api import STRATEGIC, path_of


def _now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def registered(node):
    """The node as its kubelet would register it."""
    meta, allocatable = node["metadata"], {"pods": "110"} | node["status"]["allocatable"]
    labels = {"kubernetes.io/hostname": meta["name"], "kubernetes.io/os": "linux"} | meta.get("labels", {})
    ready = {"type": "Ready", "status": "True", "lastHeartbeatTime": _now(), "lastTransitionTime": _now()}
    status = {"capacity": allocatable} | node["status"] | {"allocatable": allocatable, "conditions": [ready]}
    return node | {"metadata": meta | {"labels": labels}, "status": status}


def run_kubelets(plane):
    """Until the control plane stops."""
    with suppress(requests.RequestException):
        while True:
            for line in plane.call("GET", "api/v1/pods?watch=1", stream=True).iter_lines(chunk_size=None):
                event = json.loads(line)
                if event["type"] in ("ADDED", "MODIFIED") and event["object"]["spec"].get("nodeName"):
                    _tend(plane, event["object"])


def _tend(plane, pod):
    meta, phase = pod["metadata"], pod["status"]["phase"]
    path, same_pod = path_of("Pod", meta), {"uid": meta["uid"]}

    def report(**status):
        plane.call(
            "PATCH", f"{path}/status", json={"metadata": same_pod, "status": status}, headers=STRATEGIC
        )

    if meta.get("deletionTimestamp"):
        if phase in ("Pending", "Running"):
            report(phase="Failed")
        plane.call("DELETE", path, json={"gracePeriodSeconds": 0, "preconditions": same_pod})
    elif phase == "Pending":
        ready = str(meta.get("annotations", {}).get("kubesandbox/ready") != "false")
        conditions = [{"type": "Ready", "status": ready, "lastTransitionTime": _now()}]
        report(phase="Running", startTime=_now(), conditions=conditions)
