from sandbox.picture import draw
from tests.engine.builders import condition, container, node, notes, pod
from tests.engine.kubelet.looking import MI, container_status, holds, restarts, running, settings, state, told


def prepared(stated, *inits, **options):
    annotations = {f"kubesandbox/{name}": text for name, text in stated.items()}
    return pod("web", initContainers=list(inits or [container("init")]), annotations=annotations, **options)


def test_init_containers_of_which_nothing_is_said_take_no_time():
    world = running(node(), prepared({}))
    assert (state(world, "web", "init"), state(world, "web")) == ("Completed", "running")


def test_init_containers_and_sidecars_start_in_order_and_the_app_after_them():
    names = ("first", "side", "second", "app")
    inits = container("first"), container("side", restartPolicy="Always"), container("second")
    world = running(node(), prepared({"run-for.first": "10s", "run-for.second": "20s"}, *inits))
    assert [state(world, "web", name) for name in names] == ["running", *["PodInitializing"] * 3]
    world.run(10)
    assert [state(world, "web", name) for name in names] == [
        "Completed",
        "running",
        "running",
        "PodInitializing",
    ]
    assert (
        condition(world.get("Pod", "web"), "Initialized")["message"]
        == "containers with incomplete status: [second]"
    )
    assert world.phases() == ["Pending"] and "init container second is still running" in told(world, "web")
    assert holds(world.settle(), "web", "Ready") and world.seconds == 31


def test_a_failing_init_container_is_retried_with_the_pod_pending():
    world = running(node(), prepared({"exit-code.init": "3"})).run(100)
    assert (world.phases(), state(world, "web", "init")) == (["Pending"], "CrashLoopBackOff")
    assert "its init container init exited with code 3" in told(world, "web")


def test_under_never_a_failing_init_container_fails_the_pod():
    world = running(
        node(),
        settings(crashingImages=["bad"]),
        prepared({}, container("init", image="bad"), restartPolicy="Never"),
    )
    assert (world.phases(), state(world, "web", "init")) == (["Failed"], "Error")


def test_an_init_container_runs_through_its_stated_usage_and_can_be_oom_killed():
    limited = container("init", limit="200Mi")
    world = running(node(), prepared({"memory.init": "0s=0,1m=150Mi"}, limited)).settle()
    assert (world.phases(), world.seconds) == (["Running"], 61)
    world = running(node(), prepared({"memory.init": "300Mi"}, limited))
    assert container_status(world, "web", "init")["lastState"]["terminated"]["reason"] == "OOMKilled"


def test_a_running_init_container_can_be_told_to_use_memory_and_to_finish():
    world = running(node(), prepared({"run-for.init": "1h"}))
    world.do(use={"name": "web", "container": "init", "memory": "1Gi"})
    assert draw(world.sim).nodes[0].used[-1][1] == 1024 * MI
    assert world.do(finish={"name": "web"}).run(1).phases() == ["Running"]
    assert world.attempt(use={"name": "web", "container": "init", "memory": "1Gi"})[0].code == 409


def test_a_sidecar_always_restarts_and_does_not_keep_a_finished_pod_alive():
    stated = {"run-for": "30s", "run-for.side": "20s", "exit-code.side": "1"}
    world = running(
        node(), prepared(stated, container("side", restartPolicy="Always"), restartPolicy="Never")
    ).run(30)
    assert (world.phases(), restarts(world, "web", "side")) == (["Succeeded"], 1)


def test_a_readiness_gate_holds_the_pod_unready_until_its_condition_is_true():
    def ready(world):
        found = condition(world.get("Pod", "web"), "Ready")
        return found["status"], found.get("reason"), found.get("message")

    def declare(text):
        return world.do(
            patch={"name": "web", "patch": {"metadata": {"annotations": notes(conditions=text)}}}
        ).run(1)

    world = running(node(), pod("web", readinessGates=[{"conditionType": "example.com/lb"}]))
    missing = 'corresponding condition of pod readiness gate "example.com/lb" does not exist.'
    assert ready(world) == ("False", "ReadinessGatesNotReady", missing)
    assert holds(world, "web", "ContainersReady") and "readiness gate example.com/lb" in told(world, "web")
    assert ready(declare("example.com/lb=False"))[2].endswith('is not "True", but False')
    assert ready(declare("example.com/lb=True")) == ("True", None, None)


def test_a_pod_is_failed_at_its_active_deadline():
    world = running(node(), pod("web", activeDeadlineSeconds=30)).settle()
    assert (world.status("web")["reason"], world.seconds) == ("DeadlineExceeded", 31)


def test_the_explanation_says_that_probes_are_not_run():
    probed = pod("web", containers=[container(livenessProbe={"tcpSocket": {"port": 80}})])
    assert "Probes are not run" in told(running(node(), probed), "web")
