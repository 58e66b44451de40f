import pytest

from sandbox.engine.actions import Target
from tests.engine.builders import World, condition, deployment, node, notes, quota

REVISION = "deployment.kubernetes.io/revision"
NEVER_READY = notes(ready="false")


def progress(world):
    found = condition(world.get("Deployment", "web"), "Progressing")
    return found["status"], found["reason"]


def by_image(world):
    sets = world.sim.find(Target("ReplicaSet"))
    return {each["spec"]["template"]["spec"]["containers"][0]["image"]: each for each in sets}


def revisions(world):
    return {image: each["metadata"]["annotations"][REVISION] for image, each in by_image(world).items()}


def rolled_through(*images, **spec):
    world = World(node())
    for image in images:
        world.apply(deployment(image=image, spec=spec)).settle()
    return world


def test_a_stalled_rollout_times_out_at_its_deadline():
    world = World(node(), deployment(annotations=NEVER_READY, spec={"progressDeadlineSeconds": 60}))
    assert progress(world.run(59)) == ("True", "ReplicaSetUpdated")
    assert progress(world.run(3)) == ("False", "ProgressDeadlineExceeded")


def test_the_deadline_counts_from_the_latest_progress():
    slow = {"annotations": notes(start_up="50s"), "spec": {"progressDeadlineSeconds": 60}}
    world = World(node(), deployment(replicas=3, **slow)).settle()
    world.apply(deployment(replicas=3, image="app:2", **slow))
    assert progress(world.run(140)) == ("True", "ReplicaSetUpdated")
    assert progress(world.run(30)) == ("True", "NewReplicaSetAvailable")


def test_time_spent_paused_does_not_count_against_the_deadline():
    def pause(paused):
        return world.do(patch={"kind": "Deployment", "name": "web", "patch": {"spec": {"paused": paused}}})

    world = World(node(), deployment(annotations=NEVER_READY)).run(500)
    assert progress(pause(True).run(1000)) == ("Unknown", "DeploymentPaused")
    assert progress(pause(False).run(590)) == ("Unknown", "DeploymentResumed")
    assert progress(world.run(20)) == ("False", "ProgressDeadlineExceeded")


def test_a_rollout_that_timed_out_still_finishes_when_it_can():
    world = World(node(), quota(pods="0"), deployment()).run(700)
    assert progress(world) == ("False", "ProgressDeadlineExceeded")
    assert progress(world.apply(quota(pods="1")).settle()) == ("True", "NewReplicaSetAvailable")


def test_a_finished_rollout_does_not_time_out_when_it_loses_its_pods():
    world = World(node(), deployment()).settle()
    world.do(delete={"kind": "Node", "name": "node1"}).run(2000)
    assert world.phases() == ["Pending"]
    assert progress(world) == ("True", "NewReplicaSetAvailable")
    assert condition(world.get("Deployment", "web"), "Available")["status"] == "False"


@pytest.mark.parametrize(("limit", "kept"), [(0, "4"), (2, "234"), (10, "1234")])
def test_only_the_latest_old_replica_sets_are_kept(limit, kept):
    world = rolled_through("app:1", "app:2", "app:3", "app:4", revisionHistoryLimit=limit)
    assert revisions(world) == {f"app:{number}": number for number in kept}


def test_a_rollback_reuses_the_old_replica_set_under_a_new_revision():
    world = rolled_through("app:1", "app:2")
    first = by_image(world)["app:1"]["metadata"]["uid"]
    world.apply(deployment(image="app:1")).settle()
    reused = by_image(world)["app:1"]["metadata"]
    assert revisions(world) == {"app:1": "3", "app:2": "2"}
    assert (reused["uid"], reused["annotations"][f"{REVISION}-history"]) == (first, "1")
    assert world.get("Deployment", "web")["metadata"]["annotations"][REVISION] == "3"


def test_history_is_pruned_by_revision_and_not_by_age():
    world = rolled_through("app:1", "app:2", "app:1", "app:3", revisionHistoryLimit=1)
    assert revisions(world) == {"app:1": "3", "app:3": "4"}


def test_scaling_makes_no_revision():
    assert revisions(rolled_through("app:1").apply(deployment(replicas=3)).settle()) == {"app:1": "1"}


def test_min_ready_seconds_paces_a_rollout_one_pod_at_a_time():
    world = World(node(), deployment(replicas=3, spec={"minReadySeconds": 60})).settle()
    world.apply(deployment(replicas=3, image="app:2"))
    seen = []
    for seconds in (30, 60, 60, 60):
        status = world.run(seconds).status("web", "Deployment")
        seen.append((status["updatedReplicas"], status["replicas"], status["availableReplicas"]))
    assert seen == [(1, 4, 3), (2, 4, 3), (3, 4, 3), (3, 3, 3)]


def test_recreate_starts_nothing_until_the_old_pods_have_gone():
    options = {"annotations": notes(shut_down="20s"), "spec": {"strategy": {"type": "Recreate"}}}
    world = World(node(), deployment(**options)).settle().apply(deployment(image="app:2", **options))
    assert list(by_image(world.run(15))) == ["app:1"]
    assert [each["spec"]["containers"][0]["image"] for each in world.run(10).pods()] == ["app:2"]
