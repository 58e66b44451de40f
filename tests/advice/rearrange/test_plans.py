import pytest

from sandbox.advice.rearrange import emptiable, make_room
from tests.advice.looking import after_fix, running_pods
from tests.advice.rearrange.brute_force import fewest_evictions
from tests.advice.rearrange.layouts import fragmented, world_of
from tests.engine.builders import World, budget, deployment, node, pod, thing, workload

MOST_MOVES = 3  # that brute force looks for


def solvable(count):
    """Seeds are taken in order, up to the one that makes `count` layouts with a solution."""
    seed = 0
    while count:
        layout = fragmented(seed)
        fewest = fewest_evictions(layout, MOST_MOVES)
        yield seed, layout, fewest
        seed, count = seed + 1, count - (fewest is not None)


def test_a_plan_works_whichever_way_ties_fall_and_moves_as_few_pods_as_brute_force():
    for seed, layout, fewest in solvable(100):
        world = world_of(layout)
        plan = make_room(world.sim, [f"default/{layout.stuck.name}"])
        if fewest is None:
            assert isinstance(plan, str) or plan.disrupted > MOST_MOVES, seed
            continue
        assert plan.disrupted == fewest, seed
        assert all("evict" in action or action["patch"]["kind"] == "Node" for action in plan.actions)
        for luck in range(3):
            world.sim.cluster.counters.random += luck
            moved = after_fix(world, plan)
            assert set(moved.phases()) == {"Running"}, seed
            assert len(running_pods(world) - running_pods(moved)) == fewest, seed
            assert not any(each.cordoned for each in moved.sim.cluster.nodes.by_name.values()), seed


def crowded(*objects):
    """Two nodes with a 3 GiB pod on each, and a pod that needs one of them to itself."""
    return World(node("a"), node("b"), *objects).settle().apply(pod("big", memory="7Gi")).settle()


def pair(**options):
    return deployment(replicas=2, memory="3Gi", **options)


def test_one_move_is_proven_minimal():
    plan = make_room(crowded(pair()).sim, ["default/big"])
    assert plan.disrupted == 1 and plan.proof.startswith("Proven minimal")


@pytest.mark.parametrize(
    "objects",
    [
        [pod("one", memory="3Gi"), pod("two", memory="3Gi")],
        [workload("DaemonSet", "agent", memory="3Gi")],
        [pair(priorityClassName="system-cluster-critical")],
        [pair(annotations={"karpenter.sh/do-not-disrupt": "true"})],
        [pair(annotations={"cluster-autoscaler.kubernetes.io/safe-to-evict": "false"})],
        [pair(), budget("web", maxUnavailable=0)],
    ],
)
def test_pods_that_must_stay_make_it_provably_impossible(objects):
    assert make_room(crowded(*objects).sim, ["default/big"]).startswith("It is proven that")


def test_a_sandbox_that_opts_in_rearranges_by_itself_and_uncordons_after():
    world = crowded(pair())
    assert world.status("big")["phase"] == "Pending"
    world.apply(thing("Settings", "default", rearrange=True)).settle()
    assert world.phases() == ["Running"] * 3
    assert not any(each.cordoned for each in world.sim.cluster.nodes.by_name.values())


def test_rearranging_by_itself_gives_up_when_no_plan_exists():
    world = crowded(pair(), budget("web", maxUnavailable=0), thing("Settings", "default", rearrange=True))
    assert world.phases() == ["Pending", "Running", "Running"]


def test_the_most_nodes_that_can_be_emptied_come_with_a_plan():
    world = World(*(node(name) for name in "abcd"), deployment(replicas=4, memory="3Gi")).settle()
    answer = emptiable(world.sim)
    emptied = after_fix(world, answer.fix)
    assert answer.count == 2 and len(set(emptied.placements())) == 2
    assert emptied.phases() == ["Running"] * 4
