import pytest

from tests.engine.builders import (
    World,
    container,
    deployment,
    node,
    notes,
    pod,
    template,
    thing,
)
from tests.engine.kubelet.looking import (
    container_status,
    holds,
    messages,
    moments,
    restarts,
    running,
    settings,
    state,
    told,
)


def set_image(world, image, name="web"):
    return world.do(
        patch={"name": name, "patch": {"spec": {"containers": [{"name": "app", "image": image}]}}}
    )


def unpullable(**options):
    return running(node(), settings(unpullableImages=["*:typo"]), pod("web", image="app:typo", **options))


def test_an_unpullable_image_is_retried_ever_later_while_the_pod_stays_pending():
    world = unpullable()
    assert state(world, "web") == "ErrImagePull"
    assert state(world.settle(), "web") == "ImagePullBackOff"
    assert world.loops == ("web keeps failing to pull its image.",)
    assert "app:typo could not be pulled" in told(world, "web")
    assert moments(world.run(1000), "Failed", "web") == [1, 11, 31, 71, 151, 311, 611, 911]
    assert (world.phases(), restarts(world, "web")) == (["Pending"], 0)
    events = [event for reason in ("Pulling", "BackOff", "Failed") for event in world.events(reason)]
    assert [(event["type"], event["message"].partition(": failed")[0]) for event in events] == [
        ("Normal", 'Pulling image "app:typo"'),
        ("Normal", 'Back-off pulling image "app:typo"'),
        ("Warning", 'Failed to pull image "app:typo"'),
        ("Warning", "Error: ErrImagePull"),
        ("Warning", "Error: ImagePullBackOff"),
    ]


def test_fixing_the_image_starts_the_pod_at_once():
    world = set_image(unpullable().run(400), "app:2").run(1)
    assert (world.phases(), restarts(world, "web")) == (["Running"], 0)


def test_fixing_the_setting_starts_the_pod_at_its_next_attempt():
    world = unpullable().run(400).apply(settings()).settle()
    assert moments(world, "Started", "web") == [611]


def test_with_pull_policy_never_a_missing_image_is_not_even_tried():
    world = unpullable(containers=[container(image="app:typo", imagePullPolicy="Never")])
    assert state(world, "web") == "ErrImageNeverPull"
    assert not world.events("Pulling")


@pytest.mark.parametrize(("policy", "after"), [("IfNotPresent", "running"), ("Always", "ErrImagePull")])
def test_a_restart_pulls_again_only_if_the_policy_is_always(policy, after):
    world = running(node(), pod("web", containers=[container(imagePullPolicy=policy)]))
    world.apply(settings(unpullableImages=["app:1"])).do(finish={"name": "web"})
    assert state(world.run(2), "web") == after


@pytest.mark.parametrize("setting", ["unpullableImages", "crashingImages"])
def test_a_rollout_to_a_bad_image_stalls_and_keeps_the_old_pods(setting):
    world = running(node(), settings(**{setting: ["app:2"]}), deployment(replicas=3))
    world.apply(deployment(replicas=3, image="app:2")).run(900)
    status = world.status("web", "Deployment")
    assert (status["readyReplicas"], status["updatedReplicas"]) == (3, 1)


def test_a_crashing_image_exits_with_code_one_until_it_is_replaced():
    world = running(node(), settings(crashingImages=["app:1"]), pod("web")).settle()
    assert state(world, "web") == "CrashLoopBackOff"
    assert container_status(world, "web")["lastState"]["terminated"]["exitCode"] == 1
    assert "crashingImages" in told(world, "web")
    assert holds(set_image(world.run(400), "app:2").run(1), "web", "Ready")


def test_patching_an_image_restarts_that_container_alone_whatever_the_restart_policy():
    world = running(node(), pod("web", restartPolicy="Never", containers=[container(), container("other")]))
    assert container_status(set_image(world, "app:2"), "web")["image"] == "app:1"
    world.settle()
    assert (restarts(world, "web"), restarts(world, "web", "other")) == (1, 0)
    assert (container_status(world, "web")["image"], world.phases()) == ("app:2", ["Running"])
    assert messages(world, "Killing") == ["Container app definition changed, will be restarted"]


def test_patching_in_an_unpullable_image_takes_a_running_pod_down():
    world = set_image(running(node(), settings(unpullableImages=["*:typo"]), pod("web")), "app:typo").run(8)
    assert (state(world, "web"), holds(world, "web", "Ready")) == ("ImagePullBackOff", False)


def job(name, annotations=None):
    return thing("Job", name, spec={"template": template({"app": name}, annotations, restartPolicy="Never")})


def test_a_job_that_states_no_run_time_runs_until_the_settings_give_one():
    world = running(node(), job("report")).run(7200)
    assert "runs until you finish it" in told(world, world.pods()[0]["metadata"]["name"])
    assert world.apply(settings(jobRunTime="30s")).run(1).phases() == ["Succeeded"]


def test_the_job_run_time_yields_to_an_annotation_and_spares_other_pods():
    world = running(
        node(), settings(jobRunTime="30s"), job("plain"), job("own", notes(run_for="5m")), deployment()
    )
    world.run(60)
    assert [world.phases(f"app={app}") for app in ("plain", "own", "web")] == [
        ["Succeeded"],
        ["Running"],
        ["Running"],
    ]


def test_the_settings_give_start_up_and_shut_down_times_to_pods_that_state_none():
    own = pod("own", annotations=notes(start_up="5s", shut_down="2s"))
    world = World(node(), settings(startUp="20s", shutDown="10s"), pod("plain"), own).settle()
    assert (moments(world, "Started", "own"), moments(world, "Started", "plain")) == ([5], [20])
    world.do(delete={"name": "own"}).do(delete={"name": "plain"})
    assert [len(world.run(seconds).pods()) for seconds in (1, 1, 7, 1)] == [2, 1, 1, 0]


def test_a_slow_shut_down_is_cut_short_at_the_grace_period():
    world = running(node(), pod("slow", annotations=notes(shut_down="10m"))).do(delete={"name": "slow"})
    assert world.run(29).pods() and not world.run(1).pods()


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"jobRunTime": "soon"}, "jobRunTime"),
        ({"crashingImage": []}, "crashingImage"),
        ({"startUp": "0"}, "startUp"),
        ({"crashingImages": "a"}, "crashingImages"),
    ],
)
def test_bad_settings_are_refused_by_field(body, named):
    (result,) = World().attempt(apply=[settings(**body)])
    assert result.code == 422 and named in result.message
