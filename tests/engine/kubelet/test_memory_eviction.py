from sandbox.picture import draw, explain
from tests.engine.builders import World, budget, condition, notes, pod, priority_class
from tests.engine.kubelet.looking import (
    MI,
    evicted,
    guaranteed,
    holds,
    machine,
    messages,
    moments,
    running,
    taints,
    told,
    user,
)


def test_allocatable_is_capacity_less_what_is_reserved_and_the_hard_threshold():
    soft = {
        "evictionSoft": {"memory.available": "1Gi"},
        "evictionSoftGracePeriod": {"memory.available": "1m"},
    }
    world = World(machine(disk="100Gi", systemReserved={"cpu": "500m"}, **soft))
    assert world.status("node1", "Node")["allocatable"] == {
        "cpu": "3500m",
        "memory": "3000Mi",
        "ephemeral-storage": "90Gi",
        "pods": "110",
    }


def test_setting_one_hard_threshold_drops_the_other_defaults_unless_they_are_merged():
    hard = {"evictionHard": {"nodefs.available": "1Gi"}}
    world = World(machine("dropped", **hard), machine("merged", **hard, mergeDefaultEvictionSettings=True))
    assert world.status("dropped", "Node")["allocatable"]["memory"] == "3100Mi"
    assert world.status("merged", "Node")["allocatable"]["memory"] == "3000Mi"


def booked_but_idle():
    owners = [user(name, "1500Mi", "200Mi", labels={"role": "owner"}) for name in ("left", "right")]
    return running(machine(), *owners, user("guest", uses="1Gi"))


def test_a_pod_without_requests_may_use_what_others_booked_and_is_never_moved():
    world = booked_but_idle().apply(machine("empty")).run(7200)
    assert world.phases() == ["Running"] * 3
    assert world.placements() == ["node1"] * 3


def test_the_guest_is_evicted_when_the_owners_slowly_take_their_memory():
    world = booked_but_idle().do(use={"selector": "role=owner", "memory": "1000Mi", "over": "20m"}).settle()
    assert evicted(world) == ["guest"]
    world = booked_but_idle().do(use={"selector": "role=owner", "memory": "1000Mi"}).run(10)
    message = (
        "The node was low on resource: memory. Threshold quantity: 100Mi, available: 76Mi. "
        "Container app was using 1Gi, request is 0, has larger consumption of memory. "
    )
    assert world.status("guest")["message"] == message
    disruption = condition(world.get("Pod", "guest"), "DisruptionTarget")
    assert (disruption["reason"], disruption["message"]) == ("TerminationByKubelet", message)
    assert messages(world, "Evicted") == [message]
    assert messages(world, "EvictionThresholdMet") == ["Attempting to reclaim memory"]
    assert messages(world, "Killing") == ["Stopping container app"]
    assert "nothing replaces it" in told(world, "guest")


def test_using_exactly_the_allocatable_memory_meets_no_threshold():
    world = running(machine(), user("full", uses="3000Mi")).run(600)
    assert not evicted(world)
    assert evicted(world.do(use={"name": "full", "memory": 3000 * MI + 1}).run(11)) == ["full"]


def test_the_ranking_is_excess_then_priority_then_size_and_one_pod_goes_at_a_time():
    world = running(
        machine(),
        priority_class("high", 500),
        priority_class("low", -5),
        user("important", uses="1000Mi", priorityClassName="high"),
        user("slightly-over", "400Mi", "450Mi"),
        user("far-over", "800Mi", "1000Mi"),
        guaranteed("within", "700Mi", "600Mi", priorityClassName="low"),
    ).run(60)
    assert evicted(world) == ["far-over"]
    ranking = explain(world.sim, "default", "far-over").ranking
    assert [line.name for line in ranking] == ["far-over", "slightly-over", "important", "within"]


def test_when_the_system_takes_the_memory_the_pod_closest_to_its_request_goes_even_if_guaranteed():
    world = running(machine(), user("roomy", "1500Mi", "1000Mi"), guaranteed("snug", "900Mi", "880Mi"))
    world.do(use={"kind": "Node", "name": "node1", "memory": "1480Mi"}).run(20)
    assert evicted(world) == ["snug"]
    assert world.status("snug")["message"].endswith("Threshold quantity: 100Mi, available: 40Mi. ")


def test_a_pod_with_no_usage_figures_yet_goes_first():
    slow = pod("slow", memory="100Mi", annotations=notes(start_up="5m"))
    world = running(machine(), slow, user("hog", uses="3050Mi")).run(20)
    assert moments(world, "Evicted", "slow") < moments(world, "Evicted", "hog")
    assert "no usage figures" in told(world, "slow")


def test_critical_and_static_pods_are_skipped_while_budgets_protect_nobody():
    static = pod(
        "static", nodeName="node1", annotations={"kubernetes.io/config.mirror": "x"} | notes(memory="1Gi")
    )
    critical = user("critical", uses="2000Mi", priorityClassName="system-cluster-critical")
    modest = user("modest", "50Mi", labels={"app": "modest"})
    world = running(machine(), static, critical, modest, budget("modest", minAvailable=1)).run(600)
    assert evicted(world) == ["modest"]


def test_the_message_quotes_the_threshold_as_written_and_a_pod_level_request():
    world = running(
        machine(evictionHard={"memory.available": "500M"}),
        user("whole", uses="2900Mi", resources={"requests": {"memory": "1Gi"}}),
    ).run(10)
    assert world.status("whole")["message"].startswith(
        "The node was low on resource: memory. Threshold quantity: 500M, available: 200Mi. "
        "Pod whole was using 2900Mi, request is 1Gi, has larger consumption of memory. Container app"
    )


def test_a_hard_eviction_gives_two_seconds_whatever_the_grace_period():
    world = running(machine(), pod("slow", annotations=notes(memory="3050Mi", shut_down="1m")))
    assert world.run(8.9).phases() == ["Running"]
    assert world.run(0.1).phases() == ["Failed"]


def soft(**more):
    threshold = {"evictionSoft": {"memory.available": "600Mi"}}
    return machine(**threshold, evictionSoftGracePeriod={"memory.available": "1m"}, **more)


def test_a_soft_threshold_evicts_after_its_grace_period_and_allows_a_capped_shutdown():
    bigger = pod("bigger", memory="1000Mi", annotations=notes(memory="1500Mi", shut_down="5m"))
    world = running(soft(evictionMaxPodGracePeriod=15), bigger, user("smaller", "800Mi", "1200Mi")).run(8)
    assert holds(world, "node1", "MemoryPressure", "Node")
    assert draw(world.sim).nodes[0].soft_deadline == 70_000
    assert not evicted(world.run(73))
    assert evicted(world.run(1)) == ["bigger"]
    assert moments(world, "Evicted", "bigger") == [70]
    assert moments(world.settle(), "NodeHasSufficientMemory", "node1") == [375]


def test_one_clear_pass_restarts_the_soft_grace_period():
    world = running(soft(), user("wavy", uses="0s=2700Mi,40s=2700Mi,41s=1Gi,52s=1Gi,53s=2700Mi")).run(300)
    assert moments(world, "Evicted", "wavy") == [120]


def test_minimum_reclaim_goes_on_evicting_past_the_threshold():
    pods = [user(f"p{size}", uses=f"{size}Mi") for size in (590, 600, 610, 620, 630)]
    assert evicted(running(machine(), *pods).run(60)) == ["p630"]
    reclaiming = machine(evictionMinimumReclaim={"memory.available": "1000Mi"})
    assert evicted(running(reclaiming, *pods).run(60)) == ["p620", "p630"]


def test_minimum_reclaim_does_not_hold_a_soft_threshold_that_has_not_triggered():
    reclaiming = soft(evictionMinimumReclaim={"memory.available": "1000Mi"})
    assert not evicted(running(reclaiming, user("blip", uses="0s=2700Mi,20s=2700Mi,21s=2500Mi")).run(600))


def test_pressure_taints_the_node_for_five_minutes_and_keeps_even_guaranteed_pods_off():
    world = running(machine(), user("hog", uses="3050Mi")).run(10).apply(guaranteed("late", "100Mi")).run(290)
    assert taints(world) == ["memory-pressure:NoSchedule"]
    assert condition(world.get("Node", "node1"), "MemoryPressure")["reason"] == "KubeletHasInsufficientMemory"
    assert world.status("late")["phase"] == "Pending"
    assert world.run(20).status("late")["phase"] == "Running"
    assert messages(world, "NodeHasSufficientMemory") == ["Node node1 status is now: NodeHasSufficientMemory"]


def test_an_idle_week_wakes_no_kubelet():
    assert booked_but_idle().settle().sim.next_due() is None
