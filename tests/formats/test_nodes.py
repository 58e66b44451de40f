import pytest

from sandbox.formats.errors import InputError
from sandbox.formats.nodes import PRESETS, read_nodes
from tests.engine.builders import World


@pytest.mark.parametrize(
    ("spec", "cpu", "mebibytes", "pods"),
    [
        ("4cpu,16Gi", "4", 16384 - 100, "110"),
        ("kind,8 CPUs,16GiB", "8", 16384, "110"),
        ("m5.large", "1930m", 8192 - 574 - 100, "29"),
        ("gke:e2-standard-4", "3920m", 16384 - 2662 - 100, "110"),
        ("Standard_D2s_v5,30pods", "1900m", 8192 - 650 - 100, "30"),
    ],
)
def test_allocatable_is_what_the_provider_leaves(spec, cpu, mebibytes, pods):
    allocatable = World(*read_nodes([spec])).status("node-1", "Node")["allocatable"]
    assert allocatable == {
        "cpu": cpu,
        "memory": str(mebibytes) + "Mi" if mebibytes % 1024 else "16Gi",
        "pods": pods,
    }


def test_every_preset_makes_a_node():
    assert len(World(*read_nodes(PRESETS)).sim.cluster.of_kind("Node")) == len(PRESETS)


def test_nodes_get_free_names_and_take_zones_in_turn():
    nodes = [each["metadata"] for each in read_nodes(["3x2cpu,4Gi,2zones"], taken=["node-2"])]
    assert [(each["name"], each["labels"]["topology.kubernetes.io/zone"]) for each in nodes] == [
        ("node-1", "zone-1"),
        ("node-3", "zone-2"),
        ("node-4", "zone-1"),
    ]


@pytest.mark.parametrize(("spec", "said"), [("3x4cpu", "both"), ("3xhuge", "m5.large"), ("0xkind", "from 1")])
def test_a_spec_that_is_no_size_is_refused(spec, said):
    with pytest.raises(InputError, match=said):
        read_nodes([spec])
