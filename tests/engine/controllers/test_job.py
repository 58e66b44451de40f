import pytest

from sandbox.advice.trouble import troubles
from sandbox.engine.controllers import pod_collector
from tests.engine.builders import World, condition, node, notes, quota
from tests.engine.controllers.workloads import change, job, messages, names, times

FAILS = notes(run_for="9s", exit_code="3")
INDEX = "batch.kubernetes.io/job-completion-index"


def indexed(completions, **spec):
    return {"completionMode": "Indexed", "completions": completions, "parallelism": completions, **spec}


def finish(world, index, code=0):
    return world.do(finish={"selector": f"{INDEX}={index}", "exitCode": code}).run(1)


def outcome(world):
    return [(each["type"], each["reason"]) for each in world.status("work", "Job").get("conditions", ())]


def failed(reason):
    return [("FailureTarget", reason), ("Failed", reason)]


def test_it_gets_a_selector_and_labels_made_from_its_uid():
    stored = World(job()).get("Job", "work")
    uid = stored["metadata"]["uid"]
    assert stored["spec"]["selector"] == {"matchLabels": {"batch.kubernetes.io/controller-uid": uid}}
    assert stored["spec"]["template"]["metadata"]["labels"] == stored["metadata"]["labels"]
    assert stored["metadata"]["labels"].items() >= {"job-name": "work", "controller-uid": uid}.items()


def test_applying_it_again_changes_nothing_and_its_template_cannot_change():
    world = World(node(), job()).settle()
    assert world.attempt(apply=[job()])[0].message == "job.batch/work unchanged"
    (refusal,) = world.attempt(apply=[job(image="app:2")])
    assert (refusal.code, refusal.message.endswith("field is immutable")) == (422, True)


def test_the_wait_after_a_failure_doubles_up_to_ten_minutes():
    world = World(node(), job(annotations=FAILS, spec={"backoffLimit": 8})).settle()
    starts = times(world, "PodCreated")
    assert [later - earlier - 10 for earlier, later in zip(starts, starts[1:], strict=False)] == [  # noqa: RUF007
        10, 20, 40, 80, 160, 320, 600, 600,
    ]  # fmt: skip
    assert (outcome(world), world.status("work", "Job")["failed"]) == (failed("BackoffLimitExceeded"), 9)
    assert "exited with code 3" in troubles(world.sim)[0].sentence


def test_a_refused_pod_is_retried_within_a_minute_and_is_no_failure():
    world = World(node(), quota(pods="0"), job()).run(600)
    last, before = times(world, "CreateFailed")[:-3:-1]
    assert (last - before, world.status("work", "Job").get("failed")) == (60, None)


def test_restarts_in_place_count_towards_the_limit_however_long_they_take():
    world = World(
        node(), job(annotations=FAILS, restartPolicy="OnFailure", spec={"backoffLimit": 30})
    ).settle()
    assert (outcome(world), world.pods(), world.loops) == (failed("BackoffLimitExceeded"), [], ())
    assert world.seconds > 2 * 3600


def test_a_long_job_runs_to_its_end_and_is_then_no_trouble():
    world = World(node(), job(annotations=notes(run_for="50m"), spec={"completions": 30})).settle()
    assert outcome(world) == [
        ("SuccessCriteriaMet", "CompletionsReached"),
        ("Complete", "CompletionsReached"),
    ]
    assert (world.phases(), world.loops, troubles(world.sim)) == (["Succeeded"] * 30, (), [])


IGNORE_ALL = {"rules": [{"action": "Ignore", "onExitCodes": {"operator": "NotIn", "values": [0]}}]}


@pytest.mark.parametrize("spec", [{"backoffLimit": 10**9}, {"podFailurePolicy": IGNORE_ALL}])
def test_one_that_would_retry_for_ever_is_reported_as_a_loop(spec):
    world = World(node(), job(annotations=FAILS, spec=spec)).settle()
    assert world.loops == ("work keeps replacing pods that fail.",)


def test_a_failure_policy_can_end_it_at_the_first_failure():
    policy = {"rules": [{"action": "FailJob", "onExitCodes": {"operator": "In", "values": [3]}}]}
    world = World(node(), job(annotations=FAILS, spec={"podFailurePolicy": policy})).settle()
    (name,) = names(world)
    assert messages(world, "PodFailurePolicy") == [
        f"Container app for pod default/{name} failed with exit code 3 matching FailJob rule at index 0"
    ]


@pytest.mark.parametrize(("policy", "replaced_at"), [("TerminatingOrFailed", 15), ("Failed", 35)])
def test_a_deleted_pod_fails_when_the_replacement_policy_says(policy, replaced_at):
    world = World(node(), job(annotations=notes(shut_down="20s"), spec={"podReplacementPolicy": policy})).run(
        5
    )
    world.do(delete={"selector": "app=work"}).settle()
    assert (times(world, "PodCreated"), world.status("work", "Job")["failed"]) == ([0, replaced_at], 1)


def test_a_pod_counts_even_if_it_is_gone_before_the_controller_looks():
    world = World(node(), job()).settle()
    world.do(finish={"selector": "app=work"}).do(delete={"selector": "app=work"}).settle()
    assert (world.status("work", "Job")["succeeded"], world.pods()) == (1, [])


def test_each_index_has_its_own_limit_and_its_own_wait():
    world = World(node(), job(spec=indexed(5, backoffLimitPerIndex=1))).run(2)
    finish(world, 1, code=1).run(20)
    retry = [each for each in world.pods(f"{INDEX}=1") if each["status"]["phase"] == "Running"][-1]
    assert retry["metadata"]["annotations"]["batch.kubernetes.io/job-index-failure-count"] == "1"
    assert (retry["spec"]["hostname"], retry["metadata"]["generateName"]) == ("work-1", "work-1-")
    world.do(finish={"name": retry["metadata"]["name"], "exitCode": 1})
    for index in (0, 2, 3, 4):
        finish(world, index)
    status = world.status("work", "Job")
    assert (status["completedIndexes"], status["failedIndexes"]) == ("0,2-4", "1")
    assert outcome(world) == failed("FailedIndexes")


def test_too_many_failed_indexes_end_it_early():
    world = World(node(), job(spec=indexed(4, backoffLimitPerIndex=0, maxFailedIndexes=1))).run(2)
    assert not outcome(finish(world, 0, code=1))
    assert outcome(finish(world, 3, code=1)) == failed("MaxFailedIndexesExceeded")


def test_a_success_policy_counts_only_the_indexes_it_names():
    policy = {"rules": [{"succeededIndexes": "0,2-3", "succeededCount": 2}]}
    world = World(node(), job(spec=indexed(5, successPolicy=policy))).run(2)
    assert not outcome(finish(finish(world, 1), 3))
    assert condition(finish(world, 0).get("Job", "work"), "Complete")["message"] == "Matched rules at index 0"


def test_the_deadline_runs_from_when_it_was_last_resumed():
    world = World(node(), job(spec={"activeDeadlineSeconds": 100})).run(90)
    change(world, "Job", "work", suspend=True).run(500)
    assert not troubles(world.sim)
    change(world, "Job", "work", suspend=False).settle()
    assert outcome(world) == [("Suspended", "JobResumed"), *failed("DeadlineExceeded")]
    assert (times(world, "JobFailed"), world.status("work", "Job")["failed"]) == ([691], 1)


def test_it_is_deleted_with_its_pods_when_its_time_to_live_is_up():
    world = World(node(), job(annotations=notes(run_for="9s"), spec={"ttlSecondsAfterFinished": 100})).run(
        109
    )
    assert world.phases() == ["Succeeded"]
    assert (world.run(1).get("Job", "work"), world.pods()) == (None, [])


def test_one_that_another_controller_manages_says_that_it_gets_no_pods():
    world = World(node())
    (result,) = world.attempt(apply=[job(spec={"managedBy": "example.com/queue"})])
    assert ("gets no pods" in result.warnings[0], world.settle().pods()) == (True, [])


def test_the_oldest_finished_pods_are_collected_beyond_the_threshold(monkeypatch):
    monkeypatch.setattr(pod_collector, "MOST_FINISHED", 3)
    world = World(node(), job(annotations=notes(run_for="1s"), spec=indexed(5, parallelism=1))).settle()
    assert [each["metadata"]["labels"][INDEX] for each in world.pods()] == ["2", "3", "4"]
    assert world.status("work", "Job")["succeeded"] == 5
