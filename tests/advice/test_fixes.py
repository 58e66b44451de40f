import shlex

import pytest

from sandbox.advice.commands import kubectl
from tests.advice.looking import after_fix, only_problem
from tests.engine.builders import World, deployment, node, notes, pod, priority_class, quota
from tests.engine.controllers.workloads import set_image

TAINT = {"key": "team", "value": "red", "effect": "NoSchedule"}


def types(problem):
    return [fix.type for fix in problem.fixes]


def test_a_quota_is_raised_by_no_more_than_is_needed():
    world = World(node(), quota(requests_memory="1Gi"), deployment(replicas=3, memory="1Gi"))
    fixed = after_fix(world, only_problem(world).fixes[0])
    assert fixed.get("ResourceQuota", "quota")["spec"]["hard"] == {"requests.memory": "3Gi"}
    assert fixed.phases() == ["Running"] * 3


def test_missing_fields_are_written_or_defaulted():
    problem = only_problem(World(node(), quota(limits_memory="4Gi"), deployment()))
    assert "limit-range" in types(problem)
    assert "+          limits:" in problem.fixes[0].diff


def test_a_rollout_with_no_room_to_surge_stops_surging():
    world = World(node(), quota(pods="2"), deployment(replicas=2)).settle()
    fix = only_problem(set_image(world, "Deployment", "web", "app:2")).fixes[0]
    assert (fix.title, fix.disrupted) == ("Set maxSurge to 0 and maxUnavailable to 1", 2)


def test_the_cause_comes_first_and_hardware_last():
    problem = only_problem(World(node(taints=[TAINT]), deployment()))
    assert problem.fixes[0].title == "Tolerate the taint team=red:NoSchedule"
    assert types(problem)[-1] == "add-node"


def test_a_fix_that_leaves_another_workload_stuck_is_not_offered():
    world = World(node(memory="4Gi"), priority_class("high", 9), deployment("db", memory="3Gi")).settle()
    assert types(only_problem(world.apply(pod("late", memory="3Gi")))) == ["add-node"]


def test_a_limit_is_raised_above_the_peak_and_not_only_the_present_usage():
    world = World(node(), deployment(limit="1Gi", annotations=notes(memory="0s=100Mi,30m=3Gi")))
    fixed = after_fix(world, only_problem(world).fixes[0]).run(7200)
    assert [each["status"]["containerStatuses"][0]["restartCount"] for each in fixed.pods()] == [0]


def test_a_refused_pod_gets_its_quota_and_is_applied_again():
    world = World(node(), quota(pods="1"), pod("first"))
    fix = only_problem(world, refused=[pod("second")]).fixes[0]
    assert after_fix(world, fix).phases() == ["Running"] * 2


def test_a_refused_pod_on_a_cluster_with_no_nodes_gets_a_quota_and_then_a_node():
    assert types(only_problem(World(quota(pods="0")), refused=[pod("web")])) == ["raise-quota+add-node"]


@pytest.mark.parametrize("text", ["it's", "$(date)", "a\nb"])
def test_users_text_stays_text_in_a_command(text):
    patch = {"metadata": {"annotations": {"note": text}}}
    [command] = kubectl(World(pod("web")).sim, {"patch": {"name": "web", "patch": patch}})
    assert shlex.split(command)[-1].encode().decode("unicode_escape").endswith(f'"{text}"}}}}}}')
