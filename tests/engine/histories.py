"""Seeded random histories that put every part of the engine to work on a crowded little cluster."""

import random

from sandbox.engine.actions import Settled, Steps, Until
from sandbox.formats.actions import read_action
from tests.engine.builders import budget, node, notes, pod, priority_class, quota, template, thing, workload
from tests.engine.controllers.workloads import autoscaler, utilization

APPS = ("a", "b", "c", "d")
HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"


def history(seed, length=14):
    """Actions, and goals as functions of the time at which their run begins."""
    rng = random.Random(seed)
    large = seed % 8 == 0  # past 100 nodes the scheduler samples
    names = [f"n{number}" for number in range(rng.randint(120, 140) if large else rng.randint(1, 5))]
    nodes = [_node(rng, name) for name in names]
    home = thing("Namespace", "default", annotations=notes(over_quota="refuse" if seed % 3 else "queue"))
    settings = thing("Settings", "default", rearrange=seed % 4 == 1)
    yield read_action(
        {"apply": [*nodes, home, settings, priority_class("low", 1), priority_class("high", 1000)]}
    )
    for _ in range(length):
        yield read_action(_action(rng, names, most=60 if large else 6))
        if rng.random() < 0.8:
            yield _goal(rng)


def _goal(rng):
    seconds, steps = rng.choice((1, 7, 65, 400)), rng.randint(1, 9)
    return rng.choice(
        (lambda now: Settled(), lambda now: Until(now + 1000 * seconds), lambda now: Steps(steps))
    )


def _node(rng, name):
    soft = "{evictionSoft: {memory.available: 1Gi}, evictionSoftGracePeriod: {memory.available: 30s}}"
    annotations = notes(kubelet=soft) if rng.random() < 0.2 else None
    return node(name, rng.choice(("2Gi", "4Gi", "8Gi")), "4", zone=rng.choice("xyz"), annotations=annotations)


def _pod_options(rng, app):
    selector = {"labelSelector": {"matchLabels": {"app": rng.choice((app, *APPS))}}}
    term = selector | {"topologyKey": rng.choice((HOST, ZONE))}
    side = rng.choice(("podAffinity", "podAntiAffinity"))
    spread = term | {"maxSkew": 1, "whenUnsatisfiable": rng.choice(("DoNotSchedule", "ScheduleAnyway"))}
    extras = (
        {"priorityClassName": rng.choice(("low", "high"))},
        {"limit": "2Gi"},
        {"annotations": notes(memory=rng.choice(("1500Mi", "0s=100Mi,5m=3Gi", "0s=0,20s=9Gi")))},
        {"annotations": notes(run_for="45s", exit_code=rng.choice("01"))},
        {"annotations": notes(shut_down="20s", start_up="15s")},
        {"affinity": {side: {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}},
        {
            "affinity": {
                side: {
                    "preferredDuringSchedulingIgnoredDuringExecution": [
                        {"weight": 9, "podAffinityTerm": term}
                    ]
                }
            }
        },
        {"topologySpreadConstraints": [spread]},
    )
    options = {"memory": rng.choice((None, "256Mi", "1Gi", "2Gi")), "cpu": rng.choice((None, "500m", "2"))}
    for extra in rng.sample(extras, rng.randint(0, 3)):
        options |= extra
    return options


def _workload(rng, app, most):
    kind = rng.choice((*["Deployment"] * 3, "StatefulSet", "DaemonSet", "Job", "CronJob"))
    options = _pod_options(rng, app)
    if kind in ("Job", "CronJob"):
        spec = {
            "parallelism": 2,
            "completions": 3,
            "template": template({"app": app}, restartPolicy="Never", **options),
        }
        if kind == "CronJob":
            policy = rng.choice(("Forbid", "Replace"))
            spec = {"schedule": "*/10 * * * *", "concurrencyPolicy": policy, "jobTemplate": {"spec": spec}}
        return thing(kind, app, spec=spec)
    return workload(
        kind, app, spec={} if kind == "DaemonSet" else {"replicas": rng.randint(0, most)}, **options
    )


def _action(rng, nodes, most):
    app, name = rng.choice(APPS), rng.choice(nodes)
    pods, machine = {"selector": f"app={app}"}, {"kind": "Node", "name": name}
    taint = {"key": "t", "effect": rng.choice(("NoSchedule", "NoExecute", "PreferNoSchedule"))}
    bare = pod(f"p{rng.randint(0, 5)}", labels={"app": app}, **_pod_options(rng, app))
    scaler = autoscaler(utilization(60, rng.choice(("cpu", "memory"))), most=most, name=app)
    scaler["spec"]["scaleTargetRef"]["name"] = app
    smaller = {"name": "app", "resources": {"requests": {"memory": "128Mi"}}}
    return rng.choice(
        (
            *[{"apply": [_workload(rng, app, most)]}] * 8,
            {"apply": [scaler]},
            {"resize": pods | {"patch": {"spec": {"containers": [smaller]}}}},
            *[{"apply": [bare]}] * 2,
            {
                "apply": [
                    quota(pods=str(rng.randint(2, 2 * most)), requests_memory=f"{rng.randint(2, 3 * most)}Gi")
                ]
            },
            {"apply": [quota("count", pods=str(rng.randint(2, 2 * most)))]},
            {"apply": [budget(app, minAvailable=rng.choice((1, 2, "50%")))]},
            {"apply": [_node(rng, name)]},
            {"delete": rng.choice((pods, machine, {"kind": "Deployment", "name": app}))},
            {
                "patch": machine
                | {"patch": {"spec": {"taints": rng.choice(([taint], None)), "unschedulable": None}}}
            },
            {"evict": pods},
            {"finish": pods | {"exitCode": rng.randint(0, 1)}},
            {"use": pods | {"memory": rng.choice(("100Mi", "3Gi")), "over": rng.choice(("0s", "10m"))}},
            {rng.choice(("drain", "fail", "recover")): {"name": name}},
        )
    )
