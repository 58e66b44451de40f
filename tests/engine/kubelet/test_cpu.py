from sandbox.engine.kubelet.cpu import cpu_in_use
from tests.engine.builders import World, container, node, notes, pod
from tests.engine.kubelet.looking import running, sized, told


def busy(name, request=None, limit=None, wants="64", **spec):
    app = sized(requests=request and {"cpu": request}, limits=limit and {"cpu": limit})
    return pod(name, annotations=notes(cpu=wants), **{"containers": [app], **spec})


def gets(world, name):
    return cpu_in_use(world.sim.cluster, world.sim.pod(f"default/{name}"))


def test_a_busy_node_is_shared_by_requests_and_what_a_limit_leaves_goes_to_the_rest():
    world = running(node(cpu="8"), busy("one", "1"), busy("two", "2"), busy("capped", "2", "2"))
    assert [gets(world, name) for name in ("one", "two", "capped")] == [[2000], [4000], [2000]]
    assert "starved of CPU: it wants 64 CPUs and gets 2 CPUs" in told(world, "one")
    assert world.run(3600).phases() == ["Running"] * 3


def test_a_limit_throttles_on_an_idle_node_and_a_request_does_not():
    world = running(node(cpu="8"), busy("capped", "100m", "250m", wants="1"), busy("free", "100m", wants="3"))
    assert (gets(world, "capped"), gets(world, "free")) == ([250], [3000])
    assert "throttled by its own CPU limit: it wants 1 CPU and gets 250m CPU" in told(world, "capped")
    assert "CPU" not in told(world, "free")


def test_best_effort_pods_together_get_next_to_nothing_beside_a_busy_burstable_one():
    world = running(node(cpu="4"), busy("asks", "1"), *(busy(f"free{n}") for n in range(5)))
    assert gets(world, "asks")[0] > 3990


def test_an_idle_burstable_pod_lends_its_weight_to_the_other_burstable_ones():
    solid = pod(
        "solid", annotations=notes(cpu="64"), containers=[sized(limits={"cpu": "1", "memory": "1Gi"})]
    )
    world = running(
        node(cpu="4"), solid, busy("idle", "2900m", wants="0"), busy("small", "100m"), busy("free")
    )
    assert gets(world, "small")[0] > 2990


def test_a_pod_level_limit_is_shared_among_its_containers():
    both = pod(
        "both",
        containers=[container("app", cpu="250m"), container("b", cpu="750m")],
        resources={"limits": {"cpu": "2"}},
        annotations={"kubesandbox/cpu": "4", "kubesandbox/cpu.b": "4"},
    )
    world = running(node(), both)
    assert gets(world, "both") == [500, 1500]
    assert "throttled by the pod's CPU limit" in told(world, "both")


def test_cpu_follows_use_and_is_nothing_before_the_start():
    world = World(node(), pod("web", cpu="200m"))
    assert gets(world, "web") == [0]
    assert gets(world.run(2), "web") == [200]
    assert gets(world.do(use={"name": "web", "cpu": "1200m", "over": "10s"}).run(5), "web") == [700]
