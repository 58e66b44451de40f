import pytest

from sandbox.picture import draw
from tests.engine.builders import (
    World,
    condition,
    container,
    notes,
    pod,
)
from tests.engine.kubelet.looking import (
    MI,
    evicted,
    guaranteed,
    machine,
    messages,
    moments,
    restarts,
    running,
    sized,
    state,
    taints,
    told,
    user,
)

DISK = "ephemeral-storage"


def writer(name, writes=None, *, request=None, limit=None, **spec):
    app = sized(requests=request and {DISK: request}, limits=limit and {DISK: limit})
    return pod(name, annotations=writes and notes(ephemeral_storage=writes), **{"containers": [app], **spec})


def with_volume(holds, *, limit=None, annotations=None, **empty_dir):
    return pod(
        "cached",
        containers=[
            container(memory="100Mi", limit=limit, volumeMounts=[{"name": "cache", "mountPath": "/c"}])
        ],
        volumes=[{"name": "cache", "emptyDir": empty_dir}],
        annotations={"kubesandbox/volume.cache": holds, **(annotations or {})},
    )


def test_all_pods_over_their_storage_limit_are_evicted_in_one_pass_with_no_pressure():
    offenders = [writer(name, "0s=0,100s=2Gi", limit="1Gi") for name in ("a", "b")]
    critical = writer("critical", "2Gi", limit="1Gi", priorityClassName="system-node-critical")
    world = running(machine(disk="100Gi"), *offenders, critical, writer("exact", "1Gi", limit="1Gi")).settle()
    assert evicted(world) == ["a", "b"]
    assert moments(world, "Evicted", "a") == moments(world, "Evicted", "b") == [60]
    assert (
        world.status("a")["message"]
        == "Pod ephemeral local storage usage exceeds the total limit of containers 1Gi. "
    )
    assert not condition(world.get("Pod", "a"), "DisruptionTarget") and not taints(world)
    assert "its own limit" in told(world, "a")


def test_a_container_is_held_to_its_own_limit_within_the_total():
    two = writer("two", containers=[sized(limits={DISK: "1Gi"}), sized("b", limits={DISK: "5Gi"})])
    world = running(machine(disk="100Gi"), two).do(use={"name": "two", "ephemeralStorage": "2Gi"}).run(10)
    assert (
        world.status("two")["message"] == 'Container app exceeded its local ephemeral storage limit "1Gi". '
    )


def test_an_empty_dir_over_its_size_limit_gets_the_pod_evicted():
    world = running(machine(), with_volume("100Mi", sizeLimit="500Mi")).run(60)
    assert "holds 100 MiB" in told(world, "cached")
    world.do(use={"name": "cached", "volume": "cache", "ephemeralStorage": "600Mi", "over": "5m"}).settle()
    assert world.status("cached")["message"] == 'Usage of EmptyDir volume "cache" exceeds the limit "500Mi". '


def test_a_restart_frees_the_writable_layer_but_not_the_volume():
    world = running(machine(disk="100Gi"), with_volume("1Gi")).do(
        use={"name": "cached", "ephemeralStorage": "2Gi"}
    )
    assert "uses 3 GiB of disk" in told(world, "cached")
    assert "uses 1 GiB of disk" in told(world.do(finish={"name": "cached"}).run(2), "cached")


def test_a_filling_disk_brings_pressure_its_taint_and_the_same_ranking_as_memory():
    pods = (
        writer("booked", "50Gi", request="60Gi"),
        writer("over", "21Gi", request="1Gi"),
        writer("bit", "16Gi"),
    )
    world = running(machine(disk="100Gi"), *pods).run(10)
    assert evicted(world) == ["over"]
    assert world.status("over")["message"] == (
        "The node was low on resource: ephemeral-storage. Threshold quantity: 15Gi, available: 13Gi. "
        "Container app was using 21Gi, request is 1Gi, has larger consumption of ephemeral-storage. "
    )
    assert taints(world) == ["disk-pressure:NoSchedule"]
    assert messages(world, "EvictionThresholdMet") == ["Attempting to reclaim ephemeral-storage"]
    assert {mark.name: mark.eviction_rank for mark in draw(world.sim).nodes[0].pods} == {
        "bit": 1,
        "booked": 2,
    }
    world.apply(guaranteed("late", "1Mi", nodeName="node1")).run(2)
    assert world.status("late")["message"] == "Pod was rejected: The node had condition: [DiskPressure]. "
    assert not taints(world.run(300))
    assert world.events("NodeHasNoDiskPressure")


def test_memory_is_reclaimed_before_disk_and_each_has_its_own_condition():
    world = running(machine(disk="100Gi"), writer("logs", "95Gi"), user("heap", uses="3050Mi")).run(20)
    assert moments(world, "Evicted", "heap") < moments(world, "Evicted", "logs")
    assert taints(world) == ["disk-pressure:NoSchedule", "memory-pressure:NoSchedule"]


def test_what_the_system_writes_counts_too():
    world = running(machine(disk="100Gi"), pod("quiet"))
    assert evicted(world.do(use={"kind": "Node", "name": "node1", "ephemeralStorage": "90Gi"}).run(10)) == [
        "quiet"
    ]


def test_a_node_without_a_disk_size_says_that_it_never_fills():
    world = running(machine(), writer("logs", "900Gi")).run(60)
    assert "its disk never fills" in told(world, "logs")
    assert world.attempt(use={"kind": "Node", "name": "node1", "ephemeralStorage": "1Gi"})[0].code == 422


def test_a_tmpfs_counts_as_memory_and_stops_at_its_size():
    made = with_volume("0s=0,1m=2Gi", medium="Memory", sizeLimit="500Mi", annotations=notes(memory="100Mi"))
    world = running(machine(), made).run(120)
    assert draw(world.sim).nodes[0].used[-1][1] == 600 * MI
    assert world.phases() == ["Running"]
    assert "further writes fail" in told(world, "cached")


def test_files_in_a_tmpfs_outlive_the_container_and_keep_it_in_an_oom_loop():
    made = with_volume("0s=0,1m=450Mi", medium="Memory", limit="500Mi", annotations=notes(memory="100Mi"))
    world = running(machine(), made).settle()
    assert world.loops == ("cached is in a crash loop.",)
    world.do(use={"name": "cached", "volume": "cache", "memory": "0"}).run(600)
    assert state(world, "cached") == "running"


def test_a_request_that_is_assumed_to_be_used_covers_the_files_too():
    world = running(machine(), with_volume("60Mi", medium="Memory", limit="100Mi")).run(60)
    assert restarts(world, "cached") == 0


@pytest.mark.parametrize(
    ("use", "words"),
    [
        ({"volume": "cache", "memory": "1Mi"}, "give `ephemeralStorage`"),
        ({"volume": "x", "memory": "1Mi"}, "no emptyDir"),
    ],
)
def test_usage_that_fits_no_volume_is_refused(use, words):
    assert words in running(machine(), with_volume("0")).attempt(use={"name": "cached", **use})[0].message


def test_an_annotation_that_names_no_empty_dir_is_refused():
    (result,) = World().attempt(apply=[pod("p", annotations={"kubesandbox/volume.x": "1Gi"})])
    assert "no emptyDir volume named x" in result.message
