import pytest

from sandbox.engine.controllers.quota_queue import obstacle
from sandbox.picture import draw
from tests.engine.builders import World, condition, deployment, node, notes, pod, priority_class, quota, thing
from tests.engine.controllers.workloads import job, times


def queueing(**hard):
    home = thing("Namespace", "default", annotations=notes(over_quota="queue"))
    return World(node(), home, priority_class("high", 100), quota(**hard))


def waiting(world):
    return [each.name for each in draw(world.sim, set()).quotas[0].queued]


def running(world):
    return [each["metadata"]["name"] for each in world.pods() if each["status"]["phase"] == "Running"]


def test_a_pod_over_quota_waits_behind_a_gate_uncharged():
    world = queueing(pods="1", **{"count/pods": "1"}).apply(pod("a"), pod("b")).settle()
    assert world.get("Pod", "b")["spec"]["schedulingGates"] == [{"name": "kubesandbox/over-quota"}]
    assert condition(world.get("Pod", "b"), "PodScheduled")["reason"] == "SchedulingGated"
    assert world.status("quota", "ResourceQuota")["used"] == {"pods": "1", "count/pods": "1"}
    assert obstacle(world.sim.cluster, world.sim.pod("default/b")).quota == "quota"


def test_higher_priority_goes_first_and_then_the_oldest():
    world = queueing(pods="1").apply(
        pod("first"), pod("z"), pod("a"), pod("urgent", priorityClassName="high")
    )
    assert waiting(world.settle()) == ["urgent", "z", "a"]
    for name in ("first", "urgent", "z", "a"):
        assert running(world) == [name]
        world.do(delete={"name": name}).settle()


def test_a_newcomer_does_not_take_room_that_has_just_appeared():
    world = queueing(pods="1").apply(pod("a"), pod("b")).settle()
    world.apply(quota(pods="2"), pod("c")).settle()
    assert (running(world), waiting(world)) == (["a", "b"], ["c"])


def test_a_replacement_pod_joins_the_end_of_the_line():
    world = queueing(pods="1").apply(deployment()).settle().apply(pod("b")).settle()
    world.do(delete={"selector": "app=web"}).settle()
    assert running(world) == ["b"]


def test_one_that_does_not_fit_holds_nobody_up():
    world = queueing(requests_memory="3Gi").apply(pod("a", memory="2Gi"), pod("big", memory="3Gi"))
    assert waiting(world.apply(pod("b", memory="1Gi"), pod("c", memory="1Gi"))) == ["big", "c"]
    assert running(world.do(delete={"name": "b"}).settle()) == ["a", "c"]


@pytest.mark.parametrize(
    ("late", "words"),
    [
        (pod("late", memory="2Gi"), "exceeded quota"),
        (pod("late", memory="1Gi", nodeName="node1"), "exceeded quota"),
        (pod("late"), "must specify"),
    ],
)
def test_one_that_waiting_would_not_help_is_refused(late, words):
    [result] = queueing(requests_memory="1Gi").apply(pod("a", memory="1Gi")).attempt(apply=[late])
    assert result.code == 403 and words in result.message


def test_removing_the_gate_by_hand_is_charged():
    world = queueing(pods="1").apply(pod("a"), pod("b"))
    [result] = world.attempt(patch={"name": "b", "patch": {"spec": {"schedulingGates": None}}})
    assert result.code == 403 and "exceeded quota" in result.message


def test_deleting_the_quota_lets_everyone_in_and_leaves_other_gates():
    world = queueing(pods="1").apply(pod("a"), pod("b"), pod("c", schedulingGates=[{"name": "own"}]))
    world.do(delete={"kind": "ResourceQuota", "name": "quota"}).settle()
    assert running(world) == ["a", "b"]
    assert world.get("Pod", "c")["spec"]["schedulingGates"] == [{"name": "own"}]


def test_a_job_works_through_the_queue_without_retries_or_failures():
    work = job(spec={"completions": 9, "parallelism": 9}, annotations=notes(run_for="1m"))
    world = queueing(pods="2").apply(work).settle()
    assert world.status("work", "Job")["succeeded"] == 9
    assert "failed" not in world.status("work", "Job")
    assert len(times(world, "LeftQueue")) == 7
    assert not world.events("FailedCreate")
