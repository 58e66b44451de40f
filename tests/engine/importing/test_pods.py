import pytest

from sandbox.advice.advise import advise
from tests.engine.builders import World, condition, container, deployment, node, pod, quota
from tests.engine.importing.exports import export_of, imported, of_kind, standing

LONG_AGO, THEN = "2022-03-01T00:00:00Z", "2022-03-01T00:00:20Z"


def export_with(status, replicas=1, **options):
    """A Deployment whose pods report this."""
    export = export_of(World(node(), node("node2"), deployment("web", replicas, **options)).settle())
    for each in of_kind(export, "Pod"):
        each["status"] = {"startTime": LONG_AGO} | status
    return export


def ailing(state, phase="Running", **more):
    reported = {"name": "app", "ready": False, "state": state, **more}
    return {
        "phase": phase,
        "conditions": [{"type": "Ready", "status": "False"}],
        "containerStatuses": [reported],
    }


def died(reason, code):
    last = {"terminated": {"reason": reason, "exitCode": code, "startedAt": LONG_AGO, "finishedAt": THEN}}
    return ailing({"waiting": {"reason": "CrashLoopBackOff"}}, lastState=last, restartCount=9)


FAULTS = {
    "a crash loop": died("Error", 1),
    "an image that cannot be pulled": ailing({"waiting": {"reason": "ImagePullBackOff"}}, "Pending"),
    "a missing Secret": ailing({"waiting": {"reason": "CreateContainerConfigError"}}, "Pending"),
    "a volume that never mounts": ailing({"waiting": {"reason": "ContainerCreating"}}, "Pending"),
    "a failing probe": ailing({"running": {"startedAt": LONG_AGO}}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_pod_stays_as_unwell_as_it_was_and_so_is_its_replacement(fault):
    export = export_with(FAULTS[fault])
    world = imported(export).run(3600)
    assert standing(world.pods()) == standing(of_kind(export, "Pod"))
    assert condition(world.pods()[0], "Ready")["status"] == "False"
    world.do(delete={"selector": "app=web"}).run(600)
    assert not world.status("web", "Deployment").get("readyReplicas")


@pytest.mark.parametrize("fault", FAULTS)
def test_another_image_is_taken_to_work(fault):
    world = imported(export_with(FAULTS[fault])).apply(deployment("web", 1, image="app:2")).settle()
    assert [condition(each, "Ready")["status"] for each in world.pods()] == ["True"]


def test_a_pod_that_was_only_starting_goes_on_to_run():
    status = FAULTS["a volume that never mounts"] | {"startTime": "2022-04-01T00:00:01Z"}
    assert imported(export_with(status)).settle().phases() == ["Running"]


def test_a_loop_of_oom_kills_gets_a_higher_limit():
    world = imported(export_with(died("OOMKilled", 137), memory="128Mi", limit="256Mi")).run(1200)
    assert world.pods()[0]["status"]["containerStatuses"][0]["restartCount"] > 9
    (problem,) = advise(world.sim).problems
    assert "passed its limit of 256 MiB" in problem.summary and "limits.memory" in problem.fixes[0].title


@pytest.mark.parametrize(
    "message",
    [
        "The node was low on resource: memory. Threshold quantity: 100Mi, available: 51200Ki. "
        "Container app was using 2097152Ki, request is 256Mi, has larger consumption of memory. ",
        "The node was low on resource: memory. "
        "Container app was using 2Gi, which exceeds its request of 256Mi. ",
    ],
)
def test_a_past_eviction_is_explained_and_fixed_from_its_message(message):
    export = export_with({"phase": "Failed", "reason": "Evicted", "message": message}, memory="256Mi")
    (problem,) = advise(imported(export).settle().sim).problems
    assert "ran short of memory" in problem.summary
    assert "app used 2 GiB and requested 256 MiB" in problem.summary
    assert "requests.memory" in problem.fixes[0].title


def with_proxy(export):
    for each in of_kind(export, "Pod"):
        each["spec"]["containers"].append(
            container("proxy", memory="512Mi", volumeMounts=[{"name": "certs", "mountPath": "/c"}])
        )
        each["spec"]["volumes"] = [{"name": "certs", "emptyDir": {}}]
    return export


def test_injected_containers_carry_over_to_replacements_and_rollouts():
    world = imported(with_proxy(export_with({"phase": "Running"}, 2))).apply(
        deployment("web", 3, image="app:2")
    )
    specs = [each["spec"] for each in world.settle().pods()]
    assert [[(c["name"], c["image"]) for c in each["containers"]] for each in specs] == [
        [("app", "app:2"), ("proxy", "app:1")]
    ] * 3
    assert all(each["volumes"][0]["name"] == "certs" for each in specs)
    (result,) = world.attempt(apply=[deployment("new")])
    assert "a webhook adds proxy" in result.warnings[0]


def test_advice_counts_injected_containers_against_a_quota():
    world = imported(with_proxy(export_with({"phase": "Running"}, memory="512Mi")))
    world.apply(quota(requests_memory="1600Mi"), deployment("web", 2, memory="512Mi")).settle()
    (problem,) = advise(world.sim).problems
    assert "requested: requests.memory=1Gi" in problem.message and problem.fixes


def test_a_static_pod_survives_a_drain_and_a_delete():
    etcd = pod("etcd", annotations={"kubernetes.io/config.mirror": "1"}, nodeName="a") | {
        "status": {"phase": "Running"}
    }
    owner = {"apiVersion": "v1", "kind": "Node", "name": "a", "uid": "1", "controller": True}
    etcd["metadata"]["ownerReferences"] = [owner]
    world = imported([etcd, node("a")]).do(drain={"name": "a"}).run(60).do(delete={"name": "etcd"}).run(60)
    assert world.phases() == ["Running"] and "deletionTimestamp" not in world.pods()[0]["metadata"]


def test_a_fix_that_would_apply_masks_has_no_command_that_runs():
    bare = pod("big", nodeSelector={"disk": "ssd"}) | {"status": {"phase": "Pending"}}
    bare["spec"]["containers"][0]["env"] = [{"name": "PASSWORD", "value": "hunter2"}]
    (problem,) = advise(imported([bare, node()]).settle().sim).problems
    remaking = [fix for fix in problem.fixes if any("delete" in action for action in fix.actions)]
    assert remaking
    assert all(
        line.startswith("#") for fix in remaking for each in fix.commands for line in each.splitlines()
    )


@pytest.mark.parametrize(
    "odd",
    [
        {"metadata": 3},
        {"metadata": {"name": "x", "creationTimestamp": "yesterday"}},
        {"spec": {"containers": [{"name": "a", "image": "a", "env": {"A": "b"}}]}},
        {"spec": {"containers": [{}], "nodeName": "node1"}, "status": {"phase": "Running"}},
        {"spec": {"containers": []}},
        {"status": {"conditions": "none"}},
    ],
)
def test_a_malformed_object_is_left_out_and_the_rest_is_loaded(odd):
    results = World().attempt(**{"import": [pod("x") | odd, node()]})
    assert [result.code >= 400 for result in results] == [True, False]
