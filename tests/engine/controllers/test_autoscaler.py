from random import Random

import pytest

from sandbox.engine.controllers.autoscaler import AUTOSCALER
from tests.engine.builders import World, condition, container, deployment, node, notes, pod, thing
from tests.engine.controllers.workloads import (
    autoscaler,
    change,
    messages,
    stateful_set,
    timeline,
    utilization,
)

KIND = "HorizontalPodAutoscaler"


def web(replicas, usage, **options):
    return deployment(replicas=replicas, cpu="100m", annotations=notes(cpu=usage, **options))


def steps(world):
    return [(at, each.after) for at, each in timeline(world, "Rescaled")]


def reasons(world):
    return [each["reason"] for each in world.status("web", KIND)["conditions"]]


def scaled_once_warm(*objects, **use):
    """The replicas after one look at pods that have been running for a while."""
    world = World(node(), *objects[:-1]).run(600)
    if use:
        world.do(use={"name": world.pods()[0]["metadata"]["name"], **use})
    return world.apply(objects[-1]).run(15).get("Deployment", "web")["spec"]["replicas"]


@pytest.mark.parametrize(("usage", "replicas"), [("55m", 4), ("56m", 5), ("100m", 8), ("900m", 8)])
def test_it_scales_by_the_ratio_beyond_the_tolerance_and_at_most_doubles(usage, replicas):
    assert scaled_once_warm(web(4, usage), autoscaler(utilization(50))) == replicas


def test_the_metric_that_asks_for_most_wins():
    each_uses = {"type": "AverageValue", "averageValue": "100Mi"}
    memory = {"type": "Resource", "resource": {"name": "memory", "target": each_uses}}
    assert scaled_once_warm(web(2, "50m", memory="140Mi"), autoscaler(utilization(50), memory)) == 3


def test_a_container_metric_ignores_the_other_containers():
    both = deployment(replicas=2, annotations={"kubesandbox/cpu": "100m", "kubesandbox/cpu.proxy": "0"})
    both["spec"]["template"]["spec"]["containers"] = [container(cpu="100m"), container("proxy", cpu="100m")]
    source = utilization(50)["resource"] | {"container": "app"}
    assert scaled_once_warm(both, autoscaler(utilization(50))) == 2
    assert scaled_once_warm(both, autoscaler({"type": "ContainerResource", "containerResource": source})) == 4


def test_pending_pods_count_as_idle_and_so_hold_back_scaling_up():
    world = World(node(cpu="200m"), web(2, "100m"), autoscaler(utilization(50))).settle()
    assert world.phases() == ["Pending"] * 2 + ["Running"] * 2


def test_busy_pods_take_it_to_its_maximum_and_then_it_sleeps():
    world = World(node(), web(1, "500m"), autoscaler(utilization(50))).settle()
    assert [after for _, after in steps(world)] == [4, 8, 10]
    assert (world.phases(), world.loops) == (["Running"] * 10, ())
    assert reasons(world) == ["ReadyForNewScale", "ValidMetricFound", "TooManyReplicas"]
    assert messages(world, "SuccessfulRescale")[0] == (
        "New size: 4; reason: cpu resource utilization (percentage of request) above target"
    )
    assert world.run(600).sim.next_due() is None


def test_scaling_down_waits_five_minutes_from_the_last_high_reading_however_long_it_slept():
    world = World(node(), web(4, "50m"), autoscaler(utilization(50))).run(86400)
    world.do(use={"selector": "app=web", "cpu": "10m"}).run(100)
    assert reasons(world)[0] == "ScaleDownStabilized"
    assert steps(world.settle()) == [(86700, 1)]
    assert world.status("web", KIND)["currentReplicas"] == 1


def test_it_wakes_for_a_rise_in_usage_that_lies_ahead():
    world = World(node(), web(2, "0s=50m,10h=50m,10h1s=75m"), autoscaler(utilization(50))).run(600)
    assert world.sim.next_due() == 36015_000
    assert steps(world.run(35415)) == [(36015, 3)]


def test_it_sees_a_neighbour_take_the_cpu_that_its_pods_were_borrowing():
    world = World(node(cpu="1"), web(1, "800m"), autoscaler(utilization(50), most=1)).settle()
    world.apply(pod("neighbour", cpu="900m")).settle()
    assert world.status("web", KIND)["currentMetrics"][0]["resource"]["current"]["averageValue"] == "100m"


def test_it_sees_a_node_fall_silent_and_come_back_before_that_node_is_marked():
    world = World(node(), web(2, "50m"), autoscaler(utilization(50))).run(600)
    for verb, reason in (("fail", "FailedGetResourceMetric"), ("recover", "ValidMetricFound")):
        world.do(**{verb: {"name": "node1"}})
        assert reason in reasons(world.run(15))


def moving_usage(seed):
    """Curves that rise and fall on nodes that may run short of CPU, under an autoscaler of some kind."""
    random = Random(seed)

    def curve(unit):
        minutes = sorted(random.sample(range(1, 50), 3))
        return ",".join(f"{at}m={random.randint(10, 130)}{unit}" for at in (0, *minutes))

    resource, average = random.choice([("cpu", "60m"), ("memory", "60Mi")])
    by_average = {"name": resource, "target": {"type": "AverageValue", "averageValue": average}}
    metric = random.choice([utilization(60, resource), {"type": "Resource", "resource": by_average}])
    slowly = {
        "stabilizationWindowSeconds": 90,
        "policies": [{"type": "Pods", "value": 1, "periodSeconds": 70}],
    }
    pace = random.choice([{}, {"behavior": {"scaleUp": slowly, "scaleDown": slowly}}])
    return World(
        node(cpu=random.choice(["700m", "8"])),
        node("node2", cpu="500m"),
        deployment(
            replicas=3, cpu="100m", memory="100Mi", annotations=notes(cpu=curve("m"), memory=curve("Mi"))
        ),
        pod(
            "neighbour",
            cpu="100m",
            annotations=notes(cpu=curve("0m"), **{"run-for": "30m"}),
            restartPolicy="Never",
        ),
        autoscaler(metric, most=14, **pace),
    )


@pytest.mark.parametrize("seed", range(12))
def test_sleeping_through_looks_changes_no_decision_and_no_percentage(seed):
    def seen(world):
        status = world.run(15).status("web", KIND)
        percents = [
            each["resource"]["current"].get("averageUtilization") for each in status.get("currentMetrics", ())
        ]
        return status["desiredReplicas"], percents, reasons(world)

    sleeper, watchful = moving_usage(seed), moving_usage(seed)
    for _ in range(240):
        watchful.sim.cluster.wake_at(AUTOSCALER.name, f"{KIND}/default/web", watchful.sim.now + 15_000)
        assert seen(sleeper) == seen(watchful)
    assert steps(sleeper) == steps(watchful) != []


def test_policies_limit_the_pace_in_each_direction():
    behavior = {
        "scaleUp": {"policies": [{"type": "Pods", "value": 2, "periodSeconds": 120}]},
        "scaleDown": {
            "stabilizationWindowSeconds": 0,
            "policies": [{"type": "Percent", "value": 50, "periodSeconds": 60}],
        },
    }
    world = World(node(), web(2, "500m"), autoscaler(utilization(50), most=8, behavior=behavior)).run(600)
    world.do(use={"selector": "app=web", "cpu": "1m"}).settle()
    assert steps(world) == [(30, 4), (150, 6), (270, 8), (615, 4), (675, 2), (735, 1)]


def test_a_direction_can_be_disabled():
    frozen = autoscaler(utilization(50), behavior={"scaleDown": {"selectPolicy": "Disabled"}})
    world = World(node(), web(4, "1m"), frozen).settle()
    assert (steps(world), reasons(world)[-1]) == ([], "ScaleDownLimit")


def test_it_keeps_replicas_within_its_bounds_but_leaves_zero_alone():
    world = World(node(), stateful_set("web", 1), autoscaler(kind="StatefulSet", minReplicas=3)).settle()
    assert messages(world, "SuccessfulRescale") == [
        "New size: 3; reason: Current number of replicas below Spec.MinReplicas"
    ]
    change(world, "StatefulSet", "web", replicas=0).settle()
    assert (world.pods(), reasons(world)[-1]) == ([], "ScalingDisabled")


def test_utilization_needs_a_request():
    world = World(node(), deployment(), autoscaler()).settle()
    assert (
        "missing request for cpu in container app of Pod web-"
        in messages(world, "FailedGetResourceMetric")[-1]
    )
    assert "missing request" in condition(world.get(KIND, "web"), "ScalingActive")["message"]


def test_other_metrics_say_that_they_are_not_modelled_and_block_scaling_down():
    queue = {
        "type": "External",
        "external": {"metric": {"name": "q"}, "target": {"type": "Value", "value": "5"}},
    }
    world = World(node(), web(4, "1m"))
    assert "not modelled" in world.attempt(apply=[autoscaler(utilization(50), queue)])[0].warnings[0]
    assert (steps(world.settle()), reasons(world)[-1]) == ([], "FailedGetExternalMetric")


def test_two_for_the_same_pods_both_stop_until_one_goes():
    world = World(node(), web(1, "500m"), autoscaler(), autoscaler(name="rival")).settle()
    assert (steps(world), reasons(world)[-1]) == ([], "AmbiguousSelector")
    assert len(world.do(delete={"kind": KIND, "name": "rival"}).settle().pods()) == 10


def test_it_waits_for_a_target_that_does_not_exist_yet():
    world = World(node(), autoscaler()).settle()
    assert messages(world, "FailedGetScale") == ['deployments/scale.apps "web" not found']
    assert len(world.apply(web(1, "500m")).settle().pods()) == 10


def test_version_1_is_stored_as_version_2_and_can_be_applied_again():
    def first_version(percent):
        spec = {"scaleTargetRef": autoscaler()["spec"]["scaleTargetRef"], "maxReplicas": 5}
        item = thing(KIND, "web", spec=spec | {"targetCPUUtilizationPercentage": percent})
        return item | {"apiVersion": "autoscaling/v1"}

    world = World(node(), web(1, "50m"), first_version(50)).settle()
    assert not world.attempt(apply=[first_version(60)])[0].warnings
    stored = world.get(KIND, "web")
    assert (stored["apiVersion"], stored["spec"]["metrics"]) == ("autoscaling/v2", [utilization(60)])


def test_one_that_swings_is_reported_as_a_loop():
    restless = web(2, "0s=200m,5m=200m,5m1s=1m", run_for="20m")
    world = World(node(), restless, autoscaler(utilization(50), most=4)).settle()
    assert "web keeps scaling up and down." in world.loops
