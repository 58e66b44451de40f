from sandbox.advice.advise import advise
from sandbox.advice.types import Subject
from tests.advice.looking import only_problem, rows
from tests.engine.builders import World, budget, deployment, node, notes, pod, priority_class, quota, thing


def test_a_quota_is_explained_by_who_holds_it():
    world = World(node(), quota(requests_memory="4Gi"), deployment("db", 2, memory="1536Mi")).settle()
    problem = only_problem(world.apply(deployment("web", memory="2Gi")))
    assert "allows requests.memory=4Gi, and 3Gi held by db plus 2Gi more makes 5Gi" in problem.summary
    assert "exceeded quota" in problem.message


def test_each_value_is_traced_to_where_it_came_from():
    defaults = {"limits": [{"type": "Container", "default": {"cpu": "1"}}]}
    world = World(node(), thing("LimitRange", "modest", spec=defaults), quota(requests_memory="1Gi"))
    problem = only_problem(world, refused=[pod("web", limit="2Gi")])
    sources = {field: source for _, field, _, source in rows(problem, "What each container asks for")}
    assert sources["limits.memory"] == "written"
    assert "copied from the limit" in sources["requests.memory"]
    assert "LimitRange modest" in sources["limits.cpu"]


def test_fragmentation_is_told_by_the_sum_and_the_most_on_one_node():
    world = World(node("a", "4196Mi"), node("b", "4196Mi"), deployment("db", 2, memory="1Gi")).settle()
    summary = only_problem(world.apply(pod("big", memory="4Gi"))).summary
    assert "6 GiB is free, but at most 3 GiB on any one node" in summary


def test_an_eviction_shows_the_ranking_as_it_stood():
    growing = notes(memory="0s=1Gi,100m=2100Mi")
    world = World(node(memory="4Gi"), pod("owner", memory="3Gi", annotations=growing))
    problem = only_problem(world.apply(pod("guest", annotations=notes(memory="2Gi"))).run(7200))
    assert problem.summary.startswith("guest was evicted")
    assert [line[0] for line in problem.evidence[0].rows] == ["guest", "owner"]


def test_a_preemption_says_why_that_node():
    classes = [priority_class(name, value) for name, value in (("low", 1), ("mid", 5), ("high", 9))]
    holders = [pod(name, memory="3Gi", priorityClassName=name) for name in ("low", "mid")]
    world = World(node("a", "4Gi"), node("b", "4Gi"), *classes, *holders).settle()
    summary = only_problem(world.apply(pod("urgent", memory="3Gi", priorityClassName="high"))).summary
    assert summary.startswith("low (priority 1) was preempted for urgent")
    assert "would have lost a pod of priority 5" in summary


def test_a_rollout_that_will_deadlock_is_foreseen_with_its_fix():
    advice = advise(World(node(), quota(pods="2"), deployment(replicas=2)).settle().sim)
    [forecast] = advice.forecasts
    assert not advice.problems and "will deadlock" in forecast.summary
    assert forecast.fixes[0].title == "Set maxSurge to 0 and maxUnavailable to 1"


def test_a_budget_that_will_block_every_drain_is_foreseen():
    world = World(node("a"), node("b"), deployment(replicas=2), budget("web", minAvailable=2)).settle()
    [forecast] = advise(world.sim).forecasts
    assert forecast.object.kind == "PodDisruptionBudget" and "will block every drain" in forecast.summary


def test_a_healthy_cluster_has_no_problems():
    assert advise(World(node(), deployment(replicas=3, memory="1Gi")).settle().sim).problems == ()


def test_a_question_about_a_pod_is_one_about_its_workload():
    world = World(node(), deployment("a", memory="99Gi"), deployment("b", memory="99Gi")).settle()
    name = world.pods("app=b")[0]["metadata"]["name"]
    assert only_problem(world, about=Subject("Pod", "default", name)).object.name == "b"


def test_advice_leaves_the_cluster_as_it_was():
    world = (
        World(node("a"), node("b"), deployment("db", 2, memory="3Gi"))
        .settle()
        .apply(pod("big", memory="7Gi"))
    )
    before = world.sim.snapshot()
    assert advise(world.sim).problems[0].fixes
    assert world.sim.snapshot() == before
