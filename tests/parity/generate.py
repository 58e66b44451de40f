"""Seeded random scenarios: a cluster with its policies, some workloads, and then changes to both.

Each step sets one thing moving, since two controllers that start together race each other.
"""

import random

from tests.parity.random_objects import APPS, NODE_SIZES, PRIORITIES, RandomObjects

_KINDS = ("Deployment", "Deployment", "Deployment", "Pod", "Pod", "StatefulSet", "DaemonSet", "Job")
_STEPS = 7


def scenario(seed):
    steps = _Story(random.Random(seed)).steps()
    return {"apiVersion": "kubesandbox/v1", "kind": "Scenario", "title": f"Random {seed}", "steps": steps}


def _patch(kind, name, **patch):
    return {"patch": {"kind": kind, "name": name, "patch": patch}}


class _Story(RandomObjects):
    def steps(self):
        self.spare_sizes = self.rng.sample(NODE_SIZES, len(NODE_SIZES))
        self.nodes = [self.node(n, self.spare_sizes.pop()) for n in range(1, self.pick(2, 3, 3, 4) + 1)]
        self.limits = self.quota() if self.chance(0.4) else None
        self.apps = {}
        names = APPS[: self.pick(2, 3, 3)]
        policies = [self.priority_class(name) for name in PRIORITIES]
        policies += [self.limits] if self.limits else []
        policies += [self.limit_range()] if self.chance(0.45 if self.limits else 0.15) else []
        policies += [self.budget(app) for app in names if self.chance(0.3)]
        steps = [{"apply": [*self.nodes, *policies]}]
        for app in names:
            self.apps[app] = self.workload(self.pick(*_KINDS), app, list(self.apps))
            steps.append({"apply": self.apps[app]})
        while len(steps) < _STEPS:
            if self.limits and self.chance(0.15):
                steps.append(self._quota_change())
            else:
                steps.append(
                    self._workload_change() if self.apps and self.chance(0.65) else self._node_change()
                )
        return steps

    def _quota_change(self):
        return _patch("ResourceQuota", "quota", spec={"hard": self.hard(self.limits["spec"]["hard"])})

    def _node_change(self):
        name = self.pick(*self.nodes)["metadata"]["name"]
        change = self.pick("cordon", "taint", "taint", "clear", "label", "add", "add")
        if change == "add" and self.spare_sizes:
            self.nodes.append(self.node(len(self.nodes) + 1, self.spare_sizes.pop()))
            return {"apply": self.nodes[-1:]}
        if change == "taint":
            return _patch("Node", name, spec={"taints": [self.taint("NoSchedule", "NoExecute", "NoExecute")]})
        if change == "clear":
            return _patch("Node", name, spec={"taints": None, "unschedulable": None})
        if change == "label":
            return _patch("Node", name, metadata={"labels": {"disk": self.pick("ssd", "hdd")}})
        return _patch("Node", name, spec={"unschedulable": True})

    def _workload_change(self):
        app = self.pick(*self.apps)
        item = self.pick(*self.apps[app])
        kind, name = item["kind"], item["metadata"]["name"]
        if kind != "Pod" and self.chance(0.12):
            del self.apps[app]
            return {"delete": {"kind": kind, "name": name}}
        pods = {"selector": f"app={app}"}
        finish = {"exitCode": self.pick(0, 0, 0, 1)}
        if kind == "Pod":
            relabel = _patch(kind, name, metadata={"labels": {"app": "other"}})
            one = {"name": name}
            # The kubelets' stand-in restarts nothing.
            ending = (
                {"finish": one | finish} if item["spec"].get("restartPolicy") == "Never" else {"delete": one}
            )
            return self.pick({"delete": one}, {"evict": one}, {"evict": one}, ending, relabel)
        if kind == "Job":
            changes = [{"suspend": True}, {"parallelism": self.pick(1, 4)}]
            return self.pick(*[{"finish": pods | finish}] * 2, _patch(kind, name, spec=self.pick(*changes)))
        new = self.pick({"image": f"app:{self.pick(2, 3)}"}, {"resources": self.resources()})
        rollout = _patch(kind, name, spec={"template": {"spec": {"containers": [{"name": "app", **new}]}}})
        if kind == "DaemonSet":
            return self.pick(rollout, rollout, {"evict": pods}, {"delete": pods})
        scale = _patch(kind, name, spec={"replicas": self.pick(0, 1, 2, 3, 6)})
        if kind == "StatefulSet":
            one = {"name": f"{name}-{self.pick(0, 0, 1)}"}
            return self.pick(rollout, scale, {"evict": one}, {"delete": one})
        return self.pick(rollout, rollout, rollout, scale, scale, scale, {"evict": pods})
