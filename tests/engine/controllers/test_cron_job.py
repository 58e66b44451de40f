from itertools import islice

import pytest

from sandbox.advice.trouble import troubles
from sandbox.engine.objects.durations import time_of, timestamp
from sandbox.engine.objects.schedules import Schedule, zone_named
from tests.engine.builders import World, node, notes, thing
from tests.engine.controllers.workloads import change, cron_job, messages, names, times

QUICK = notes(run_for="9s")
SCHEDULES = {
    "a step from a number runs to the end of the field": (
        "50/5 0 * * *",
        None,
        "09-01",
        ["09-01T00:50", "09-01T00:55", "09-02T00:50"],
    ),
    "two restricted day fields are alternatives": (
        "0 0 */15 * fri",
        None,
        "09-10",
        ["09-12T00:00", "09-16T00:00", "09-19T00:00"],
    ),
    "a question mark is a star": ("0 0 ? * 0", None, "09-01", ["09-07T00:00", "09-14T00:00", "09-21T00:00"]),
    "a time zone shifts the hour": (
        "0 9 * * *",
        "Asia/Kolkata",
        "09-01",
        ["09-01T03:30", "09-02T03:30", "09-03T03:30"],
    ),
    "an hour that comes twice runs twice": (
        "30 2 * * *",
        "Europe/Paris",
        "10-26",
        ["10-26T00:30", "10-26T01:30", "10-27T01:30"],
    ),
    "an hour that is skipped does not run": (
        "30 2 * * *",
        "Australia/Sydney",
        "10-03",
        ["10-03T16:30", "10-05T15:30", "10-06T15:30"],
    ),
    "30 February never comes": ("0 0 30 2 *", None, "09-01", []),
    "nor does an empty list": (", * * * *", None, "09-01", []),
}


@pytest.mark.parametrize("case", SCHEDULES)
def test_when_a_schedule_comes_round(case):
    text, zone, day, expected = SCHEDULES[case]
    schedule, start = Schedule.parse(text), time_of(f"2025-{day}T00:00:00Z")
    coming = list(islice(schedule.after(start, zone_named(zone)), 3))
    assert [timestamp(at)[5:16] for at in coming] == expected
    assert list(schedule.between(start, max(coming, default=start), zone_named(zone))) == coming[::-1]


def test_jobs_are_named_by_their_minute_and_only_the_latest_are_kept():
    world = World(node(), cron_job("*/10 * * * *", annotations=QUICK)).run(3100)
    assert names(world, "Job") == ["report-29278110", "report-29278120", "report-29278130"]
    assert world.status("report", "CronJob") == {
        "lastScheduleTime": "2025-09-01T00:50:00Z",
        "lastSuccessfulTime": "2025-09-01T00:50:10Z",
    }
    assert (len(world.pods()), troubles(world.sim)) == (3, [])


@pytest.mark.parametrize(
    ("spec", "starts", "jobs_left"),
    [
        ({"concurrencyPolicy": "Allow"}, [60, 120, 180], 3),
        ({"concurrencyPolicy": "Replace"}, [60, 120, 180], 1),
        ({"concurrencyPolicy": "Forbid"}, [60, 150], 2),
        ({"concurrencyPolicy": "Forbid", "startingDeadlineSeconds": 20}, [60, 180], 2),
    ],
)
def test_a_job_that_overruns_meets_the_concurrency_policy(spec, starts, jobs_left):
    world = World(node(), cron_job("* * * * *", spec=spec, annotations=notes(run_for="89s"))).run(200)
    assert (times(world, "JobCreated"), len(names(world, "Job"))) == (starts, jobs_left)


def test_on_resuming_it_makes_up_for_the_latest_missed_start_only():
    world = World(node(), cron_job("* * * * *", spec={"suspend": True})).run(86430)
    assert world.sim.next_due() is None
    change(world, "CronJob", "report", suspend=False).run(1)
    assert (names(world, "Job"), len(messages(world, "TooManyMissedTimes"))) == (["report-29279520"], 1)


def test_every_counts_from_when_it_was_created():
    world = World(node()).run(10).apply(cron_job("@every 90s", annotations=QUICK)).run(200)
    assert times(world, "JobCreated") == [100, 190]


@pytest.mark.parametrize(
    "options",
    [
        {"annotations": QUICK},
        {},
        {"annotations": QUICK, "of_job": {"ttlSecondsAfterFinished": 0, "completions": 3}},
        {"annotations": notes(run_for="9s", exit_code="1")},
        {"spec": {"concurrencyPolicy": "Replace"}},
    ],
)
def test_running_until_settled_ends_and_names_it_as_a_loop(options):
    world = World(node(), cron_job("* * * * *", **options)).settle()
    assert "report keeps starting Jobs on its schedule." in world.loops
    assert len(world.loops) <= 2
    assert 60 < world.seconds < 3600


def test_its_trouble_is_that_of_its_latest_job():
    failing = cron_job("@hourly", of_job={"backoffLimit": 0}, annotations=notes(run_for="9s", exit_code="1"))
    (trouble,) = troubles(World(node(), failing).run(3700).sim)
    assert (trouble.kind, trouble.message) == ("CronJob", "Job has reached the specified backoff limit")


def test_a_job_that_a_quota_refuses_is_retried():
    no_jobs = thing("ResourceQuota", "quota", spec={"hard": {"count/jobs.batch": "0"}})
    world = World(node(), no_jobs, cron_job("@hourly")).run(3610)
    assert "cannot create its next Job" in troubles(world.sim)[0].sentence
    assert world.do(delete={"kind": "ResourceQuota", "name": "quota"}).run(60).phases() == ["Running"]
