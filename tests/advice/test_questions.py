import random

import pytest

from sandbox.advice.compare import compare
from sandbox.advice.questions import Unanswerable, ask, types
from tests.advice.looking import forked, rows
from tests.engine.builders import World, budget, deployment, node, notes, pod, quota, workload
from tests.engine.controllers.workloads import autoscaler, change, set_image, stateful_set, utilization

HOST = "kubernetes.io/hostname"


def asked(question, *objects):
    world = World(*objects).settle()
    before = world.sim.snapshot()
    answer = ask(world.sim, question)
    assert world.sim.snapshot() == before
    return answer


def apart(app):
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": HOST}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


@pytest.mark.parametrize("seed", range(20))
def test_that_many_more_replicas_run_and_one_more_does_not(seed):
    rng = random.Random(seed)
    nodes = [node(f"n{n}", rng.choice(("4Gi", "8Gi")), rng.choice("24")) for n in range(rng.randint(1, 5))]
    rules = rng.choice(({}, {}, {"affinity": apart("web")}))
    web = deployment(memory=rng.choice(("300Mi", "1Gi")), cpu=rng.choice(("100m", "700m")), **rules)
    world = World(*nodes, web, *[quota(pods=str(rng.randint(2, 12)))] * rng.randint(0, 1)).settle()
    total = 1 + ask(world.sim, types.Replicas("web")).count
    change(world, "Deployment", "web", replicas=total + 1).settle()
    assert world.phases().count("Running") == total


def test_the_limit_on_replicas_is_named():
    assert "quota" in asked(types.Replicas("web"), node(), quota(pods="3"), deployment()).verdict


def test_a_question_about_nothing_is_refused():
    with pytest.raises(Unanswerable, match="nobody"):
        asked(types.Replicas("nobody"), node())


@pytest.mark.parametrize(
    ("app", "survives"),
    [
        (deployment(replicas=2, memory="3Gi"), True),
        (deployment(replicas=2, memory="5Gi"), False),
        (workload("DaemonSet", "agent"), True),
        (stateful_set(replicas=2), False),  # its pod stays Terminating
        (pod("bare"), False),
    ],
)
def test_losing_a_node_is_survived_if_its_pods_come_back(app, survives):
    assert asked(types.NodeLoss(), node("a"), node("b"), app).holds is survives


def test_a_cluster_without_zones_is_not_said_to_survive_losing_one():
    with pytest.raises(types.Unanswerable, match="no zone to lose"):
        asked(types.ZoneLoss(), node(), deployment())


def test_a_zone_can_be_too_much_to_lose_where_a_node_is_not():
    cluster = [
        *(node(name, zone=name[0]) for name in ("a1", "a2", "b1")),
        deployment(replicas=2, memory="5Gi"),
    ]
    assert asked(types.NodeLoss(), *cluster).holds
    assert "zone a" in asked(types.ZoneLoss(), *cluster).verdict


def test_a_budget_keeps_nodes_from_being_drained_in_turn():
    cluster = [node("a"), node("b"), deployment(replicas=2)]
    assert asked(types.DrainEach(), *cluster, budget("web", minAvailable=1)).holds
    answer = asked(types.DrainEach(), *cluster, budget("web", minAvailable=2))
    assert answer.holds is False and "budget" in answer.verdict


@pytest.mark.parametrize(
    ("apps", "fewest"),
    [
        ([deployment(replicas=4, memory="3Gi")], 2),
        ([deployment(replicas=4, memory="3Gi"), workload("DaemonSet", "agent", memory="2Gi")], 4),
        ([deployment(replicas=3, affinity=apart("web"))], 3),
    ],
)
def test_the_fewest_nodes_allow_for_daemon_sets_and_rules(apps, fewest):
    assert asked(types.FewestNodes(), *(node(f"n{n}") for n in range(6)), *apps).count == fewest


@pytest.mark.parametrize(("limit", "holds"), [("3Gi", True), ("5Gi", False)])
def test_growing_to_the_limits_kills_only_on_an_overcommitted_node(limit, holds):
    assert asked(types.AtLimits(), node(), deployment(replicas=2, memory="1Gi", limit=limit)).holds is holds


def test_a_planned_quota_lets_the_peak_run_and_roll_out():
    web = deployment(replicas=2, memory="1Gi", cpu="100m", annotations=notes(cpu="50m"))
    world = World(node(memory="64Gi"), web, autoscaler(utilization(80), most=8)).settle()
    world.do(apply=ask(world.sim, types.QuotaPlan()).yaml)
    world.do(delete={"kind": "HorizontalPodAutoscaler", "name": "web"})
    set_image(change(world, "Deployment", "web", replicas=8).settle(), "Deployment", "web", "app:2").settle()
    assert world.status("web", "Deployment")["updatedReplicas"] == 8
    assert 8 < len(change(world, "Deployment", "web", replicas=20).settle().pods()) < 20


def test_trouble_that_was_there_already_is_named_and_not_blamed():
    answer = asked(types.NodeLoss(), node("a"), node("b"), deployment(), deployment("huge", memory="99Gi"))
    assert answer.holds and "huge is already in trouble" in answer.verdict


def test_two_branches_are_compared_by_what_runs_and_what_is_stuck():
    world = World(node(), deployment(replicas=2, memory="3Gi")).settle()
    larger = change(forked(world), "Deployment", "web", replicas=3).settle()
    figures = {line[0]: line[1:] for line in rows(compare(world.sim, larger.sim, ("now", "larger")), "Side")}
    assert (figures["Pods running"], figures["Workloads stuck"]) == (("2", "2"), ("0", "1"))
