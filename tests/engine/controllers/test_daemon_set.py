import pytest

from sandbox.advice.trouble import troubles
from sandbox.picture import draw
from tests.engine.builders import World, node, notes
from tests.engine.controllers.workloads import daemon_set, images, messages, set_image, times


def nodes(count):
    return [node(f"node{number}") for number in range(1, count + 1)]


def test_its_pod_is_pinned_to_its_node_and_tolerates_that_nodes_troubles():
    world = World(node(unschedulable=True), daemon_set(hostNetwork=True)).settle()
    (spec,) = [each["spec"] for each in world.pods()]
    pinning = spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
    field = {"key": "metadata.name", "operator": "In", "values": ["node1"]}
    assert (spec["nodeName"], pinning) == ("node1", {"nodeSelectorTerms": [{"matchFields": [field]}]})
    assert [each["key"].removeprefix("node.kubernetes.io/") for each in spec["tolerations"]] == [
        "not-ready", "unreachable", "disk-pressure", "memory-pressure", "pid-pressure", "unschedulable",
        "network-unavailable",
    ]  # fmt: skip
    assert not any("tolerationSeconds" in each for each in spec["tolerations"])


def test_a_pod_that_a_new_taint_would_keep_off_stays_and_counts_as_misscheduled():
    world = World(*nodes(2), daemon_set()).settle()
    world.apply(node("node2", taints=[{"key": "busy", "effect": "NoSchedule"}])).settle()
    status = world.status("agent", "DaemonSet")
    assert (len(world.pods()), status["desiredNumberScheduled"], status["numberMisscheduled"]) == (2, 1, 1)
    assert not troubles(world.sim)


@pytest.mark.parametrize(
    ("limits", "fewest_available", "most_pods"),
    [({}, 7, 8), ({"maxUnavailable": "30%"}, 5, 8), ({"maxUnavailable": 0, "maxSurge": 2}, 8, 12)],
)
def test_a_rolling_update_goes_as_fast_as_its_limits_allow(limits, fewest_available, most_pods):
    spec = {"minReadySeconds": 5, "updateStrategy": {"rollingUpdate": limits}}
    world = World(*nodes(8), daemon_set(spec=spec)).settle()
    set_image(world, "DaemonSet", "agent", "app:2")
    seen = [
        (world.run(0.5).status("agent", "DaemonSet")["numberAvailable"], len(world.pods()))
        for _ in range(130)
    ]
    assert images(world) == ["app:2"] * 8
    # An old pod that is Terminating is still the one that the status goes by.
    assert (min(seen)[0], max(count for _, count in seen)) == (fewest_available, most_pods)


def test_a_slow_rollout_runs_to_its_end():
    world = World(*nodes(10), daemon_set(annotations=notes(start_up="40m"))).settle()
    set_image(world, "DaemonSet", "agent", "app:2").settle()
    (row,) = draw(world.sim).workloads
    assert (row.wanted, row.ready, row.updated, row.scalable, world.loops) == (10, 10, 10, False, ())
    assert {each["metadata"]["labels"]["pod-template-generation"] for each in world.pods()} == {"2"}


def test_failed_pods_are_replaced_ever_more_slowly_and_reported_as_a_loop():
    world = World(node(), daemon_set(memory="64Gi", nodeName="node1")).run(70)
    assert times(world, "DaemonFailed") == [1, 2, 4, 8, 16, 32, 64]
    assert messages(world, "FailedDaemonPod")[0].endswith("on node node1, will try to kill it")
    assert "agent keeps replacing pods that fail." in world.settle().loops


def test_a_selector_on_the_revision_label_does_not_make_it_disown_its_pods():
    never_stamped = {"key": "controller-revision-hash", "operator": "DoesNotExist"}
    world = World(node(), daemon_set(spec={"selector": {"matchExpressions": [never_stamped]}})).settle()
    assert world.phases() == ["Running"]
