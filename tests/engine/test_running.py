"""Steps, time, and what counts as settled."""

from sandbox.engine.actions import Steps
from tests.engine.builders import World, deployment, node, notes, pod, quota

LEAKS = {"limit": "256Mi", "annotations": notes(memory="0s=100Mi,1m=400Mi")}


def test_an_action_does_only_what_the_api_server_would():
    world = World(node(), deployment())
    assert (world.pods(), world.seconds) == ([], 0)


def test_a_step_is_one_decision():
    world, reasons = World(node(), deployment()), []
    for _ in range(5):
        world.sim.run(Steps(1))
        reasons.append([event.cause.reason for event in world.sim.take_events()])
    assert reasons == [["ScalingReplicaSet"], ["SuccessfulCreate"], ["Scheduled"], ["Started"], []]


def test_an_idle_cluster_has_nothing_due():
    assert World(node(), deployment(replicas=3, memory="1Gi")).settle().sim.next_due() is None


def test_the_clock_stops_at_the_last_new_change():
    world = World(node(), pod("p", annotations=notes(run_for="30m"), restartPolicy="Never")).settle()
    assert (world.phases(), world.seconds) == (["Succeeded"], 1801)


def test_what_is_more_than_an_hour_away_stays_pending():
    world = World(node(), pod("p", annotations=notes(run_for="2h"), restartPolicy="Never")).settle()
    assert (world.phases(), world.seconds) == (["Running"], 1)
    assert world.run(7200).phases() == ["Succeeded"]


def test_a_retry_that_fails_again_is_not_new_but_one_that_succeeds_is():
    world = World(node(), quota(pods="1"), pod("first"), deployment()).settle()
    assert world.seconds == 601  # the progress deadline
    assert "keeps retrying a pod that is refused" in world.loops[0]
    world.do(delete={"name": "first"}).settle()
    assert (world.phases(), round(world.seconds), world.loops) == (["Running"], 656, ())


def test_a_crash_loop_is_reported_and_settling_again_changes_nothing():
    world = World(node(), pod("leak", **LEAKS)).settle()
    assert world.loops == ("leak is in a crash loop.",)
    before = world.get("Pod", "leak"), world.seconds
    assert before[0]["status"]["containerStatuses"][0]["state"]["waiting"]["reason"] == "CrashLoopBackOff"
    assert (world.settle().get("Pod", "leak"), world.seconds) == before


def test_a_crash_loop_elsewhere_does_not_draw_out_the_next_change():
    world = World(node(), pod("leak", **LEAKS)).settle()
    started = world.seconds
    assert world.apply(pod("calm")).settle().seconds == started + 1


def test_a_replica_set_that_breeds_failed_pods_is_reported():
    world = World(node(), deployment(memory="9Gi", nodeName="node1")).settle()
    assert "turned away by the kubelet" in world.loops[0]


def test_pods_that_are_evicted_in_turn_for_ever_are_reported():
    world = World(node(), deployment(annotations=notes(memory="0s=0,30m=9Gi"))).settle()
    assert "evicted in turn" in world.loops[0]


def test_a_long_rollout_is_not_mistaken_for_a_loop():
    slowly = {"minReadySeconds": 120, "strategy": {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}}
    world = World(node(), deployment(replicas=40, spec=slowly)).settle()
    world.apply(deployment(replicas=40, spec=slowly, image="app:2")).settle()
    assert [each["spec"]["containers"][0]["image"] for each in world.pods()] == ["app:2"] * 40
    assert world.status("web", "Deployment")["availableReplicas"] == 40


def test_a_container_that_users_keep_killing_is_not_mistaken_for_a_loop():
    world = World(node(), pod("p")).settle()
    for _ in range(5):
        world.do(finish={"name": "p", "exitCode": 1}).settle()
    [status] = world.status("p")["containerStatuses"]
    assert (status["restartCount"], status["ready"]) == (5, True)


def test_more_replicas_than_a_sandbox_holds_are_refused_at_once():
    [result] = World().attempt(apply=[deployment(replicas=2_000_000_000)])
    assert (result.code, "at most 300,000 pods" in result.message) == (403, True)
