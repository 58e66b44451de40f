from tests.engine.builders import condition, container, deployment, pod, priority_class, quota
from tests.engine.kubelet.looking import (
    MI,
    container_status,
    evicted,
    guaranteed,
    holds,
    machine,
    messages,
    restarts,
    running,
    state,
    told,
    user,
)


def resize(world, name, **resources):
    return world.do(
        resize={"name": name, "patch": {"spec": {"containers": [{"name": "app", "resources": resources}]}}}
    )


def ask(world, name, memory):
    return resize(world, name, requests={"memory": memory})


def in_force(world, name, side="requests"):
    return container_status(world, name)["resources"][side]["memory"]


def pending(world, name):
    found = condition(world.get("Pod", name), "PodResizePending")
    return found and (found["reason"], found["message"])


def charged(world):
    return world.status("quota", "ResourceQuota")["used"]["requests.memory"]


def crowded(*more):
    pods = user("big", "1500Mi"), user("mid", "800Mi"), user("small", "400Mi")
    return running(machine(), quota(requests_memory="20Gi"), *pods, *more)


def test_a_resize_that_fits_is_applied_without_a_restart():
    world = ask(crowded(), "mid", "1000Mi").run(0.5)
    assert holds(world, "mid", "PodResizeInProgress") and in_force(world, "mid") == "800Mi"
    world.settle()
    assert not holds(world, "mid", "PodResizeInProgress")
    assert (in_force(world, "mid"), restarts(world, "mid"), charged(world)) == ("1000Mi", 0, "2900Mi")
    assert messages(world, "ResizeCompleted") == [
        'Pod resize completed: {"containers":[{"name":"app","resources":{"requests":{"memory":"1000Mi"}}}]}'
    ]


def test_a_deferred_resize_is_charged_at_once_and_goes_through_when_a_neighbour_leaves():
    world = ask(crowded(), "mid", "1300Mi").apply(user("late", "200Mi")).settle()
    figures = f"requested: {1300 * MI}, used: {1900 * MI}, capacity: {3000 * MI}"
    assert pending(world, "mid") == ("Deferred", f"Node didn't have enough resource: memory, {figures}")
    assert (in_force(world, "mid"), charged(world)) == ("800Mi", "3400Mi")
    assert world.status("late")["phase"] == "Pending"
    assert "Its resize is Deferred" in told(world, "mid")
    world.do(delete={"name": "small"}).settle()
    assert (pending(world, "mid"), in_force(world, "mid"), restarts(world, "mid")) == (None, "1300Mi", 0)


def test_an_infeasible_resize_is_charged_to_nobody_and_can_be_taken_back():
    world = ask(crowded(), "mid", "4Gi").settle().apply(user("late", "200Mi")).settle()
    figures = f"requested: {4096 * MI}, capacity: {3000 * MI}"
    assert pending(world, "mid") == ("Infeasible", f"Node didn't have enough capacity: memory, {figures}")
    assert (world.status("late")["phase"], charged(world)) == ("Running", "2900Mi")
    assert pending(ask(world, "mid", "800Mi").settle(), "mid") is None
    assert not world.events("ResizeCompleted")


def test_a_decrease_is_credited_only_once_it_is_applied():
    world = ask(crowded(user("late", "700Mi")), "big", "1000Mi").run(0.5)
    assert (charged(world), world.get("Pod", "late")["spec"].get("nodeName")) == ("3400Mi", None)
    assert (charged(world.settle()), world.status("late")["phase"]) == ("2900Mi", "Running")


def test_eviction_ranks_a_deferred_pod_by_its_old_request():
    world = ask(crowded(), "mid", "1300Mi").run(2)
    world.do(use={"name": "mid", "memory": "1100Mi"}).do(use={"name": "small", "memory": "450Mi"}).run(10)
    assert evicted(world) == ["mid"]
    assert "was using 1100Mi, request is 800Mi" in world.status("mid")["message"]


def test_deferred_resizes_take_turns_by_priority_and_one_that_does_not_fit_blocks_none():
    names = ("early", "vip", "greedy")
    pods = [user(name, "500Mi", priorityClassName=None if name == "early" else "high") for name in names]
    world = running(
        machine(), priority_class("high", 9), *pods, user("leaver", "600Mi"), user("rest", "900Mi")
    )
    for name, memory in (("early", "1000Mi"), ("greedy", "2000Mi"), ("vip", "1000Mi")):
        ask(world, name, memory).run(5)
    world.do(delete={"name": "leaver"}).settle()
    assert [in_force(world, name) for name in names] == ["500Mi", "1000Mi", "500Mi"]


def test_one_pod_shrinking_lets_another_grow():
    world = ask(ask(crowded(), "mid", "1300Mi").settle(), "big", "1000Mi").settle()
    assert (in_force(world, "mid"), in_force(world, "big")) == ("1300Mi", "1000Mi")


def test_the_resize_policy_restarts_the_container_only_for_its_own_resource():
    policy = [{"resourceName": "memory", "restartPolicy": "RestartContainer"}]
    world = running(machine(), pod("jvm", containers=[container(memory="1Gi", cpu="1", resizePolicy=policy)]))
    assert restarts(resize(world, "jvm", requests={"cpu": "2"}).settle(), "jvm") == 0
    assert restarts(ask(world, "jvm", "2Gi").settle(), "jvm") == 1
    assert messages(world, "Killing") == ["Container app resize requires restart"]


def test_a_limit_below_the_usage_waits_until_the_usage_falls():
    world = running(machine(), user("db", "100Mi", "700Mi", limit="1Gi"))
    resize(world, "db", limits={"memory": "500Mi"}).run(600)
    stuck, below = (
        condition(world.get("Pod", "db"), "PodResizeInProgress"),
        f"({500 * MI}) below current usage ({700 * MI})",
    )
    assert (stuck["reason"], stuck["message"]) == (
        "Error",
        f"cannot decrease memory limits: [attempting to set pod memory limit {below}, "
        f'attempting to set container "app" memory limit {below}]',
    )
    assert in_force(world, "db", "limits") == "1Gi"
    world.do(use={"name": "db", "memory": "300Mi", "over": "100s"})
    assert in_force(world.run(49), "db", "limits") == "1Gi"
    assert (in_force(world.run(2), "db", "limits"), restarts(world, "db")) == ("500Mi", 0)


def test_usage_that_is_only_assumed_shrinks_with_the_request():
    world = resize(
        running(machine(), guaranteed("db", "1Gi")),
        "db",
        requests={"memory": "500Mi"},
        limits={"memory": "500Mi"},
    )
    assert (in_force(world.settle(), "db", "limits"), restarts(world, "db")) == ("500Mi", 0)


def test_a_higher_limit_ends_a_crash_loop_without_waiting_out_the_back_off():
    world = running(machine(), user("db", "100Mi", "700Mi", limit="500Mi")).run(400)
    assert state(resize(world, "db", limits={"memory": "1Gi"}).run(2), "db") == "running"


def test_a_lost_node_resizes_nothing_until_it_is_back():
    world = ask(crowded().do(fail={"name": "node1"}), "mid", "900Mi").run(30)
    assert in_force(world, "mid") == "800Mi"
    assert in_force(world.do(recover={"name": "node1"}).run(5), "mid") == "900Mi"


def test_a_pending_pod_that_is_made_smaller_gets_scheduled():
    world = running(machine(), user("huge", "8Gi"))
    assert ask(world, "huge", "1Gi").settle().phases() == ["Running"]


def test_a_deployment_keeps_its_resized_pod():
    world = running(machine(), deployment(memory="100Mi"))
    name = world.pods()[0]["metadata"]["name"]
    assert in_force(ask(world, name, "200Mi").settle(), name) == "200Mi"
    assert len(world.pods()) == 1


def test_a_static_pod_cannot_be_resized():
    static = pod("static", memory="1Mi", nodeName="node1", annotations={"kubernetes.io/config.mirror": "x"})
    (result,) = running(machine(), static).attempt(resize={"name": "static", "patch": {}})
    assert result.message == 'Pod "static" is invalid: []: Forbidden: static pods cannot be resized'
