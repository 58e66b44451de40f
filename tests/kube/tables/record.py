"""`python -m tests.kube.tables.record` stores the Tables that a real API server makes of varied objects."""

import json
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import yaml

from sandbox.engine.objects.kinds import KINDS
from tests.manifests import manifest
from tests.parity.api import MERGE
from tests.parity.control_plane import ControlPlane

RECORDING = Path(__file__).with_name("recorded.jsonl")
_AS_TABLE = {"Accept": "application/json;as=Table;v=v1;g=meta.k8s.io"}
_HOLD = "example.com/hold"  # an object with this finalizer is deleted, and so stays Terminating
_ENDS = [f"2026-0{month}-01T00:00:00Z" for month in (1, 2, 3)]
_STATES = [
    *[{"running": {}}] * 4,
    *[{"terminated": {"exitCode": 0, "reason": "Completed"}}] * 4,
    {"terminated": {"exitCode": 137, "reason": "OOMKilled"}},
    {"terminated": {"exitCode": 2}},
    {"terminated": {"exitCode": 137, "signal": 9}},
    {"waiting": {"reason": "CrashLoopBackOff"}},
    {"waiting": {"reason": "PodInitializing"}},
    {"waiting": {}},
]


class _ApiServerAlone(ControlPlane):
    """So that statuses stay as they are written."""

    def _start_controllers(self, role, names):
        pass

    def configure_scheduler(self, settings):
        pass


def _container_status(random, container):
    last = {"terminated": {"exitCode": 1, "finishedAt": random.choice(_ENDS)}}
    return {
        "name": container["name"],
        "state": random.choice(_STATES),
        "lastState": random.choice([{}, last]),
        "restartCount": random.choice([0, 0, 1, 5]),
        "ready": random.random() < 0.7,
        "started": random.random() < 0.7,
    }


def _pod(random, name):
    inits = [
        {"name": f"init-{n}", "image": "i", **random.choice([{}, {"restartPolicy": "Always"}])}
        for n in range(random.choice([0, 0, 1, 2]))
    ]
    apps = [{"name": f"app-{n}", "image": "i"} for n in range(random.randint(1, 3))]
    gates = random.choice([[], [], [{"conditionType": "a.io/open"}, {"conditionType": "a.io/shut"}]])
    conditions = [{"type": each, "status": "True"} for each in ("Ready", "Initialized", "a.io/open")]
    conditions.append({"type": "PodScheduled", "status": "False", "reason": "SchedulingGated"})
    status = {
        "phase": random.choice(["Pending", "Running", "Running", "Succeeded", "Failed"]),
        "reason": random.choice(["", "", "", "Evicted", "NodeLost"]),
        "conditions": random.sample(conditions, random.randint(0, 3)),
    }
    spec = {"initContainers": inits, "containers": apps, "readinessGates": gates}
    if random.random() < 0.8:
        spec["nodeName"], status["podIP"] = "full", "10.1.0.1"
        status["initContainerStatuses"] = [_container_status(random, each) for each in inits]
        status["containerStatuses"] = [_container_status(random, each) for each in apps]
    else:
        status["nominatedNodeName"] = "full"
    pod = manifest("v1", "Pod", name, spec=spec, status=status)
    pod["metadata"]["finalizers"] = [_HOLD] if random.random() < 0.15 else []
    return pod


def _events():
    """Their ages straddle every change of unit."""
    hours = (3, 8, 48, 8 * 24, 2 * 365 * 24, 8 * 365 * 24)
    edges = (0, 120, 600, *(3600 * hour for hour in hours))
    for number, seconds in enumerate(edge + step for edge in edges for step in (-30, 5, 4000)):
        stamp = (datetime.now(UTC) - timedelta(seconds=seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")
        subject = {"kind": "Pod", "namespace": "default", "name": "web"}
        variants = [
            {"firstTimestamp": stamp, "source": {"component": "kubelet", "host": "full"}},
            {"firstTimestamp": _ENDS[0], "lastTimestamp": stamp, "count": 3, "reportingComponent": "me"},
        ]
        told = {"involvedObject": subject, "type": "Normal", "reason": "Seen", "message": " It was. "}
        yield manifest("v1", "Event", f"event-{number}", **told, **variants[number % 2])


def _collection(kind, namespace=None):
    scope = f"namespaces/{namespace}/" if namespace and kind.namespaced else ""
    return f"{'apis' if kind.group else 'api'}/{kind.api_version}/{scope}{kind.plural}"


def _store(plane, item):
    metadata = item["metadata"]
    collection = _collection(KINDS[item["kind"]], metadata.get("namespace", "default"))
    one = f"{collection}/{metadata['name']}"
    replies = [plane.call("POST", collection, json=item)]
    if "status" in item:
        replies.append(plane.call("PATCH", f"{one}/status", json={"status": item["status"]}, headers=MERGE))
    if _HOLD in metadata.get("finalizers", ()):
        replies.append(plane.call("DELETE", one))
    for reply in replies:
        assert reply.ok, reply.text


def _table(plane, kind):
    """Asked for until the whole call falls within one second, which is then the `now` of its ages."""
    while True:
        second = int(time.time())
        reply = plane.call("GET", f"{_collection(KINDS[kind])}?includeObject=Object", headers=_AS_TABLE)
        if int(time.time()) == second:
            return reply.json(), second


def record(pods=120):
    random = Random(0)
    objects = yaml.safe_load(Path(__file__).with_name("objects.yaml").read_text())
    objects += [_pod(random, f"pod-{number}") for number in range(pods)]
    with _ApiServerAlone() as plane:
        for item in (objects := [*objects, *_events()]):
            _store(plane, item)
        for kind in dict.fromkeys(item["kind"] for item in objects):
            table, now = _table(plane, kind)
            yield {
                "kind": kind,
                "columns": [each | {"description": ""} for each in table["columnDefinitions"]],
            }
            for row in table["rows"]:
                row["object"]["metadata"].pop("managedFields", None)
                if row["object"]["metadata"].get("namespace") != "kube-system":
                    yield {"kind": kind, "now": now, "cells": row["cells"], "object": row["object"]}


if __name__ == "__main__":
    RECORDING.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in record()))
