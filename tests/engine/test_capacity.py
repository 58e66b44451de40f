"""A sandbox's totals, tried at small values of the limits."""

import pytest

from sandbox.engine.actions import Settled, Until
from sandbox.engine.admission import capacity
from sandbox.formats.actions import read_run
from sandbox.formats.errors import InputError
from sandbox.formats.player import reach
from tests.engine.builders import World, deployment, node, notes, pod, quota
from tests.engine.controllers.workloads import change, cron_job, messages, names, set_image, stateful_set


def test_workloads_together_stop_at_the_most_pods_and_say_why(monkeypatch):
    monkeypatch.setattr(capacity, "MOST_PODS", 10)
    world = World(node(), deployment("a", 8), deployment("b", 8)).settle()
    assert len(world.pods()) == 10
    assert "at most 10 pods (a limit of kubesandbox" in messages(world, "FailedCreate")[0]


@pytest.mark.parametrize("verb", ["apply", "import"])
def test_nodes_and_other_objects_stop_at_their_limits(monkeypatch, verb):
    world = World()
    monkeypatch.setattr(capacity, "MOST_NODES", 1)
    monkeypatch.setattr(capacity, "MOST_OBJECTS", len(world.sim.cluster.resources) + 2)
    results = world.attempt(**{verb: [node("a"), node("b"), quota("c"), quota("d")]})
    assert [each.code for each in results] == [201, 403, 201, 403]


def test_copies_of_a_large_template_are_counted_and_given_back(monkeypatch):
    monkeypatch.setattr(capacity, "MOST_SPEC_BYTES", 50_000)
    large = stateful_set(replicas=9, annotations={"a": "b" * 10_000})
    world = World(node(), large).settle()
    assert len(world.pods()) == 5
    assert world.sim.fork().cluster.pod_index.template_bytes == world.sim.cluster.pod_index.template_bytes
    change(world, "StatefulSet", "db", replicas=0).settle()
    assert world.sim.cluster.pod_index.template_bytes == 0


def test_jobs_that_pile_up_end_the_run(monkeypatch):
    monkeypatch.setattr(capacity, "MOST_JOBS_OF_A_CRON_JOB", 20)
    with pytest.raises(InputError, match="CronJob report has piled up 20 Jobs"):
        reach(World(node(), cron_job("* * * * *")).sim, Until(10**10), lambda: None)


def test_a_look_ahead_that_churns_through_pods_is_ended(monkeypatch):
    monkeypatch.setattr(capacity, "MOST_EVENTS_AT_ONCE", 1000)
    churn = cron_job("* * * * *", of_job={"parallelism": 10}, spec={"concurrencyPolicy": "Replace"})
    with pytest.raises(InputError, match="more than kubesandbox simulates: over 1,000 events"):
        reach(World(node(), churn).sim, Settled(), lambda: None)


def test_a_step_that_goes_on_for_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(capacity, "MOST_EVENTS_AT_ONCE", 100)
    world = World(node(), pod("crasher", annotations=notes(run_for="1s", exit_code="1")))
    with pytest.raises(InputError, match="over 100 events"):
        reach(world.sim, Until(10**10), lambda: None)


def test_the_clock_cannot_be_run_off_the_calendar():
    sim, year = World().sim, read_run({"seconds": 366 * 24 * 3600})
    with pytest.raises(InputError, match="100 years"):
        for _ in range(100):
            sim.run(year.goal(sim.cluster.counters))


def test_a_stateful_set_that_wants_many_pods_keeps_few_ordinals_in_memory():
    world = World(stateful_set(replicas=capacity.MOST_PODS)).settle()
    [roster] = world.sim.cluster.pod_index.rosters.values()
    assert names(world) == ["db-0"] and len(roster.vacant) < 100


def test_a_stateful_set_larger_than_its_first_view_grows_rolls_and_shrinks():
    wide = stateful_set(replicas=200, spec={"podManagementPolicy": "Parallel"})
    world = World(node("a"), node("b"), wide).settle()
    assert world.status("db", "StatefulSet")["readyReplicas"] == 200
    set_image(world, "StatefulSet", "db", "app:2").settle()
    assert world.status("db", "StatefulSet")["updatedReplicas"] == 200
    change(world, "StatefulSet", "db", replicas=2).settle()
    assert names(world) == ["db-0", "db-1"]
