import pytest

from tests.engine.builders import (
    budget,
    deployment,
    node,
    pod,
    workload,
)
from tests.engine.kubelet.looking import (
    running,
    taints,
)


def test_a_drain_moves_workloads_and_leaves_daemon_set_pods():
    world = running(node(), deployment(replicas=2), workload("DaemonSet", "agent")).apply(node("node2"))
    world.do(drain={"name": "node1"}).settle()
    assert world.placements("app=web") == ["node2"] * 2
    assert world.placements("app=agent") == ["node1", "node2"]
    assert taints(world) == ["unschedulable:NoSchedule"]


def held():
    world = running(node(), deployment(replicas=3), budget("web", minAvailable=2))
    return world.do(drain={"name": "node1"}).run(600)


def test_a_drain_waits_at_a_budget_and_carries_on_when_replacements_are_ready():
    world = held()
    assert world.placements() == ["", "node1", "node1"]
    assert world.apply(node("node2")).settle().placements() == ["node2"] * 3


def test_uncordoning_ends_a_drain_that_is_held_up():
    world = (
        held()
        .do(patch={"kind": "Node", "name": "node1", "patch": {"spec": {"unschedulable": None}}})
        .run(600)
    )
    assert world.placements() == ["node1"] * 3
    assert world.sim.next_due() is None


OBSTACLES = {
    "force": (pod("bare"), "declare no controller (use --force to override): default/bare"),
    "deleteEmptydirData": (
        deployment("cache", volumes=[{"name": "scratch", "emptyDir": {}}]),
        "local storage (use --delete-emptydir-data to override): default/cache-",
    ),
}


@pytest.mark.parametrize("flag", OBSTACLES)
def test_a_drain_that_would_lose_something_cordons_but_evicts_nothing_without_its_flag(flag):
    obstacle, words = OBSTACLES[flag]
    world = running(node(), deployment(), obstacle)
    assert words in world.attempt(drain={"name": "node1"})[0].message
    assert (world.settle().placements(), taints(world)) == (["node1"] * 2, ["unschedulable:NoSchedule"])
    assert "node1" not in world.do(drain={"name": "node1", flag: True}).settle().placements()
