import msgspec
import pytest
from django.db import DatabaseError

from sandbox import fixes, models, playback, runs, sandboxes
from sandbox.advice import trial
from sandbox.engine.actions import Target, Until
from sandbox.engine.records import MINUTE
from sandbox.formats.errors import InputError
from sandbox.history import branches, moments, past, rewinding
from sandbox.lessons import lessons
from sandbox.store import engines, journal, line, sql
from sandbox.store.turns import reading
from tests.manifests import crash_loop, deployment, manifest, node, pod, quota
from tests.store.driving import (
    act,
    assert_rows_equal_the_engine,
    each_slice,
    run,
    shorten_slices,
    state,
    stored,
)

SCALE_UP = {"patch": {"kind": "Deployment", "name": "web", "patch": {"spec": {"replicas": 5}}}}


def seen(sim):
    """Everything that a user can see of a cluster, but for resourceVersions."""
    found = [each for kind in ("Pod", "Node", "ReplicaSet", "Deployment") for each in sim.find(Target(kind))]
    return sim.now, [each | {"metadata": each["metadata"] | {"resourceVersion": ""}} for each in found]


def present(sandbox):
    with reading(sandbox.id) as (_, sim):
        return seen(sim)


def follow(sandbox, steps):
    for step in steps:
        if "run" in step:
            run(sandbox, **step["run"])
        else:
            act(sandbox, **step)


def refused_names(sandbox):
    revision, sim = past.present(sandbox.id)
    return [each["metadata"]["name"] for each in journal.refused_manifests(sandbox.id, revision, sim)]


@pytest.mark.parametrize("slug", lessons())
def test_the_future_after_a_rewind_is_the_future_from_that_revision(sandbox, slug):
    steps = [step for step in lessons()[slug].scenario["steps"] if "expect" not in step]
    revisions = []
    for step in steps:
        revisions.append(stored(sandbox).revision)
        follow(sandbox, [step])
    ending, events = present(sandbox), journal.latest_feed(line.of(stored(sandbox)), 1000)
    for start in (len(steps) - 1, 1, len(steps) // 2):
        elsewhere = stored(sandbox), journal.load(sandbox.id, stored(sandbox).revision)
        rewinding.rewind(sandbox.id, revisions[start])
        assert present(sandbox) == seen(journal.load(sandbox.id, revisions[start]))
        assert_rows_equal_the_engine(sandbox)
        engines.keep(*elsewhere)  # the engine of a process that has yet to hear of the rewind
        follow(sandbox, steps[start:])
        assert present(sandbox) == ending
        assert journal.latest_feed(line.of(stored(sandbox)), 1000) == events


def test_an_engine_loaded_across_a_rewind_and_its_checkpoints_is_the_one_in_memory(sandbox, monkeypatch):
    monkeypatch.setattr(journal, "CHECKPOINT_FLOOR", 1000)
    monkeypatch.setattr(journal, "LONGEST_REPLAY", 0)
    follow(sandbox, [{"apply": [node(), deployment(replicas=30)]}, {"run": {"seconds": 60}}, SCALE_UP])
    run(sandbox)
    rewinding.undo(sandbox.id)
    in_memory = msgspec.to_builtins(state(sandbox))
    engines.forget_all()
    assert msgspec.to_builtins(state(sandbox)) == in_memory and len(in_memory["pods"]) == 30
    assert models.Checkpoint.objects.exists()


def test_a_rewind_changes_no_earlier_entry_and_no_version_falls(sandbox):
    act(sandbox, apply=[node(), deployment()])
    run(sandbox)
    entries = models.JournalEntry.objects.order_by("revision")
    before = list(entries.values())
    rewinding.rewind(sandbox.id, 2)
    *earlier, last = entries.values()
    assert earlier == before
    assert last["restores"] == 2 and last["version"] > before[-1]["version"]


@pytest.mark.parametrize("now", [500, 12_345, 9 * MINUTE])
def test_a_rewind_to_a_time_between_revisions_gives_the_cluster_as_it_then_was(sandbox, now):
    act(sandbox, apply=[node(), crash_loop(), deployment()])
    expected = journal.load(sandbox.id, 2)
    expected.run(Until(now))
    run(sandbox, seconds=600)
    rewinding.rewind(sandbox.id, now=now)
    assert present(sandbox) == seen(expected)
    assert_rows_equal_the_engine(sandbox)
    assert journal.live_events(sandbox.id, stored(sandbox).revision, now) == expected.take_events()


def test_a_time_is_looked_for_on_the_surviving_line(sandbox):
    follow(sandbox, [{"apply": [pod("abandoned")]}, {"run": {"seconds": 5}}, {"run": {"seconds": 55}}])
    rewinding.undo(sandbox.id)
    follow(sandbox, [{"run": {"seconds": 20}}, {"apply": [pod("kept")]}, {"run": {"seconds": 20}}])
    rewinding.rewind(sandbox.id, now=30_000)
    assert list(state(sandbox).pods) == ["default/kept"]
    rewinding.rewind(sandbox.id, now=10_000)
    assert not state(sandbox).pods


def test_an_undo_while_playing_goes_back_to_the_moment_of_the_action(sandbox):
    playback.set_playback(sandbox.id, playing=True, speed=100_000)
    act(sandbox, apply=[node()])
    acted_at = stored(sandbox).clock
    rewinding.undo(sandbox.id)
    after = stored(sandbox)
    assert (after.clock, after.playing, after.held) == (acted_at, False, True) and acted_at > 0


def test_a_slice_of_a_run_that_a_rewind_cancelled_does_nothing(sandbox, monkeypatch):
    shorten_slices(monkeypatch)
    act(sandbox, apply=[node(), deployment(replicas=100)])
    started = runs.start(sandbox, {"until": "settled"})
    next(each_slice(sandbox))
    restored = rewinding.undo(sandbox.id).last
    runs.advance(sandbox.id, started.id, 1)
    assert (models.Run.objects.get().state, stored(sandbox).revision) == ("cancelled", restored)


def test_a_fix_ends_as_its_trial_did_even_if_the_cluster_had_not_settled(sandbox):
    act(sandbox, apply=[node("a"), node("b"), deployment()])
    _, fork = past.present(sandbox.id)
    trial.settle(fork)
    actions = [{"drain": {"name": "a"}}, SCALE_UP]
    fixes.apply(sandbox.id, actions)
    assert msgspec.to_builtins(state(sandbox)) == msgspec.to_builtins(
        trial.play(fork, actions).fork.snapshot()
    )
    assert_rows_equal_the_engine(sandbox)


def test_a_rewind_can_land_in_the_middle_of_a_fix(sandbox):
    fixes.apply(sandbox.id, [{"apply": [node(), deployment()]}, SCALE_UP])
    rewinding.rewind(sandbox.id, now=500)
    assert [each.phase for each in state(sandbox).pods.values()] == ["Pending"] * 3
    rewinding.undo(sandbox.id)
    assert not state(sandbox).pods


def test_a_fix_that_cannot_be_stored_or_takes_too_long_leaves_nothing(sandbox, monkeypatch):
    def disk_full(model, columns, rows, insert=sql.insert, **named):
        if (rows := list(rows)) and model is models.Pod:
            raise DatabaseError("database or disk is full")
        insert(model, columns, rows, **named)

    actions = [{"apply": [node()]}, {"apply": [deployment(replicas=100)]}]
    with monkeypatch.context() as patch, pytest.raises(DatabaseError):
        patch.setattr(sql, "insert", disk_full)
        fixes.apply(sandbox.id, actions)
    monkeypatch.setattr("sandbox.slices.MOST_SECONDS", -1)
    with pytest.raises(InputError, match="to settle"):
        fixes.apply(sandbox.id, actions)
    assert (stored(sandbox).revision, models.Step.objects.count(), state(sandbox).pods) == (1, 1, {})


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_pages_of_history_add_up_to_the_whole(sandbox, limit):
    follow(sandbox, [{"apply": [node()]}, {"apply": [deployment()]}, *[{"run": {"seconds": 5}}] * 2])
    fixes.apply(sandbox.id, [SCALE_UP])
    run(sandbox, seconds=5)
    rewinding.rewind(sandbox.id, now=7000)
    run(sandbox, seconds=5)
    found, before = moments.page(stored(sandbox), limit)
    while before:
        more, before = moments.page(stored(sandbox), limit, before)
        found += more
    assert (found, None) == moments.page(stored(sandbox), 100) and len(found) == 8


LATER_THEN_REFUSED = {
    "nothing": ([], ["big"]),
    "the same again": ([{"apply": [pod("big", memory="3Gi")]}], ["big"]),
    "another": ([{"apply": [pod("other", memory="3Gi")]}], ["big", "other"]),
    "one that fits": ([{"apply": [pod("big")]}], []),
    "one that fits, and then went": ([{"apply": [pod("big")]}, {"evict": {"name": "big"}}], []),
    "giving up": ([{"delete": {"kind": "pods", "name": "big"}}], []),
    "a Deployment in its place": ([{"apply": [deployment("big")]}], []),
    "another kind of that name": ([{"apply": [manifest("v1", "ConfigMap", "big")]}], ["big"]),
}


@pytest.mark.parametrize("case", LATER_THEN_REFUSED)
def test_a_refused_manifest_is_remembered_until_it_is_superseded(sandbox, case):
    later, expected = LATER_THEN_REFUSED[case]
    follow(sandbox, [{"apply": [quota(memory="1Gi")]}, {"apply": [pod("big", memory="2Gi")]}, *later])
    run(sandbox)
    assert refused_names(sandbox) == expected


def test_a_refusal_goes_with_a_fork_and_not_with_an_undo(sandbox):
    follow(sandbox, [{"apply": [quota(memory="1Gi")]}, {"apply": [pod("big", memory="2Gi")]}])
    fork = sandboxes.fork(stored(sandbox))
    rewinding.undo(sandbox.id)
    assert (refused_names(fork), refused_names(sandbox)) == (["big"], [])


def test_branches_part_at_the_first_action_on_either_even_between_revisions(sandbox):
    def origin_of(*sandboxes):
        sides = [branches.Branch("", stored(each), past.locate(stored(each))) for each in sandboxes]
        parted = branches.parting(*sides)
        return parted and past.load(*parted)

    follow(sandbox, [{"apply": [node(), deployment()]}, {"run": {"seconds": 60}}, SCALE_UP])
    child = sandboxes.fork(stored(sandbox), now=30_000)
    follow(child, [{"run": {"seconds": 10}}, {"fail": {"name": "node1"}}, {"run": {"seconds": 100}}])
    grandchild = sandboxes.fork(stored(child))
    assert seen(origin_of(sandbox, grandchild)) == seen(past.load(stored(sandbox), past.Point(2, 40_000)))
    assert origin_of(child, grandchild).now == 140_000
    assert origin_of(sandbox, sandboxes.create()) is None
