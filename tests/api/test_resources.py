import pytest

from tests.manifests import manifest, pod

GiB = 2**30
GPU = "nvidia.com/gpu"


@pytest.fixture
def trained(box):
    """One node, on which one pod asks for some of everything."""
    capacity = {"cpu": "4", "memory": "8Gi", "ephemeral-storage": "10Gi", "pods": "20", GPU: "4"}
    status = {"capacity": capacity, "allocatable": capacity | {"cpu": "3500m"}}
    trainer = pod("trainer", annotations={"kubesandbox/cpu": "1500m"})
    trainer["spec"]["containers"][0]["resources"] = {
        "requests": {"cpu": "500m", "memory": "1Gi", "ephemeral-storage": "2Gi"},
        "limits": {"cpu": "1", GPU: "3"},
    }
    box.act(apply=[manifest("v1", "Node", "node1", status=status), trainer])
    box.run()
    return box


@pytest.mark.parametrize(
    ("resource", "requested", "allocatable"),
    [("cpu", 500, 3500), ("pods", 1, 20), (GPU, 3, 4), ("ephemeral-storage", 2 * GiB, 10 * GiB)],
)
def test_a_picture_measures_the_resource_asked_for(trained, resource, requested, allocatable):
    picture = trained.get("picture/", resource=resource)
    [row] = picture["nodes"]
    assert picture["resource"] == resource
    for sums in (row, picture["totals"]):
        assert (sums["requested"], sums["allocatable"]) == (requested, allocatable)
    assert (row["pods"][0]["request"], row["free"][resource]) == (requested, allocatable - requested)
    assert (row["hardLine"], row["softLine"]) == (row["capacity"], None)


def test_cpu_usage_is_throttled_at_the_limit_and_the_system_uses_its_reserve(trained):
    [row] = trained.get("picture/", resource="cpu")["nodes"]
    [mark] = row["pods"]
    assert (mark["usage"][-1][1], mark["limit"], mark["assumed"]) == (1000, 1000, False)
    assert (row["used"][-1][1], row["system"][-1][1]) == (1000, 500)


def test_a_resource_that_no_node_has_falls_back_to_memory(trained):
    picture = trained.get("picture/", resource="example.com/dongle")
    assert picture == trained.get("picture/")
    assert picture["resources"] == ["memory", "cpu", "ephemeral-storage", GPU, "pods"]


def test_the_past_is_drawn_in_the_resource_asked_for(trained):
    revision = trained.get()["revision"]
    trained.act(apply=[pod("later", cpu="1")])
    trained.run()
    assert trained.get("picture/", resource="cpu")["totals"]["requested"] == 1500
    assert trained.get("picture/", resource="cpu", revision=revision)["totals"]["requested"] == 500


def test_a_stream_switches_resource_when_asked(trained):
    with trained.stream(resource="cpu") as stream:
        assert stream.until()["changedNodes"][0]["requested"] == 500
        stream.send(resource=GPU)
        message = stream.until(lambda message: message["picture"].get("resource") == GPU)
    assert message["changedNodes"][0]["requested"] == 3
