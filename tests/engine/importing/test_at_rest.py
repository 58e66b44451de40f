import json
from itertools import combinations
from random import Random

import pytest

from tests.engine.builders import World, deployment, node, quota, thing, workload
from tests.engine.importing.exports import (
    busy_cluster,
    export_of,
    imported,
    of_kind,
    standing,
    with_env,
    without,
)

EXPORT = export_of(busy_cluster())
PODS = standing(of_kind(EXPORT, "Pod"))
GROUPS = {
    "nodes": ("Node",),
    "workloads": ("Deployment", "StatefulSet", "DaemonSet", "Job"),
    "revisions": ("ReplicaSet", "ControllerRevision"),
    "surroundings": ("Namespace", "PriorityClass", "PersistentVolumeClaim"),
}
GAPS = [gaps for size in range(5) for gaps in combinations(GROUPS, size)]


def lacking(gaps):
    return without(EXPORT, *(kind for gap in gaps for kind in GROUPS[gap]))


@pytest.mark.parametrize("gaps", GAPS, ids=" ".join)
def test_no_pod_moves_doubles_or_vanishes_whatever_the_export_lacks(gaps):
    world = imported(lacking(gaps))
    assert standing(world.pods()) == PODS
    assert standing(world.run(3600).pods()) == PODS


@pytest.mark.parametrize("seed", range(5))
def test_an_export_may_come_in_any_order_and_in_several_parts(seed):
    objects = Random(seed).sample(EXPORT, len(EXPORT))
    assert standing(imported(*([each] for each in objects)).run(3600).pods()) == PODS


@pytest.mark.parametrize("gaps", GAPS, ids=" ".join)
@pytest.mark.parametrize("app", ["web", "db", "logs", "drivers"])
def test_a_deleted_pod_is_replaced_on_a_node(gaps, app):
    world = imported(lacking(gaps)).run(10)
    before = world.pods(f"app={app}")
    world.do(delete={"name": before[0]["metadata"]["name"]}).run(60)
    assert world.phases(f"app={app}") == ["Running"] * len(before)
    assert standing(world.pods(f"app={app}")) != standing(before)


def test_importing_the_same_export_again_changes_nothing():
    world = imported(EXPORT).run(60).do(**{"import": EXPORT}).run(3600)
    assert standing(world.pods()) == PODS


def test_objects_that_were_copied_and_renamed_in_an_export_are_told_apart():
    originals = [each for each in EXPORT if each["metadata"]["name"].startswith("web")]
    copies = json.loads(json.dumps(originals).replace("web", "twin"))
    assert imported(EXPORT + copies).run(3600).phases("app=twin") == ["Running"] * 3
    assert standing(imported(EXPORT + copies).run(3600).pods("app!=twin")) == PODS


def test_owners_that_come_after_a_run_take_the_place_of_those_inferred():
    world = imported(of_kind(EXPORT, "Node", "Pod")).run(60).do(**{"import": without(EXPORT, "Pod")})
    assert standing(world.run(3600).pods()) == PODS


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
@pytest.mark.parametrize(
    "gaps", [(), ("revisions",), ("workloads",), ("revisions", "workloads")], ids=" ".join
)
def test_a_stuck_rollout_stays_stuck(kind, gaps):
    size = {} if kind == "DaemonSet" else {"replicas": 3}
    real = World(node("a"), node("b"), node("c"), workload(kind, "app", spec=size, memory="1Gi")).settle()
    real.apply(workload(kind, "app", spec=size, memory="64Gi")).settle()
    export = without(export_of(real), *(each for gap in gaps for each in GROUPS[gap]))
    assert standing(imported(export).run(3600).pods()) == standing(of_kind(export, "Pod"))


def test_a_changed_template_rolls_out_even_before_the_first_run():
    world = imported(lacking(["revisions"]))
    for kind, name in ("Deployment", "web"), ("StatefulSet", "db"), ("DaemonSet", "logs"):
        patch = {"spec": {"template": {"metadata": {"annotations": {"again": "1"}}}}}
        world.do(patch={"kind": kind, "name": name, "patch": patch})
    kept = standing(world.settle().pods()).items() & PODS.items()
    assert {name.partition("-")[0] for name, _ in kept} == {"drivers", "done", "failed", "going", "giant"}


def test_the_manifest_that_a_masked_workload_came_from_changes_nothing():
    world = imported(EXPORT).apply(with_env(deployment("web", 3), MODE="new")).settle()
    assert standing(world.pods()) == PODS
    world.apply(with_env(deployment("web", 3), MODE="newer")).settle()
    assert not standing(world.pods("app=web")).keys() & PODS.keys()


def test_nothing_is_admitted_again():
    real = World(node(), deployment("web", 3, memory="1Gi")).settle().apply(quota(pods="1")).settle()
    world = imported(export_of(real)).run(3600)
    assert world.phases() == ["Running"] * 3
    assert world.status("quota", "ResourceQuota")["used"] == {"pods": "3"}


def test_a_quota_goes_on_counting_what_the_export_lacks():
    real = World(quota(secrets="2"), thing("Secret", "one"), thing("Secret", "two")).settle()
    world = imported(without(export_of(real), "Secret")).run(3600)
    assert [result.code for result in world.attempt(apply=[thing("Secret", "three")])] == [403]


def test_an_autoscaler_holds_until_usage_is_known():
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    autoscaler = thing("HorizontalPodAutoscaler", "web", spec={"scaleTargetRef": target, "maxReplicas": 9})
    real = World(node(), deployment("web", 2, cpu="100m")).settle().run(600).apply(autoscaler)
    world = imported(export_of(real)).run(3600)
    assert len(world.pods()) == 2
    assert len(world.do(use={"selector": "app=web", "cpu": "200m"}).run(60).pods()) > 2


def test_a_lost_node_stays_lost_and_can_recover():
    real = World(node("a"), node("b"), workload("DaemonSet", "logs")).settle().do(fail={"name": "a"}).run(400)
    world = imported(export_of(real)).run(3600)
    assert world.status("logs", "DaemonSet")["numberReady"] == 1
    assert world.do(recover={"name": "a"}).run(60).status("logs", "DaemonSet")["numberReady"] == 2


def test_a_cron_job_misses_no_start_and_its_jobs_end():
    template = workload("Job", "tick", restartPolicy="Never")["spec"]["template"]
    cron = thing(
        "CronJob", "tick", spec={"schedule": "0 * * * *", "jobTemplate": {"spec": {"template": template}}}
    )
    cron["metadata"] |= {"uid": "1", "creationTimestamp": "2020-01-01T00:00:00Z"}
    world = imported([cron, *of_kind(EXPORT, "Node")]).run(3500)
    assert world.phases() == []
    assert world.run(300).phases() == ["Succeeded"]
