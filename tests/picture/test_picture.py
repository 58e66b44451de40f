from sandbox.advice.trouble import troubles
from sandbox.picture import draw, explain, feed
from tests.engine.builders import World, deployment, node, notes, pod, quota, thing

GIB, MIB = 2**30, 2**20


def test_a_row_keeps_requests_usage_and_limits_apart():
    idle = pod("idle", memory="2Gi", limit="3Gi", annotations=notes(memory="250Mi"))
    [row] = draw(World(node(), idle, pod("assumed", memory="1Gi")).settle().sim).nodes
    assert (row.requested, row.used[0][1], row.limits, row.unlimited) == (
        3 * GIB,
        GIB + 250 * MIB,
        3 * GIB,
        1,
    )
    assert row.hard_line == row.allocatable == 8 * GIB - 100 * MIB
    assert [mark.assumed for mark in row.pods] == [False, True]


def test_usage_under_way_is_sent_as_a_curve():
    world = World(node(), pod("p")).run(10).do(use={"name": "p", "memory": "1Gi", "over": "100s"}).run(50)
    assert draw(world.sim).nodes[0].pods[0].usage == ((60_000, GIB // 2), (110_000, GIB))


def test_a_meter_shows_who_holds_the_quota_and_a_workload_when_it_next_tries():
    world = World(
        node(), quota(requests_memory="3Gi"), pod("hog", memory="2560Mi"), deployment(memory="1Gi")
    ).run(100)
    picture = draw(world.sim)
    [item] = picture.quotas[0].items
    assert [(holder.name, holder.text) for holder in item.holders] == [("hog", "2560Mi")]
    blocked = picture.workloads[0].blocked
    assert round(blocked.retry_at / 1000) == 164
    assert blocked.sentence.endswith("requests.memory at 2560Mi of 3Gi, with no room for 1Gi more.")


def test_a_pending_pod_gets_a_verdict_with_the_arithmetic_and_each_nodes_reason():
    nodes = [node(name, "5220Mi") for name in "ab"]
    world = World(*nodes, pod("big", memory="6Gi")).settle()
    explanation = explain(world.sim, "default", "big")
    assert explanation.verdict.endswith("6 GiB of memory; 10 GiB is free, but at most 5 GiB on any one node.")
    assert [(each.name, each.reasons) for each in explanation.nodes] == [
        (name, ("Insufficient memory",)) for name in "ab"
    ]
    assert [trouble.name for trouble in troubles(world.sim)] == ["big"]


def test_an_evicted_pod_keeps_the_ranking_as_it_stood():
    world = World(node(), pod("owner", memory="7Gi", annotations=notes(memory="0s=1Gi,1h=7Gi")), pod("guest"))
    world.do(use={"name": "guest", "memory": "2Gi"}).settle()
    explanation = explain(world.sim, "default", "guest")
    assert [line.name for line in explanation.ranking] == ["guest", "owner"]
    assert "it used 2 GiB and requested nothing" in explanation.verdict
    assert [(item.name, item.node) for item in feed(world.sim.take_events()) if item.ending] == [
        ("guest", "node1")
    ]


def test_kinds_that_play_no_part_are_listed_as_such():
    world = World(thing("ConfigMap", "flags"), thing("Service", "web", spec={"ports": [{"port": 80}]}))
    assert [(each.kind, each.simulated) for each in draw(world.sim).others] == [
        ("ConfigMap", False),
        ("Service", True),
    ]


def test_a_large_cluster_sends_pods_only_for_open_rows():
    picture = draw(World(*[node(f"n{number}") for number in range(250)]).settle().sim, ["n249"])
    assert (len(picture.nodes), picture.totals.nodes) == (6, 250)
    assert [row.name for row in picture.nodes if row.pods is not None] == [*picture.tightest, "n249"]


def test_a_pending_pods_verdict_counts_no_room_on_a_node_that_is_closed_to_it():
    closed = {"kind": "Node", "name": "a", "patch": {"spec": {"unschedulable": True}}}
    world = World(*[node(name, "5220Mi") for name in "ab"]).do(patch=closed).apply(pod("big", memory="6Gi"))
    verdict = explain(world.settle().sim, "default", "big").verdict
    assert "a is cordoned" in verdict and "10 GiB" not in verdict


def test_a_pending_pods_verdict_says_when_its_figures_are_old():
    world = (
        World(node("a", "5220Mi"), pod("big", memory="6Gi")).run(10).apply(pod("small", memory="1Gi")).run(10)
    )
    assert "5 GiB is unrequested, on a (as of its last try" in explain(world.sim, "default", "big").verdict


def test_pods_that_a_dead_node_never_lets_go_are_counted_as_terminating():
    world = World(node("a"), deployment(replicas=2)).settle().apply(node("b"))
    world.do(fail={"name": "a"}).settle()
    totals = draw(world.sim).totals
    assert (totals.running, totals.terminating, totals.pending) == (4, 2, 0)
