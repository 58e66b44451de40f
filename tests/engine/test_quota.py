from tests.engine.builders import World, deployment, node, notes, pod, quota

SLOW_TO_STOP = notes(shut_down="20s")


def used(world):
    return world.status("quota", "ResourceQuota")["used"]


def test_a_terminating_pod_holds_its_quota_until_it_has_gone():
    world = World(node(), quota(pods="1"), pod("old", annotations=SLOW_TO_STOP)).settle()
    [refusal] = world.do(delete={"name": "old"}).run(10).attempt(apply=[pod("new")])
    assert "exceeded quota: quota, requested: pods=1, used: pods=1, limited: pods=1" in refusal.message
    assert world.run(15).apply(pod("new")).settle().phases() == ["Running"]


def test_a_pod_stuck_terminating_on_a_lost_node_is_let_off_but_still_counts_as_an_object():
    world = World(node(), quota(**{"pods": "1", "count/pods": "5"}), pod("stuck")).settle()
    world.do(fail={"name": "node1"}).do(delete={"name": "stuck"})
    assert used(world.run(25)) == {"pods": "1", "count/pods": "1"}
    assert used(world.run(600)) == {"pods": "0", "count/pods": "1"}


def test_a_rollout_without_surge_waits_for_each_old_pod_to_release_its_quota():
    rolling = {"strategy": {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}}
    options = {"replicas": 2, "annotations": SLOW_TO_STOP, "spec": rolling}
    world = World(node(), quota(pods="2"), deployment(**options)).settle()
    world.apply(deployment(image="app:2", **options)).run(15)
    assert "updatedReplicas" not in world.status("web", "Deployment")
    assert world.events("FailedCreate")
    assert world.settle().status("web", "Deployment")["updatedReplicas"] == 2


def test_a_pod_that_one_quota_refuses_is_charged_to_no_other():
    world = World(quota(pods="5"), quota("tight", pods="0"))
    assert [result.code for result in world.attempt(apply=[pod("web")])] == [403]
    assert used(world) == {"pods": "0"}


def test_a_namespace_is_terminating_and_takes_nothing_new_until_its_last_pod_has_gone():
    team = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "team"}}
    world = World(node(), team, pod("slow", namespace="team", annotations=SLOW_TO_STOP)).settle()
    world.do(delete={"kind": "Namespace", "name": "team"}).run(10)
    [refusal] = world.attempt(apply=[pod("late", namespace="team")])
    assert world.status("team", "Namespace")["phase"] == "Terminating"
    assert refusal.message.endswith("in namespace team because it is being terminated")
    assert world.settle().get("Namespace", "team") is None
