from itertools import pairwise

from tests.engine.builders import World, condition, node, notes, pod, quota, workload


def replica_set(replicas=1, **spec):
    return workload("ReplicaSet", "web", spec={"replicas": replicas, **spec})


def refusal_times(world):
    return [event.at for event in world.sim.take_events() if event.cause.reason == "FailedCreate"]


def test_retries_double_from_milliseconds_and_stop_growing_at_1000_seconds():
    world = World(node(), quota(pods="0"), replica_set()).run(4000)
    gaps = [(later - earlier) / 1000 for earlier, later in pairwise(refusal_times(world))]
    assert max(gaps[:3]) < 0.05
    assert gaps[-6:] == [81.92, 163.84, 327.68, 655.36, 1000, 1000]


def test_freed_quota_is_noticed_only_at_the_next_retry():
    world = World(node(), quota(pods="1"), pod("holder"), replica_set()).run(200)
    world.do(delete={"name": "holder"}).run(120)
    assert world.pods() == []
    assert world.run(10).phases() == ["Running"]
    assert condition(world.get("ReplicaSet", "web"), "ReplicaFailure") is None


def test_a_success_starts_the_back_off_afresh():
    world = World(node(), quota(pods="0"), replica_set()).run(3000)
    world.apply(quota(pods="1")).settle().sim.take_events()
    world.apply(replica_set(2)).run(1)
    assert len(refusal_times(world)) > 5


def test_a_pod_is_available_only_after_min_ready_seconds():
    world = World(node(), replica_set(minReadySeconds=30)).run(29)
    status = world.status("web", "ReplicaSet")
    assert (status["readyReplicas"], status.get("availableReplicas")) == (1, None)
    assert world.run(4).status("web", "ReplicaSet")["availableReplicas"] == 1


def test_a_terminating_pod_is_replaced_before_it_has_gone():
    slow = workload("ReplicaSet", "web", annotations=notes(shut_down="20s"))
    world = World(node(), slow).settle().do(delete={"selector": "app=web"}).run(5)
    assert world.phases() == ["Running", "Running"]
    assert world.status("web", "ReplicaSet")["replicas"] == 1
