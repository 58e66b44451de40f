"""What recordings cannot show: timing, nominations, and large clusters."""

from collections import Counter
from random import Random

import pytest

from sandbox.engine.actions import Steps
from sandbox.engine.scheduler.cycle import enough_nodes
from sandbox.picture import explain
from tests.engine.builders import (
    World,
    budget,
    condition,
    deployment,
    node,
    notes,
    pod,
    priority_class,
    thing,
)


def configuration(**fields):
    return {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", **fields}


def preempting():
    slow = pod("victim", memory="6Gi", annotations=notes(shut_down="20s"))
    world = World(node(), priority_class("high", 10), slow).run(5)
    return world.apply(pod("urgent", memory="7Gi", priorityClassName="high")).run(1)


def test_a_preemptor_is_nominated_until_its_victims_have_gone():
    world = preempting()
    assert world.status("urgent")["nominatedNodeName"] == "node1"
    assert condition(world.get("Pod", "victim"), "DisruptionTarget")["reason"] == "PreemptionByScheduler"
    [event] = world.events("Preempted")
    assert (
        event["message"] == f"Preempted by pod {world.get('Pod', 'urgent')['metadata']['uid']} on node node1"
    )
    assert world.run(21).phases() == ["Running"]
    assert "victim" in explain(world.sim, "default", "urgent").verdict


def test_room_kept_for_a_nominated_pod_is_not_given_to_a_lower_one():
    world = preempting().apply(pod("small", memory="1500Mi")).run(1)
    assert "nodeName" not in world.get("Pod", "small")["spec"]
    assert world.settle().status("urgent")["phase"] == "Running"


def test_a_preemptor_does_not_preempt_again_while_its_victims_stop():
    world = preempting().apply(node("tiny", "1Gi")).run(1)
    message = condition(world.get("Pod", "urgent"), "PodScheduled")["message"]
    assert message.endswith("preemption: not eligible due to a terminating pod on the nominated node.")
    assert len(world.events("Preempted")) == 1


def test_a_pod_still_backing_off_is_tried_after_those_that_are_not():
    never = priority_class("high", 10, preemptionPolicy="Never")
    world = World(node(memory="1Gi"), never, pod("patient", memory="4Gi")).run(30)
    world.apply(pod("hasty", memory="4Gi", priorityClassName="high")).run(0.5)
    world.apply(node("roomy", "5Gi")).settle()
    assert (world.status("patient")["phase"], world.status("hasty")["phase"]) == ("Running", "Pending")


def test_a_pod_that_cannot_fit_is_not_reported_again_while_nothing_changes():
    world = World(node(), pod("huge", memory="9Gi")).run(3600)
    [event] = world.events("FailedScheduling")
    assert event["message"] == (
        "0/1 nodes are available: 1 Insufficient memory. no new claims to deallocate, "
        "preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling."
    )


@pytest.mark.parametrize(("nodes", "wanted"), [(101, 100), (500, 230), (1000, 420), (5000, 500), (9000, 450)])
def test_the_share_of_nodes_scored_shrinks_as_the_cluster_grows(nodes, wanted):
    assert enough_nodes(nodes, 0) == wanted


def lopsided(*more):
    """The last of 300 nodes is by far the best for any pod."""
    nodes = [node(f"n{number}", "2Gi", "2") for number in range(299)]
    return World(*more, *nodes, node("best", "64Gi", "64"))


def test_in_a_large_cluster_each_search_resumes_where_the_last_stopped():
    world = lopsided().apply(*[pod(f"p{number}", memory="1Gi", cpu="1") for number in range(3)]).settle()
    assert [each["spec"]["nodeName"] == "best" for each in world.pods()] == [False, False, True]
    assert explain(world.sim, "default", "p2").nodes[0].name == "best"


def test_percentage_of_nodes_to_score_can_have_every_node_scored():
    world = (
        lopsided(configuration(percentageOfNodesToScore=100)).apply(pod("p", memory="1Gi", cpu="1")).settle()
    )
    assert world.placements() == ["best"]


def test_ties_fall_evenly():
    chosen = Counter(
        World(*map(node, "abc"), pod("p"), seed=seed).run(0).placements()[0] for seed in range(90)
    )
    assert min(chosen[name] for name in "abc") >= 18


def test_replicas_that_share_one_preparation_score_as_if_each_were_prepared_anew():
    def scores(interrupt):
        nodes = [node(f"n{size}", f"{size}Gi", str(size + 1), zone="ab"[size % 2]) for size in range(3, 8)]
        world = World(*nodes, deployment(replicas=14, memory="900Mi", cpu="300m"))
        for _ in range(40):
            world.sim.run(Steps(1))
            if interrupt:
                world.sim.catch_up(world.sim.take_changes())
        return [each.decision for each in world.sim.cluster.pods.values()]

    assert scores(interrupt=False) == scores(interrupt=True)


def test_a_profile_picks_up_the_pods_that_waited_for_it():
    world = World(node(), pod("p", schedulerName="packer")).settle()
    assert world.phases() == ["Pending"]
    [result] = world.attempt(apply=[configuration(profiles=[{"schedulerName": "packer"}])])
    assert "no profile named default-scheduler" in result.warnings[0]
    assert world.settle().phases() == ["Running"]


def test_deleting_the_configuration_brings_back_the_default_scheduler():
    world = World(configuration(profiles=[{"schedulerName": "packer"}]), node(), pod("p")).settle()
    assert world.phases() == ["Pending"]
    assert world.do(delete={"kind": "KubeSchedulerConfiguration", "name": "default"}).settle().phases() == [
        "Running"
    ]


def plugin_args(name, **args):
    return {"profiles": [{"pluginConfig": [{"name": name, "args": args}]}]}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"extenders": [{"urlPrefix": "x"}]}, "extenders cannot be simulated"),
        (
            {"profiles": [{"plugins": {"score": {"enabled": [{"name": "Trimaran"}]}}}]},
            '"Trimaran" does not exist',
        ),
        ({"profile": []}, "unknown field `profile`"),
        ({"profiles": [{}, {}]}, "two profiles"),
        (plugin_args("NodeResourcesFit", scoringStrategy={"type": "Packed"}), "scoringStrategy.type"),
        (plugin_args("PodTopologySpread", defaultingType="List", defaultConstraints=[{}]), "maxSkew"),
        (plugin_args("NodeAffinity", addedAffinity={"required": {}}), "unknown field"),
    ],
)
def test_a_configuration_that_cannot_be_followed_is_refused(fields, words):
    [result] = World().attempt(apply=[configuration(**fields)])
    assert result.code == 422
    assert words in result.message


def test_a_claim_that_no_volume_suits_binds_at_once_and_its_pod_says_what_is_not_modelled():
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    user = pod("db", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
    world = World(node(), user, thing("PersistentVolumeClaim", "data", spec=spec)).settle()
    assert (world.phases(), world.status("data", "PersistentVolumeClaim")["phase"]) == (["Running"], "Bound")
    assert not world.events("FailedScheduling")
    assert "attach limits" in explain(world.sim, "default", "db").caveats[0]


@pytest.mark.parametrize("seed", range(6))
def test_a_burst_of_preemptions_decides_as_a_fresh_engine_would_at_each_step(seed):
    random = Random(seed)
    evenly = {
        "topologyKey": "topology.kubernetes.io/zone",
        "maxSkew": 1,
        "whenUnsatisfiable": "DoNotSchedule",
    }

    def app(name, replicas, priority):
        spread = [evenly | {"labelSelector": {"matchLabels": {"app": name}}}] * (random.random() < 0.3)
        options = {"priorityClassName": priority, "topologySpreadConstraints": spread}
        return deployment(name, replicas, memory=f"{random.randint(1, 3)}Gi", **options)

    classes = [priority_class(name, value) for value, name in enumerate(("low", "mid", "high", "top"))]
    nodes = [node(f"n{n}", zone="ab"[n % 2]) for n in range(6)]
    world = World(
        *classes, *nodes, app("a", 14, "low"), app("b", 12, "mid"), budget("a", maxUnavailable=2), seed=seed
    )
    world.settle().apply(app("c", 7, "high"), app("d", 6, "top"), app("e", 3, "high"))
    forgetful, preempted = world.sim.fork(), 0
    for _ in range(120):
        forgetful = forgetful.fork()
        for sim in (world.sim, forgetful):
            sim.run(Steps(1))
        assert world.sim.snapshot() == forgetful.snapshot()
        preempted += sum(event.cause.fate == "preempted" for event in forgetful.take_events())
    assert preempted >= 3
