import pytest

from tests.engine.builders import (
    World,
    budget,
    condition,
    deployment,
    node,
    pod,
    quota,
    workload,
)
from tests.engine.kubelet.looking import (
    holds,
    machine,
    messages,
    running,
    taints,
    told,
    user,
)


def terminating(world, selector=None):
    return ["deletionTimestamp" in each["metadata"] for each in world.pods(selector)]


def losing(*objects):
    """They run on node1, which falls silent at 10 s."""
    return (
        World(node(), *objects).run(5).apply(node("node2"), node("node3")).run(5).do(fail={"name": "node1"})
    )


def test_a_silent_node_is_noticed_after_fifty_seconds():
    world = losing(pod("web")).run(49)
    assert holds(world, "node1", "Ready", "Node")
    world.run(1)
    assert {each["status"] for each in world.status("node1", "Node")["conditions"]} == {"Unknown"}
    assert taints(world) == ["unreachable:NoExecute", "unreachable:NoSchedule"]
    assert (world.phases(), holds(world, "web", "Ready")) == (["Running"], False)
    assert "its node node1 is down" in told(world, "web")


def test_five_minutes_later_a_deployment_replaces_its_pod_but_a_stateful_set_waits_for_the_node_to_go():
    world = losing(
        deployment(),
        workload("StatefulSet", "db"),
        workload("DaemonSet", "agent"),
        budget("web", minAvailable=1),
    )
    assert not any(terminating(world.run(349)))
    world.run(5)
    assert (sorted(terminating(world, "app=web")), terminating(world, "app=db")) == ([False, True], [True])
    assert not any(terminating(world, "app=agent"))
    assert condition(world.get("Pod", "db-0"), "DisruptionTarget")["reason"] == "DeletionByTaintManager"
    assert "Marking for deletion Pod default/db-0" in messages(world, "TaintManagerEviction")
    world.run(3600).do(delete={"kind": "Node", "name": "node1"})
    assert world.run(39).placements("app=db") == ["node1"]
    assert "node1" not in world.run(25).placements()
    assert world.phases("app=db") == ["Running"]


def test_a_node_that_is_back_in_time_keeps_its_pods():
    world = losing(pod("web")).run(340).do(recover={"name": "node1"}).run(600)
    assert (taints(world), terminating(world), holds(world, "web", "Ready")) == ([], [False], True)


OUT_OF_SERVICE = {"spec": {"taints": [{"key": "node.kubernetes.io/out-of-service", "effect": "NoExecute"}]}}
RELEASES = {
    "the node returns": {"recover": {"name": "node1"}},
    "it is force deleted": {"delete": {"name": "web", "force": True}},
    "the node is out of service": {"patch": {"kind": "Node", "name": "node1", "patch": OUT_OF_SERVICE}},
}


@pytest.mark.parametrize("release", RELEASES)
def test_a_pod_on_a_lost_node_stays_terminating_until(release):
    world = losing(pod("web")).run(7200)
    assert terminating(world) == [True]
    assert not world.do(**RELEASES[release]).run(20).pods()


def fleet(size, lost):
    world = running(*(node(f"n{number}", labels={"lost": str(number < lost)}) for number in range(size)))
    return world.do(fail={"selector": "lost=True"}).run(50)


def condemned(world, size):
    return sum("unreachable:NoExecute" in taints(world, f"n{number}") for number in range(size))


@pytest.mark.parametrize(
    ("size", "lost", "counts"),
    [(10, 4, [1, 2, 4]), (10, 6, [0, 0, 0]), (60, 40, [1, 1, 2]), (3, 3, [0, 0, 0]), (1, 1, [0, 0, 0])],
)
def test_the_more_of_a_zone_is_lost_the_slower_its_nodes_are_emptied(size, lost, counts):
    world = fleet(size, lost)
    assert [condemned(world.run(seconds), size) for seconds in (0, 10, 90)] == counts


def test_a_noexecute_taint_deletes_each_pod_when_its_toleration_ends():
    def tolerating(name, **more):
        return pod(name, tolerations=[{"key": "repair", "operator": "Exists", "effect": "NoExecute", **more}])

    world = running(
        node(), pod("intolerant"), tolerating("patient", tolerationSeconds=60), tolerating("staying")
    )
    taint = {"spec": {"taints": [{"key": "repair", "effect": "NoExecute"}]}}
    world.do(patch={"kind": "Node", "name": "node1", "patch": taint})
    assert [len(world.run(seconds).pods()) for seconds in (2, 57, 3, 7200)] == [2, 2, 1, 1]
    assert world.get("Pod", "staying")


def test_a_terminating_pod_holds_its_quota_for_twice_its_grace_period_and_an_evicted_one_not_at_all():
    def used():
        return world.status("quota", "ResourceQuota")["used"]

    counted = quota(pods="5", **{"count/pods": "5"})
    world = running(machine(), counted, pod("web"), user("hog", uses="3050Mi")).run(10)
    assert used() == {"pods": "1", "count/pods": "2"}
    world.do(fail={"name": "node1"}).do(delete={"name": "web"}).run(60)
    assert used()["pods"] == "1"
    world.run(300)
    assert used() == {"pods": "0", "count/pods": "2"}


def test_nodes_carry_the_old_names_of_their_os_and_architecture_labels():
    labels = World(node(labels={"kubernetes.io/arch": "arm64"})).get("Node", "node1")["metadata"]["labels"]
    assert (labels["beta.kubernetes.io/os"], labels["beta.kubernetes.io/arch"]) == ("linux", "arm64")
