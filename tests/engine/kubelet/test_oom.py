import pytest

from sandbox.engine.kubelet.oom import score_adjustment
from tests.engine.builders import (
    World,
    condition,
    container,
    pod,
)
from tests.engine.kubelet.looking import (
    MI,
    container_status,
    evicted,
    guaranteed,
    machine,
    messages,
    moments,
    restarts,
    running,
    state,
    user,
)

LEAK = "0s=100Mi,40s=300Mi"  # past 200Mi after 20 s


def leaking(**options):
    return running(machine(), user("leak", "100Mi", LEAK, limit="200Mi", **options))


def test_a_container_over_its_limit_restarts_at_once_and_then_ever_later():
    world = leaking().run(1500)
    kills, starts = moments(world, "OOMKilled", "leak"), moments(world, "Started", "leak")
    assert [start - kill for kill, start in zip(kills, starts[1:], strict=False)][:8] == [
        1,
        10,
        20,
        40,
        80,
        160,
        300,
        300,
    ]
    assert world.phases() == ["Running"]
    assert not condition(world.get("Pod", "leak"), "DisruptionTarget")


def test_a_container_that_is_backing_off_says_so_in_kubernetes_words():
    world = leaking().run(45)
    status, uid = container_status(world, "leak"), world.get("Pod", "leak")["metadata"]["uid"]
    assert status["state"]["waiting"] == {
        "reason": "CrashLoopBackOff",
        "message": f"back-off 10s restarting failed container=app pod=leak_default({uid})",
    }
    last = status["lastState"]["terminated"]
    assert (last["reason"], last["exitCode"], status["restartCount"]) == ("OOMKilled", 137, 1)
    assert messages(world, "BackOff") == [
        f"Back-off restarting failed container app in pod leak_default({uid})"
    ]
    assert world.settle().loops == ("leak is in a crash loop.",)


def test_under_restart_policy_never_the_first_kill_fails_the_pod():
    world = leaking(restartPolicy="Never").run(20)
    assert (world.phases(), state(world, "leak")) == (["Failed"], "OOMKilled")


def test_ten_quiet_minutes_reset_the_back_off():
    world = running(machine(), pod("web"))
    for _ in range(3):
        world.do(finish={"name": "web", "exitCode": 1}).run(25)
    assert state(world.run(600).do(finish={"name": "web", "exitCode": 1}).run(1), "web") == "running"


@pytest.mark.parametrize(
    ("policy", "code", "phase"),
    [
        ("Always", 0, "Running"),
        ("OnFailure", 0, "Succeeded"),
        ("OnFailure", 2, "Running"),
        ("Never", 2, "Failed"),
    ],
)
def test_the_restart_policy_decides_what_an_exit_means(policy, code, phase):
    world = running(machine(), pod("task", restartPolicy=policy)).do(
        finish={"name": "task", "exitCode": code}
    )
    assert world.run(2).phases() == [phase]


def test_growth_between_two_passes_is_met_by_the_kernel_whose_victim_need_not_be_the_grower():
    world = running(machine(), user("owner", "2500Mi", "100Mi"), pod("guest"))
    world.do(use={"name": "guest", "memory": "1200Mi"}).do(
        use={"name": "owner", "memory": "2400Mi", "over": "4s"}
    )
    world.run(600)
    assert (restarts(world, "guest"), restarts(world, "owner")) == (1, 0)
    assert not evicted(world) and not world.events("NodeHasInsufficientMemory")
    assert not world.events("SystemOOM")


def test_only_a_machine_that_is_full_altogether_reports_a_system_oom():
    world = running(machine(system="1000Mi"), pod("hog")).do(use={"name": "hog", "memory": "2500Mi"}).run(1)
    assert messages(world, "SystemOOM")[0].startswith("System OOM encountered, victim process: app, pid: ")


def test_a_pod_level_limit_kills_the_container_with_the_highest_score():
    shared = pod(
        "shared",
        containers=[container("app"), container("cache")],
        resources={"limits": {"memory": "500Mi"}},
        annotations={"kubesandbox/memory": "200Mi", "kubesandbox/memory.cache": "0s=0,1m=400Mi"},
    )
    world = running(machine(), shared).run(50)
    assert (restarts(world, "shared"), restarts(world, "shared", "cache")) == (0, 1)


ADJUSTMENTS = {
    "Guaranteed": (guaranteed("p", "100Mi"), -997),
    "node-critical": (pod("p", priorityClassName="system-node-critical"), -997),
    "cluster-critical and BestEffort": (pod("p", priorityClassName="system-cluster-critical"), 1000),
    "Burstable with a quarter of the node": (pod("p", memory="250Mi"), 750),
    "Burstable with all of it": (pod("p", memory="1000Mi"), 3),
    "Burstable with none": (pod("p", cpu="1"), 999),
    "a sidecar, no worse off than the smallest app": (
        pod("p", memory="500Mi", initContainers=[container("side", memory="10Mi", restartPolicy="Always")]),
        500,
    ),
    "its share of a pod-level request": (
        pod("p", containers=[container(), container("b")], resources={"requests": {"memory": "400Mi"}}),
        800,
    ),
}


@pytest.mark.parametrize("case", ADJUSTMENTS)
def test_the_oom_score_adjustment(case):
    made, expected = ADJUSTMENTS[case]
    cluster = World(made).sim.cluster
    assert score_adjustment(cluster.shape(cluster.pods["default/p"]), 0, 1000 * MI) == expected
