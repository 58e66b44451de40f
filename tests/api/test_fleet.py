"""The picture and the stream beyond 200 nodes."""

import pytest

from tests.manifests import manifest, node, pod

ZONE = "topology.kubernetes.io/zone"


@pytest.fixture
def large(box):
    box.act(apply=[node(f"n{n}", 10, "10Gi", {ZONE: "ba"[n % 2]}) for n in range(300)])
    box.act(apply=[pod("half", memory="5Gi", cpu="1", nodeName="n7")])
    box.run()
    return box


def gauges(box, **query):
    picture = box.get("picture/", **query)
    names = [name for zone in picture["fleet"]["zones"] for name in zone["nodes"]]
    return dict(zip(names, picture["gauges"], strict=True))


def test_every_node_has_a_gauge_and_only_the_tightest_and_the_open_have_rows(large):
    picture = large.get("picture/", open="n299")
    zones = picture["fleet"]["zones"]
    assert [(zone["name"], zone["nodes"][:2]) for zone in zones] == [("a", ["n1", "n3"]), ("b", ["n0", "n2"])]
    assert (len(picture["gauges"]), len(picture["tightest"]), picture["tightest"][0]) == (300, 5, "n7")
    assert {row["name"] for row in picture["nodes"]} == {*picture["tightest"], "n299"}


@pytest.mark.parametrize("resource", ["memory", "cpu", "pods"])
def test_a_gauge_agrees_with_its_row(large, resource):
    large.act(use={"name": "half", "memory": "2Gi", "cpu": "3"})
    (row,) = [row for row in large.get("picture/", resource=resource)["nodes"] if row["name"] == "n7"]
    line = row["hardLine"]
    requested, used = line - row["allocatable"] + row["requested"], row["system"][0][1] + row["used"][0][1]
    assert gauges(large, resource=resource)["n7"] == [
        "",
        requested * 1000 // line,
        [[0, used * 1000 // line]],
    ]


def test_a_gauge_of_cpu_follows_usage_that_moves_while_nothing_else_does(large):
    large.act(use={"name": "half", "cpu": "5", "over": "100s"})
    before = gauges(large, resource="cpu")["n7"][2]
    large.run(seconds=50)
    assert (before, gauges(large, resource="cpu")["n7"][2]) == ([[0, 100]], [[0, 300]])


def test_a_long_curve_is_thinned_out_and_still_exact_at_present(large):
    zigzag = ",".join(f"{minute}m={1 + minute % 2}Gi" for minute in range(40))
    large.act(apply=[pod("wavy", annotations={"kubesandbox/memory": zigzag}, nodeName="n9")])
    for _ in range(5):
        large.run(seconds=300)
        picture, (_, _, used) = large.get("picture/", open="n9"), gauges(large)["n9"]
        (row,) = [row for row in picture["nodes"] if row["name"] == "n9"]
        at, amount = row["used"][1]
        assert len(used) <= 12 < len(row["used"])
        assert [at, amount * 1000 // row["hardLine"]] in used


def test_gauges_go_back_with_an_undo(large):
    before = gauges(large)
    large.act(use={"name": "half", "memory": "8Gi"})
    assert gauges(large) != before
    large.call("POST", "undo/")
    assert gauges(large) == before


def test_a_node_under_pressure_is_tighter_than_a_fuller_one(large):
    small = manifest("v1", "Node", "small", status={"capacity": {"cpu": "1", "memory": "1Gi"}})
    large.act(apply=[small, pod("greedy", nodeName="small")])
    large.run()
    large.act(use={"name": "greedy", "memory": "1000Mi"})
    large.run(seconds=60)
    assert large.get("picture/")["tightest"][:2] == ["small", "n7"]
    assert gauges(large)["small"][0] == "pressure"


def test_the_stream_sends_only_the_gauges_and_rows_that_changed(large):
    with large.stream() as stream:
        held = stream.until()["picture"]["gauges"]
        large.run(seconds=5)
        large.act(use={"name": "half", "memory": "7Gi"})
        stream.until(lambda message: "changedGauges" in message)
    later = stream.messages[1:]
    assert [row["name"] for message in later for row in message["changedNodes"]] == ["n7"]
    assert not any({"fleet", "gauges"} & message["picture"].keys() for message in later)
    ((position, gauge),) = later[-1]["changedGauges"]
    held[position] = gauge
    assert held == large.get("picture/")["gauges"]


def test_a_changed_list_of_nodes_comes_with_all_their_gauges(large):
    with large.stream() as stream:
        stream.until()
        large.act(delete={"kind": "Node", "name": "n1"})
        message = stream.until(lambda message: "fleet" in message["picture"])
    assert len(message["picture"]["gauges"]) == 299 and "changedGauges" not in message
