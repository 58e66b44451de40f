"""What must hold in every history."""

import os
import random
import subprocess
import sys
from collections import Counter
from functools import cache

import pytest

from sandbox.engine.actions import Evict, Target
from sandbox.engine.cluster import Controller
from sandbox.engine.codec import decode_changes, decode_events, encode
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.render import render_events
from sandbox.engine.simulation import Simulation
from sandbox.picture import draw, explain, feed
from tests.engine.histories import history

SEEDS = range(int(os.environ.get("PROPERTY_SEEDS", "12")))


def play(seed, between=lambda sim: sim, keep_going=lambda: True):
    """The final state and all the events. `between` sees the cluster after each action and slice."""
    sim, events = Simulation.new(seed), []
    for step in history(seed):
        goal = step(sim.now) if callable(step) else None
        if not goal:
            sim.act(step)
        while True:
            if goal:
                goal = sim.run(goal, keep_going).remaining
            events += sim.take_events()
            sim = between(sim)
            if not goal:
                break
    return sim.snapshot(), events


undisturbed = cache(play)


def coin(seed):
    rng = random.Random(seed)
    return lambda: rng.random() < 0.5


@pytest.mark.parametrize("seed", SEEDS)
def test_any_slicing_of_a_run_gives_the_same_future(seed):
    assert play(seed, keep_going=coin(seed)) == undisturbed(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_saving_and_loading_at_any_point_gives_the_same_future(seed):
    rng = random.Random(seed)

    def reloaded(sim):
        saved = decode_changes(encode(sim.snapshot()))
        for table in ("pods", "resources", "templates"):  # nothing may depend on the order of rows
            rows = list(getattr(saved, table).items())
            setattr(saved, table, dict(rng.sample(rows, len(rows))))
        return Simulation.load([saved])

    assert play(seed, reloaded, coin(seed)) == undisturbed(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_two_processes_can_take_turns_through_the_journal(seed):
    idle = [Simulation.load([])]

    def handed_over(sim):
        other = idle.pop()
        other.catch_up(decode_changes(encode(sim.take_changes())))
        idle.append(sim)
        return other

    assert play(seed, handed_over, coin(seed)) == undisturbed(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_reading_changes_nothing_and_every_event_can_be_told(seed):
    def looked_at(sim):
        draw(sim)
        for pod in list(sim.cluster.pods.values())[:12]:
            assert explain(sim, pod.namespace, pod.name).verdict.startswith(pod.name)
            assert sim.find(Target(name=pod.name))[0]["status"]["phase"] == pod.phase
        return sim

    state, events = play(seed, looked_at)
    assert (state, events) == undisturbed(seed)
    assert decode_events(encode(events)) == events
    assert all(item.sentence.endswith(".") for item in feed(events))
    assert all(event["message"] for event in render_events(events))


def test_another_process_gives_the_same_history():
    script = f"""
from sandbox.engine.identity import digest
from {__name__} import play
print([digest(play(seed)[1]) for seed in range(1, 6)])"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": salt})
        for salt in ("1", "2")
    }
    assert len(outputs) == 1


def requests(pod, resource):
    written = [each["resources"].get("requests", {}).get(resource, "0") for each in pod["spec"]["containers"]]
    return sum(Quantity.parse(text).milli for text in written)


def live_pods(sim):
    return [pod for pod in sim.find(Target()) if pod["status"]["phase"] in ("Pending", "Running")]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_bind_exceeds_allocatable(seed):
    def on_bind(cluster, old, new, shape):
        if old and new and new.node and not old.node:
            here = [{"spec": cluster.shape(pod).spec} for pod in cluster.pods_on(new.node)]
            allocatable = cluster.get("Node", "", new.node).status["allocatable"]
            for resource in ("cpu", "memory"):
                if requests({"spec": shape.spec}, resource):
                    assert (
                        sum(requests(pod, resource) for pod in here)
                        <= Quantity.parse(allocatable[resource]).milli
                    )

    def watched(sim):
        sim.cluster.add_controller(Controller("Checker", on_pod=on_bind))
        return sim

    play(seed, watched)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_quotas_used_is_the_sum_over_its_pods(seed):
    def audited(sim):
        # While a pod is stuck Terminating, when it stops being charged depends on the controller's resync.
        pods = [pod for pod in live_pods(sim) if "schedulingGates" not in pod["spec"]]
        if sim.next_due() != sim.now and not any("deletionTimestamp" in pod["metadata"] for pod in pods):
            sums = {"pods": 1000 * len(pods), "requests.memory": sum(requests(pod, "memory") for pod in pods)}
            for quota in sim.find(Target("ResourceQuota")):
                used = {item: Quantity.parse(text).milli for item, text in quota["status"]["used"].items()}
                assert used == {item: sums[item] for item in quota["spec"]["hard"]}
        return sim

    play(seed, audited)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_eviction_api_never_breaks_a_budget(seed):
    def healthy(sim):
        return Counter(
            sim.cluster.shape(pod).labels["app"]
            for pod in sim.cluster.pods.values()
            if pod.ready and pod.active
        )

    def stormed(sim):
        if sim.next_due() != sim.now:  # so the budgets' status is current
            fork = sim.fork()
            for _ in range(2):
                fork.act(Evict(Target(selector="app")))
            for budget in sim.find(Target("PodDisruptionBudget")):
                app, needed = budget["metadata"]["name"], budget["status"]["desiredHealthy"]
                assert healthy(fork)[app] >= min(healthy(sim)[app], needed)
        return sim

    play(seed, stormed)
