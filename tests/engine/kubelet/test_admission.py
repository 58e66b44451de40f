import pytest

from tests.engine.builders import (
    container,
    deployment,
    node,
    pod,
)
from tests.engine.kubelet.looking import (
    MI,
    guaranteed,
    machine,
    messages,
    running,
    user,
)


def rejection(world, name="late"):
    status = world.status(name)
    assert status["phase"] == "Failed"
    return status["reason"], status["message"].removeprefix("Pod was rejected: ")


def crowded():
    return running(machine(), guaranteed("solid", "1500Mi"), user("large", "900Mi"), user("small", "400Mi"))


def test_a_pod_that_bypasses_the_scheduler_is_failed_if_it_does_not_fit():
    world = crowded().apply(user("late", "500Mi", nodeName="node1")).run(2)
    figures = f"requested: {500 * MI}, used: {2800 * MI}, capacity: {3000 * MI}"
    text = f"Node didn't have enough resource: memory, {figures}"
    assert rejection(world) == ("OutOfmemory", text)
    assert messages(world, "OutOfmemory") == [text]


PORT = [container(ports=[{"containerPort": 80, "hostPort": 80}])]
MISFITS = {
    "OutOfcpu": {"cpu": "5", "memory": "5Gi", "nodeSelector": {"disk": "ssd"}},
    "NodeAffinity": {"nodeSelector": {"disk": "ssd"}, "containers": PORT},
    "NodePorts": {"containers": PORT},
}


@pytest.mark.parametrize("reason", MISFITS)
def test_the_first_check_that_fails_is_the_one_reported(reason):
    world = running(machine(), pod("first", containers=PORT))
    assert rejection(world.apply(pod("late", nodeName="node1", **MISFITS[reason])).run(2))[0] == reason


def test_a_node_with_no_slot_left_refuses_even_an_empty_pod():
    world = running(machine(maxPods=1), pod("first")).apply(pod("late", nodeName="node1")).run(2)
    assert rejection(world)[0] == "OutOfpods"


def test_a_cordon_and_a_noschedule_taint_do_not_stop_a_pod_that_names_its_node():
    closed = node(unschedulable=True, taints=[{"key": "mine", "effect": "NoSchedule"}])
    assert running(closed, pod("late", nodeName="node1")).phases() == ["Running"]


def test_a_noexecute_taint_does():
    world = running(node(taints=[{"key": "mine", "effect": "NoExecute"}]), pod("late", nodeName="node1"))
    assert rejection(world) == (
        "TaintToleration",
        "Predicate TaintToleration failed: node(s) had taints that the pod didn't tolerate",
    )


def test_memory_pressure_refuses_only_best_effort_pods_that_do_not_tolerate_it():
    world = running(machine(), user("hog", uses="3050Mi")).run(10)
    tolerant = pod("tolerant", nodeName="node1", tolerations=[{"operator": "Exists"}])
    world.apply(pod("late", nodeName="node1"), user("burstable", "1Mi", nodeName="node1"), tolerant).run(2)
    assert rejection(world) == ("Evicted", "The node had condition: [MemoryPressure]. ")
    assert [world.status(name)["phase"] for name in ("burstable", "tolerant")] == ["Running"] * 2


def critical(request):
    return user("late", request, nodeName="node1", priorityClassName="system-node-critical")


@pytest.mark.parametrize(
    ("request_", "victims"),
    [("500Mi", ["small"]), ("1000Mi", ["large"]), ("1400Mi", ["large", "small"]), ("1600Mi", ["solid"])],
)
def test_a_critical_pod_displaces_as_little_as_will_do(request_, victims):
    world = crowded().apply(critical(request_)).run(10)
    failed = [each for each in world.pods() if each["status"]["phase"] == "Failed"]
    assert sorted(each["metadata"]["name"] for each in failed) == victims
    assert {each["status"]["message"] for each in failed} == {"Preempted in order to admit critical pod"}
    assert world.status("late")["phase"] == "Running"


def test_a_critical_pod_that_could_never_fit_displaces_nobody():
    world = crowded().apply(critical("4Gi")).run(10)
    assert rejection(world)[0] == "UnexpectedAdmissionError"
    assert world.phases().count("Running") == 3


def test_a_deployment_that_names_a_full_node_breeds_failed_pods():
    world = crowded().apply(deployment(memory="1Gi", nodeName="node1"))
    assert world.run(10).phases("app=web").count("Failed") > 3
    assert "turned away by the kubelet" in world.settle().loops[0]
