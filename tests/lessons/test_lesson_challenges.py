import pytest

from sandbox.advice.challenges import judge
from sandbox.engine.actions import Target
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import read_action
from sandbox.formats.player import play
from sandbox.formats.scenarios import Scenario
from sandbox.lessons import lessons
from tests.lessons.playing import each_lesson, scenario

SEEDS = range(4)


def do(sim, steps):
    """Nothing may be refused, so that a mistyped attempt cannot pass for a failed one."""
    results = [each for played in play(Scenario(tuple(steps)), sim) for each in played.results]
    assert [each.message for each in results if each.code >= 400] == []


def at_the_challenge(slug, seed=0):
    lesson, sim = scenario(slug), Simulation.new(seed)
    list(play(lesson, sim))
    do(sim, lesson.challenge.steps)
    return sim


def solves(slug, actions, seed=0):
    sim = at_the_challenge(slug, seed)
    do(sim, map(read_action, actions))
    return judge(sim, scenario(slug).challenge).solved


def spec(kind, name, **fields):
    return {"patch": {"kind": kind, "name": name, "patch": {"spec": fields}}}


def pod_spec(name, **fields):
    return spec("Deployment", name, template={"spec": fields})


def sized(name, container="app", **resources):
    return pod_spec(name, containers=[{"name": container, "resources": resources}])


def delete(kind, name, namespace="default"):
    return {"delete": {"kind": kind, "name": name, "namespace": namespace}}


def memory(amount):
    return {"memory": amount}


BIG_NODE = {
    "apply": [
        {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": "extra"},
            "status": {"capacity": {"cpu": 16, "memory": "64Gi"}},
        }
    ]
}


@each_lesson
def test_a_challenge_has_two_or_three_hints(slug):
    assert len(lessons()[slug].scenario["challenge"]["hints"]) in (2, 3)


@each_lesson
def test_a_challenge_is_unsolved_until_its_solution_is_played_whatever_the_seed(slug):
    challenge = scenario(slug).challenge
    for seed in SEEDS:
        sim = at_the_challenge(slug, seed)
        assert not judge(sim, challenge).solved
        do(sim, challenge.solution)
        assert [goal for goal in judge(sim, challenge).goals if not goal.holds] == []


@each_lesson
def test_deleting_the_workloads_solves_nothing(slug):
    sim = at_the_challenge(slug)
    for kind in ("Deployment", "StatefulSet", "Pod"):
        for namespace in ("default", "shop"):
            for item in sim.find(Target(kind, namespace)):
                do(sim, [read_action(delete(kind, item["metadata"]["name"], namespace))])
    assert not judge(sim, scenario(slug).challenge).solved


@each_lesson
def test_adding_a_node_solves_nothing(slug):
    assert not solves(slug, [BIG_NODE])


@pytest.mark.parametrize(
    ("slug", "actions"),
    [
        (
            "requests-and-limits",
            [sized("web", requests=memory("1Gi")), sized("worker", limits=memory("2Gi"))],
        ),
        ("qos-classes", [sized("db", requests=memory("2Gi"), limits=memory("2Gi"))]),
        ("my-numbers-fit", [spec("Deployment", "api", strategy={"type": "Recreate", "rollingUpdate": None})]),
        (
            "preemption",
            [pod_spec("batch", priorityClassName="low"), pod_spec("payments", priorityClassName="normal")],
        ),
        ("drains-and-budgets", [spec("PodDisruptionBudget", "web", minAvailable=1)]),
        ("autoscaling", [sized("api", requests={"cpu": "100m"}), sized("api", requests={"cpu": "1"})]),
    ],
)
def test_another_honest_answer_is_accepted(slug, actions):
    assert all(solves(slug, actions, seed) for seed in SEEDS)


@pytest.mark.parametrize(
    ("slug", "actions"),
    [
        ("requests-and-limits", [sized("web", requests=None), sized("worker", limits=memory("2Gi"))]),
        ("requests-and-limits", [sized("web", requests=memory("1Gi")), sized("worker", limits=None)]),
        ("qos-classes", [delete("Deployment", "cache")]),
        ("who-gets-evicted", [{"drain": {"name": "node-2"}}]),
        ("who-gets-evicted", [{"delete": {"selector": "app=freeloader"}}]),
        ("the-403", [delete("ResourceQuota", "two-pods", "shop")]),
        ("limit-ranges", [delete("LimitRange", "defaults")]),
        ("my-numbers-fit", [delete("ResourceQuota", "team-limits")]),
        ("my-numbers-fit", [delete("Pod", "reports")]),
        ("no-room-for-six", [pod_spec("model", priorityClassName="top")]),
        ("no-room-for-six", [sized("model", requests=memory("3Gi"))]),
        ("preemption", [pod_spec("payments", priorityClassName="high")]),
        ("preemption", [pod_spec("batch", priorityClassName=None)]),
        ("drains-and-budgets", [delete("PodDisruptionBudget", "web")]),
        ("drains-and-budgets", [{"delete": {"selector": "app=web"}}]),
        ("node-loss", [{"drain": {"name": "node-2"}}]),
        ("autoscaling", [spec("Deployment", "api", replicas=4)]),
        ("autoscaling", [sized("api", requests={"cpu": "400m"})]),
    ],
)
def test_a_cheap_or_half_answer_is_not(slug, actions):
    assert not solves(slug, actions)


def test_an_unsolved_challenge_tells_what_went_wrong_on_the_copy():
    judgement = judge(at_the_challenge("who-gets-evicted"), scenario("who-gets-evicted").challenge)
    assert "was evicted from node-1" in judgement.trouble[0]
