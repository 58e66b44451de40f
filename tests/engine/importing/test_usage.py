from sandbox.engine.render.metrics import node_metrics, pod_metrics
from sandbox.picture import draw
from tests.engine.builders import World, container, deployment, node, pod
from tests.engine.importing.exports import export_of, imported


def used(world):
    cluster = world.sim.cluster
    return {
        (each["metadata"]["name"].partition("-")[0], of["name"]): of["usage"]["memory"]
        for each in pod_metrics(cluster, cluster.pods.values())
        for of in each["containers"]
    }


def measured(world, text):
    return world.do(**{"import": text}).run(0)


def test_a_pods_total_is_shared_by_its_containers_within_their_limits():
    two = pod("two")
    two["spec"]["containers"] = [
        container("a", memory="100Mi", limit="150Mi"),
        container("b", memory="100Mi"),
    ]
    world = measured(World(node(), two).settle(), "NAME CPU(cores) MEMORY(bytes)\ntwo 5m 500Mi").run(60)
    assert used(world) == {("two", "a"): "150Mi", ("two", "b"): "350Mi"}


def test_usage_may_come_before_its_pods_and_is_drawn_as_measured():
    export = export_of(World(node(), pod("known", memory="1Gi"), pod("unknown", memory="1Gi")).settle())
    world = imported("pod,memory\nknown,300Mi", export).run(0)
    assert {each.name: each.assumed for each in draw(world.sim).nodes[0].pods} == {
        "known": False,
        "unknown": True,
    }


def test_a_node_uses_what_its_pods_leave_unexplained():
    top = "NAME CPU(cores) CPU(%) MEMORY(bytes) MEMORY(%)\nnode1 1m 1% 3072Mi 37%\n"
    world = measured(World(node(), pod("app")).settle(), top + "NAME CPU(cores) MEMORY(bytes)\napp 1m 1024Mi")
    assert node_metrics(world.sim.cluster, ["node1"])[0]["usage"]["memory"] == "3Gi"


def test_a_replacement_uses_what_its_workload_was_measured_at():
    world = measured(World(node(), deployment("web", 2, memory="1Gi")).settle(), "workload,memory\nweb,300Mi")
    assert used(world.do(delete={"selector": "app=web"}).settle()) == {("web", "app"): "300Mi"}


def test_usage_over_time_plays_out_however_long_it_lasts():
    world = World(node(memory="4Gi"), pod("leak", memory="1Gi")).settle()
    measured(world, "time,pod,memory\n0s,leak,1Gi\n10h,leak,4Gi").settle()
    assert world.status("leak")["reason"] == "Evicted" and world.seconds > 9 * 3600
