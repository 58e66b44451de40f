"""Advice, carried out on real Kubernetes by its own kubectl commands."""

import re
from collections import Counter
from itertools import count, islice

from sandbox.advice.rearrange import make_room
from tests.advice.looking import after_fix, after_steps
from tests.advice.rearrange.layouts import fragmented, set_up, world_of
from tests.parity.case import cases
from tests.parity.observe import owner, shape, snapshot
from tests.parity.record import play
from tests.parity.simulated import SimulatedCluster

_QUIET = 2.5
_EACH_TYPE = 2


def plan_replays(cluster, wanted):
    def act(*actions):
        for action in actions:
            cluster.act(action)
        cluster.settle(_QUIET)

    for seed, layout, world, plan in islice(_plans(), wanted):
        cluster.prepare_for([{}])
        set_up(layout, act, lambda: cluster.objects("Pod"))
        yield f"layout {seed}: {plan.title}", _faults(cluster, world, plan)


def _plans():
    for seed in count():
        layout = fragmented(seed)
        world = world_of(layout)
        plan = make_room(world.sim, [f"default/{layout.stuck.name}"])
        if not isinstance(plan, str):
            yield seed, layout, world, plan


def fix_replays(cluster, wanted):
    for case, world, fix in islice(_varied_fixes(), wanted):
        play(cluster, case.steps)
        yield f"{case.name}: {fix.type}: {fix.title}", _faults(cluster, world, fix)


def _varied_fixes():
    taken = Counter({"rearrange": _EACH_TYPE})
    for case in cases():
        world, advice = after_steps(case.steps)
        for fix in (fix for problem in advice.problems for fix in problem.fixes):
            if taken[fix.type] < _EACH_TYPE and "+" not in fix.type:
                taken[fix.type] += 1
                yield case, world, fix


def _faults(cluster, world, fix):
    """Where the real cluster ends up other than as the fork did."""
    names = _real_names(_as_cluster(world).objects("Pod"), cluster.objects("Pod"))
    faults = []
    for action in fix.actions:  # a machine cannot be joined with kubectl
        cluster.act({"apply": [each for each in action.get("apply", ()) if each["kind"] == "Node"]})
    for command in fix.commands:
        done = cluster.plane.shell(re.sub(r"[\w-]+", lambda word: names.get(word[0], word[0]), command))
        faults += [done.stderr.strip()] if done.returncode else []
        cluster.settle(_QUIET)
    real, expected = _phases(cluster), _phases(_as_cluster(after_fix(world, fix)))
    return faults + [
        f"{key}: {real.get(key)}, not {expected.get(key)}"
        for key in real | expected
        if real.get(key) != expected.get(key)
    ]


def _as_cluster(world):
    cluster = SimulatedCluster(0)
    cluster.sim = world.sim
    return cluster


def _phases(cluster):
    return {key: value for key, value in snapshot(cluster).items() if key.startswith("phases ")}


def _real_names(simulated, real):
    """Generated names differ, so pods are paired by what they are and where."""

    def names(pods):
        ordered = sorted(pods, key=lambda pod: (owner(pod), shape(pod), pod["spec"].get("nodeName", "")))
        return [pod["metadata"]["name"] for pod in ordered]

    return dict(zip(names(simulated), names(real), strict=True))
