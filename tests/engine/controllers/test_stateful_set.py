import pytest

from sandbox.advice.trouble import troubles
from tests.engine.builders import World, node, notes, pod, quota
from tests.engine.controllers.workloads import (
    change,
    images,
    messages,
    names,
    set_image,
    stateful_set,
    timeline,
)

CLAIM = {
    "metadata": {"name": "data"},
    "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
}


def with_claims(replicas=2, **policy):
    spec = {"volumeClaimTemplates": [CLAIM], "persistentVolumeClaimRetentionPolicy": policy}
    return stateful_set(replicas=replicas, spec=spec)


def moves(world, cause):
    return [(at, each.pod) for at, each in timeline(world, cause)]


def test_each_pod_waits_until_the_one_before_has_been_ready_for_min_ready_seconds():
    world = World(node(), stateful_set(spec={"minReadySeconds": 10})).settle()
    assert moves(world, "MemberCreated") == [(0, "db-0"), (11, "db-1"), (22, "db-2")]
    assert world.status("db", "StatefulSet")["availableReplicas"] == 3


def test_scaling_down_removes_the_highest_first_and_one_at_a_time():
    world = World(node(), stateful_set()).run(10)
    change(world, "StatefulSet", "db", replicas=0).settle()
    assert moves(world, "MemberDeleted") == [(10, "db-2"), (11, "db-1"), (12, "db-0")]


def test_a_pod_has_its_identity_and_its_own_claim():
    wanted = with_claims()
    wanted["spec"]["serviceName"] = "peers"
    world = World(node(), wanted).settle()
    second = world.get("Pod", "db-1")
    assert (second["spec"]["hostname"], second["spec"]["subdomain"]) == ("db-1", "peers")
    assert second["spec"]["volumes"] == [
        {"name": "data", "persistentVolumeClaim": {"claimName": "data-db-1"}}
    ]
    assert second["metadata"]["labels"] == {
        "app": "db",
        "statefulset.kubernetes.io/pod-name": "db-1",
        "apps.kubernetes.io/pod-index": "1",
        "controller-revision-hash": world.status("db", "StatefulSet")["updateRevision"],
    }
    assert "create Claim data-db-1 Pod db-1 in StatefulSet db success" in messages(world, "SuccessfulCreate")


@pytest.mark.parametrize(
    ("policy", "after_scaling", "after_deleting"),
    [({}, 2, 2), ({"whenScaled": "Delete"}, 1, 1), ({"whenDeleted": "Delete"}, 2, 0)],
)
def test_claims_outlive_their_pods_unless_the_retention_policy_says_otherwise(
    policy, after_scaling, after_deleting
):
    world = World(node(), with_claims(**policy)).settle()
    uid = world.get("PersistentVolumeClaim", "data-db-1")["metadata"]["uid"]
    world.do(delete={"name": "db-1"}).settle()
    assert world.get("PersistentVolumeClaim", "data-db-1")["metadata"]["uid"] == uid
    change(world, "StatefulSet", "db", replicas=1).settle()
    assert len(names(world, "PersistentVolumeClaim")) == after_scaling
    world.do(delete={"kind": "StatefulSet", "name": "db"}).settle()
    assert len(names(world, "PersistentVolumeClaim")) == after_deleting


def test_a_claim_that_a_quota_refuses_holds_up_its_pod():
    world = World(node(), quota(persistentvolumeclaims="1"), with_claims()).settle()
    assert names(world) == ["db-0"]
    assert "db keeps retrying a pod that is refused." in world.loops
    assert any("failed error: failed to create PVC data-db-1: " in m for m in messages(world, "FailedCreate"))


def test_going_back_to_a_template_renumbers_its_revision_and_old_ones_are_forgotten():
    world = World(node(), stateful_set(replicas=1, spec={"revisionHistoryLimit": 1})).settle()
    first = world.status("db", "StatefulSet")["updateRevision"]
    set_image(world, "StatefulSet", "db", "app:2").settle()
    set_image(world, "StatefulSet", "db", "app:1").settle()
    assert world.status("db", "StatefulSet")["currentRevision"] == first
    assert world.get("ControllerRevision", first)["revision"] == 3
    set_image(world, "StatefulSet", "db", "app:3").settle()
    assert len(names(world, "ControllerRevision")) == 2


def test_a_slow_rollout_runs_to_its_end():
    world = World(node(), stateful_set(replicas=12, annotations=notes(start_up="40m"))).settle()
    set_image(world, "StatefulSet", "db", "app:2").settle()
    assert images(world) == ["app:2"] * 12
    assert (world.status("db", "StatefulSet")["readyReplicas"], world.loops) == (12, ())


def test_a_partition_that_holds_pods_back_is_no_trouble():
    world = World(node(), stateful_set(spec={"updateStrategy": {"rollingUpdate": {"partition": 2}}})).settle()
    set_image(world, "StatefulSet", "db", "app:2").settle()
    assert (images(world), troubles(world.sim)) == (["app:1", "app:1", "app:2"], [])


def test_it_adopts_only_the_bare_pods_that_have_its_names():
    world = World(node(), pod("db-1", labels={"app": "db"}), pod("guest", labels={"app": "db"})).settle()
    world.apply(stateful_set(spec={"updateStrategy": {"type": "OnDelete"}})).settle()
    assert ["ownerReferences" in each["metadata"] for each in world.pods()] == [True, True, True, False]


def test_a_pod_on_a_lost_node_is_not_replaced_and_that_is_the_trouble():
    world = World(node("node1"), stateful_set(replicas=1)).settle()
    world.apply(node("node2")).do(fail={"name": "node1"}).settle()
    assert world.placements() == ["node1"]
    assert "node1 is down" in troubles(world.sim)[0].sentence


def test_a_name_too_long_for_the_revision_label_gets_no_pods():
    world = World(node(), stateful_set("d" * 60)).settle()
    assert not world.pods()
    assert "must be no more than 63 characters" in troubles(world.sim)[0].message


def test_one_whose_pods_keep_failing_is_reported_as_a_loop():
    world = World(node(), stateful_set(memory="64Gi", nodeName="node1")).settle()
    assert world.loops == ("db-0 and each of its replacements is turned away by the kubelet.",)
