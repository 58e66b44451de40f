"""Takes a case's actions to a real control plane."""

import json
import re
import secrets
import threading
import time
from contextlib import contextmanager

import yaml

from tests.parity.api import KINDS, MERGE, STRATEGIC, path, path_of
from tests.parity.control_plane import ControlPlane, wait_for
from tests.parity.kubelets import registered, run_kubelets
from tests.parity.observe import condition, snapshot

_SCORE = re.compile(r'"Plugin scored node for pod" pod="(.+?)" plugin="(.+?)" node="(.+?)" score=(\d+)')
_DONE = {"code": 200, "message": ""}
_JOB_BACK_OFF = 10  # seconds after a Job's first failure; it doubles with each


@contextmanager
def real_cluster():
    with ControlPlane() as plane:
        threading.Thread(target=run_kubelets, args=[plane], daemon=True).start()
        yield RealCluster(plane)


class RealCluster:
    def __init__(self, plane):
        self.plane, self.call = plane, plane.call
        self._job_failures = {}

    def objects(self, kind):
        return self.call("GET", path(kind)).json()["items"]

    def prepare_for(self, steps):
        """Empty the cluster, and run the controllers that only some cases want."""
        self._empty()
        controllers = []
        if '"kind": "PersistentVolume"' in json.dumps(steps):
            controllers += ["persistentvolume-binder", "pv-protection", "pvc-protection"]
        if any(step.get("delete", {}).get("kind") == "Namespace" for step in steps):
            controllers += ["namespace"]
        self.plane.run_extra_controllers(",".join(controllers))
        if "KubeSchedulerConfiguration" not in json.dumps(steps[0]):
            self.plane.configure_scheduler({})
        self.new_scores()

    def act(self, action):
        ((verb, argument),) = action.items()
        if verb != "apply":
            return [self._act_on(verb, argument, name) for name in self._names(argument)]
        if isinstance(argument, str):
            return [self._apply_text(item) for item in yaml.safe_load_all(argument)]
        return [self._apply(item) for item in argument]

    def _apply_text(self, item):
        outcome = self.plane.kubectl_apply(json.dumps(item))
        if outcome.returncode:
            raise RuntimeError(f"kubectl words refusals its own way, so apply it as a list: {outcome.stderr}")
        self._await_admission(item)
        return _DONE

    def _apply(self, item):
        kind, meta = item["kind"], item.get("metadata", {})
        if kind == "KubeSchedulerConfiguration":
            self.plane.configure_scheduler({field: item[field] for field in item if field != "metadata"})
            return _DONE
        if meta.get("name") and self.call("GET", path_of(kind, meta)).ok:
            reply = self.call("PATCH", path_of(kind, meta), json=item, headers=STRATEGIC)
        else:
            body = registered(item) if kind == "Node" else item
            reply = self.call("POST", path(kind, meta.get("namespace", "default")), json=body)
        if reply.ok:
            self._await_admission(item)
        return _result(reply)

    def _await_admission(self, item):
        """Admission reads policies through a cache, and a quota only once its controller has counted."""
        kind = item["kind"]

        def counted():
            quota = self.call("GET", path_of(kind, item["metadata"])).json()
            return quota["status"].get("hard") == quota["spec"].get("hard")

        if kind == "ResourceQuota":
            wait_for(counted, 30, "the quota's status")
        if kind in ("LimitRange", "PriorityClass", "RuntimeClass", "ResourceQuota", "StorageClass"):
            time.sleep(0.3)

    def _names(self, target):
        if "name" in target:
            return [target["name"]]
        everything = path(target.get("kind", "Pod"), target.get("namespace", "default"))
        found = self.call("GET", everything, params={"labelSelector": target["selector"]}).json()["items"]
        return [item["metadata"]["name"] for item in found]

    def _act_on(self, verb, target, name):
        if verb == "finish":  # this stands in for a kubelet, which can end only what runs
            pod = self.call("GET", path("Pod", target.get("namespace", "default"), name))
            if pod.ok and pod.json()["status"]["phase"] != "Running":
                return {"code": 409, "message": f'pod "{name}" has no running container'}
        return _result(self._change(verb, target, name))

    def _change(self, verb, target, name):
        one = path(target.get("kind", "Pod"), target.get("namespace", "default"), name)
        meta = {"metadata": {"name": name}}
        match verb:
            case "delete":
                return self.call("DELETE", one, json={"propagationPolicy": "Background"})
            case "patch":
                return self.call("PATCH", one, json=target["patch"], headers=STRATEGIC)
            case "resize":
                return self.call("PATCH", f"{one}/resize", json=target["patch"], headers=STRATEGIC)
            case "evict":
                eviction = {"apiVersion": "policy/v1", "kind": "Eviction", **meta}
                return self.call("POST", f"{one}/eviction", json=eviction)
            case "bind":
                return self.call("POST", f"{one}/binding", json={"target": {"name": target["node"]}, **meta})
            case "finish":
                phase = "Failed" if target.get("exitCode") else "Succeeded"
                status = {"phase": phase, "conditions": [{"type": "Ready", "status": "False"}]}
                return self.call("PATCH", f"{one}/status", json={"status": status}, headers=STRATEGIC)
        raise ValueError(f"`{verb}` needs a kubelet or a clock, so it cannot be recorded")

    def settle(self, quiet):
        """Wait until nothing changes for `quiet` seconds, waking controllers that are backing off."""
        began = time.monotonic()
        last, until = None, began + quiet
        while time.monotonic() < until:
            if time.monotonic() > began + 90:
                raise TimeoutError("the cluster does not settle")
            time.sleep(quiet / 5)
            self._wake_controllers()
            if (seen := snapshot(self)) != last or self._in_transit():
                last, until = seen, max(until, time.monotonic() + quiet + self._new_job_back_off())

    def _wake_controllers(self):
        for kind in ("ReplicaSet", "StatefulSet", "DaemonSet", "Job"):
            for item in self.objects(kind):
                wake = {"metadata": {"annotations": {"wake": secrets.token_hex(4)}}}
                self.call("PATCH", path_of(kind, item["metadata"]), json=wake, headers=MERGE)

    def _new_job_back_off(self):
        """No nudge shortens a Job's wait after a failed pod."""
        waits = [0]
        for job in self.objects("Job"):
            uid, failed = job["metadata"]["uid"], job["status"].get("failed", 0)
            if self._job_failures.get(uid, 0) < failed <= job["spec"]["backoffLimit"]:
                self._job_failures[uid] = failed
                waits.append(_JOB_BACK_OFF * 2 ** (failed - 1))
        return max(waits)

    def _in_transit(self):
        profiles = self.plane.scheduler_settings.get("profiles") or [{}]
        schedulers = [profile.get("schedulerName", "default-scheduler") for profile in profiles]
        return (
            any(_pod_in_transit(pod, schedulers) for pod in self.objects("Pod"))
            or any(namespace["status"]["phase"] == "Terminating" for namespace in self.objects("Namespace"))
            or any(map(_replacing_an_ignored_failure, self.objects("Job")))
        )

    def new_scores(self):
        """Scheduling decisions logged since the last call: (pod, node -> plugin -> weighted score)."""
        decisions = []
        for pod, plugin, node, score in _SCORE.findall(self.plane.new_scheduler_log()):
            if not decisions or decisions[-1][0] != pod:
                decisions.append((pod, {}))
            decisions[-1][1].setdefault(node, {})[plugin] = int(score)
        return decisions

    def _leftovers(self):
        found = ((kind, item["metadata"]) for kind in KINDS for item in self.objects(kind))
        return [(kind, meta) for kind, meta in found if not _built_in(kind, meta)]

    def _empty(self):
        while leftovers := self._leftovers():
            for kind, meta in leftovers:
                one = path_of(kind, meta)
                if meta.get("finalizers"):
                    self.call("PATCH", one, json={"metadata": {"finalizers": None}}, headers=MERGE)
                self.call("DELETE", one, json={"gracePeriodSeconds": 0, "propagationPolicy": "Background"})
                if kind == "Namespace":
                    self.call("PUT", f"{one}/finalize", json={"metadata": {"name": meta["name"]}, "spec": {}})
            time.sleep(0.3)


def _result(reply):
    return {"code": reply.status_code, "message": "" if reply.ok else reply.json()["message"]}


def _replacing_an_ignored_failure(job):
    """It backs off as after any failure, though its status counts none."""
    status = job["status"]
    return "podFailurePolicy" in job["spec"] and not (status.get("active") or status.get("conditions"))


def _pod_in_transit(pod, schedulers):
    spec, status = pod["spec"], pod["status"]
    if pod["metadata"].get("deletionTimestamp"):
        return True
    if spec.get("nodeName"):
        return status["phase"] == "Pending"
    untried = spec["schedulerName"] in schedulers and not condition(pod, "PodScheduled")
    return bool(untried or status.get("nominatedNodeName"))


def _built_in(kind, meta):
    name = meta["name"]
    return (
        (kind == "ConfigMap" and meta.get("namespace") == "kube-system")
        or (kind == "Namespace" and (name == "default" or name.startswith("kube-")))
        or (kind == "PriorityClass" and name in ("system-cluster-critical", "system-node-critical"))
        or (kind == "Service" and name == "kubernetes")
    )
