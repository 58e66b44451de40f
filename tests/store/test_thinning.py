from random import Random

import msgspec
import pytest
from django.db.models import Sum
from django.db.models.functions import Length

from sandbox import fixes, models, sandboxes
from sandbox.advice.types import Subject
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import read_action
from sandbox.formats.errors import InputError
from sandbox.history import branches, exports, moments, past, rewinding, thinning, timeline
from sandbox.store import engines, journal, line
from sandbox.store.collection import TooOld
from sandbox.store.turns import changing, locked
from sandbox.store.watch_cache import WatchCache
from tests import replaying
from tests.live import eventually
from tests.manifests import crash_loop, deployment, manifest, node, pod, pod_spec
from tests.store.driving import act, assert_rows_equal_the_engine, run, state, stored
from tests.store.test_history import present, refused_names, seen


@pytest.fixture
def busy(sandbox, monkeypatch):
    """Pods come and go in it every minute, and a dozen minutes outgrow its bound."""
    monkeypatch.setattr(journal, "CHECKPOINT_FLOOR", 20_000)
    monkeypatch.setattr(thinning, "FULL_BYTES", 100_000)
    template = {
        "metadata": {"annotations": {"kubesandbox/run-for": "20s"}},
        "spec": pod_spec(restartPolicy="Never"),
    }
    spec = {"schedule": "* * * * *", "jobTemplate": {"spec": {"template": template}}}
    act(
        sandbox,
        apply=[node(), deployment(), crash_loop(), manifest("batch/v1", "CronJob", "tick", spec=spec)],
    )
    return sandbox


def pass_time(sandbox, revisions):
    for _ in range(revisions):
        run(sandbox, seconds=45)


def thin(sandbox):
    while sandbox.id in thinning.overgrown():
        assert thinning.thin_oldest(sandbox.id)


def kept(sandbox):
    return list(sandbox.journalentry_set.order_by("revision").values_list("revision", flat=True))


def scale(sandbox, replicas):
    act(sandbox, patch={"kind": "Deployment", "name": "web", "patch": {"spec": {"replicas": replicas}}})


def write_without_a_step(sandbox, name):
    """As the Kubernetes API stores a Lease."""
    lease = read_action({"apply": [manifest("coordination.k8s.io/v1", "Lease", name, spec={})]})
    with locked(sandbox.id) as held, changing(held) as turn:
        sandboxes.perform(turn, lease)


def replayed(sandbox):
    return replaying.replayed(exports.scenario_text(stored(sandbox)))


def test_time_that_passes_takes_no_more_room_once_past_the_bound(busy):
    sizes = []
    for _ in range(4):
        pass_time(busy, 40)
        thin(busy)
        entries = busy.journalentry_set.aggregate(size=Sum(Length("changes")) + Sum(Length("events")))
        sizes.append(entries["size"] + busy.checkpoint_set.aggregate(size=Sum(Length("state")))["size"])
        assert len(kept(busy)) < 20 and busy.checkpoint_set.count() <= 5
    assert max(sizes) < thinning.FULL_BYTES
    (merge,) = busy.journalentry_set.filter(follows__isnull=False)
    assert len(journal.changes_between(busy.id, merge.follows, merge.revision)[0].pods) < 20


def test_history_within_the_bound_is_left_whole(busy, monkeypatch):
    monkeypatch.setattr(thinning, "FULL_BYTES", 10_000_000)
    pass_time(busy, 20)
    assert busy.checkpoint_set.count() > thinning.FULL_CHECKPOINTS and not thinning.overgrown()


@pytest.mark.parametrize("seed", range(3))
def test_all_that_the_user_did_can_still_be_listed_visited_forked_and_replayed(busy, seed):
    random, states, listed, forks = Random(seed), {}, set(), []
    for turn in range(14):
        match random.randrange(6):
            case 0:
                rewinding.rewind(busy.id, random.choice(kept(busy)[1:]))
            case 1:
                forks.append(sandboxes.fork(stored(busy), random.choice(kept(busy))))
            case 2:
                write_without_a_step(busy, f"lease{turn}")
            case _:
                scale(busy, random.randint(1, 9))
        pass_time(busy, random.randint(0, 8))
        states |= {each: journal.state_at(busy.id, each) for each in kept(busy) if each not in states}
        listed = [(each.revision, each.now, each.undone) for each in moments.page(stored(busy), 100)[0]]
        thin(busy)
        assert listed == [
            (each.revision, each.now, each.undone) for each in moments.page(stored(busy), 100)[0]
        ]
    assert len(kept(busy)) < len(states) - 10
    assert all(journal.state_at(busy.id, each) == states[each] for each in kept(busy))
    assert seen(replayed(busy)) == present(busy)
    for fork in forks:
        sides = [branches.Branch("", each, past.locate(each)) for each in (stored(busy), fork)]
        assert past.load(*branches.parting(*sides)).now <= fork.clock
    for revision, _, _ in random.sample(listed, 3):
        then = seen(Simulation.load([states[revision]]))
        fork = sandboxes.fork(stored(busy), revision)
        rewinding.rewind(busy.id, revision)
        assert present(fork) == present(busy) == then
    assert seen(replayed(fork)) == then
    assert_rows_equal_the_engine(busy)


def test_a_fork_is_refused_if_its_revision_is_thinned_while_it_loads(busy, monkeypatch):
    load = past.load

    def load_then_thin(*arguments):
        loaded = load(*arguments)
        thin(busy)
        return loaded

    pass_time(busy, 3)
    revision = stored(busy).revision
    pass_time(busy, 40)
    monkeypatch.setattr(past, "load", load_then_thin)
    with pytest.raises(journal.Thinned):
        sandboxes.fork(stored(busy), revision)
    assert not busy.sandbox_set.exists()


def test_an_undo_and_a_refusal_outlast_thinning(busy):
    pass_time(busy, 10)
    act(busy, apply=[pod("lost", namespace="nowhere")])
    pass_time(busy, 10)
    before, feed = present(busy), journal.latest_feed(line.of(stored(busy)), 10)
    scale(busy, 5)
    pass_time(busy, 30)
    thin(busy)
    assert refused_names(busy) == ["lost"]
    rewinding.undo(busy.id)
    assert present(busy) == before and journal.latest_feed(line.of(stored(busy)), 10) == feed
    in_memory = state(busy)
    engines.forget_all()
    assert msgspec.to_builtins(state(busy)) == msgspec.to_builtins(in_memory)


def test_a_fix_still_applies_once_the_moment_it_was_tried_on_is_thinned(busy):
    pass_time(busy, 2)
    tried_on = stored(busy).revision
    pass_time(busy, 30)
    thin(busy)
    assert tried_on not in kept(busy)
    fixes.apply(busy.id, [{"delete": {"name": "crasher"}}], tried_on=tried_on)


def test_whoever_meets_thinned_history_is_told(busy):
    pass_time(busy, 40)
    thin(busy)
    sandbox = stored(busy)
    earliest = past.beginning(line.of(sandbox)).at
    assert 0 < earliest < sandbox.clock
    assert moments.page(sandbox, 1)[0][0].label == "Ran for 30m0s (thinned to save space)"
    first = timeline.start_and_ticks(sandbox)[1][0]
    assert first.at == earliest and any(
        "thinned" in each.text for each in timeline.start_and_ticks(sandbox)[1]
    )
    assert timeline.usage_over_time(sandbox, Subject("Node", "", "node1"))[0].at == earliest
    assert past.load(sandbox, past.locate(sandbox, now=earliest + 1)).now == earliest + 1
    with pytest.raises(InputError, match=r"now: .* was thinned"):
        rewinding.rewind(busy.id, now=earliest - 1)
    with pytest.raises(InputError, match=r"revision: revision 4 .* was thinned"):
        sandboxes.fork(sandbox, 4)


def test_nobody_follows_on_from_a_revision_that_is_gone(busy):
    pass_time(busy, 2)
    behind, cache = stored(busy), WatchCache(busy.id)
    cache.catch_up(behind)
    elsewhere = journal.load(busy.id, behind.revision)
    pass_time(busy, 40)
    thin(busy)
    latest = state(busy)
    engines.keep(behind, elsewhere)  # the engine of a process that has been idle since
    assert state(busy) == latest
    with pytest.raises(journal.Thinned):
        journal.changes_between(busy.id, behind.revision, stored(busy).revision)
    with pytest.raises(journal.Thinned):
        journal.load(busy.id, behind.revision)
    for each in (cache, WatchCache(busy.id)):
        each.catch_up(stored(busy))
        assert {pod.key: pod.record for pod in each.listed("Pod", each.version)} == state(busy).pods
        with pytest.raises(TooOld):
            each.changes("Pod", behind.version)


def test_a_moment_that_is_gone_back_to_during_a_round_is_kept(busy, monkeypatch):
    pass_time(busy, 20)
    merges = thinning._merges

    def interrupted(*arguments):
        rewinding.rewind(busy.id, 3)
        return merges(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(thinning, "_merges", interrupted)
        assert not thinning.thin_oldest(busy.id)
    thin(busy)
    assert 3 in kept(busy) and seen(replayed(busy)) == present(busy)


def test_it_goes_on_beside_a_writer(busy, monkeypatch, caplog):
    monkeypatch.setattr(thinning, "REST_SECONDS", 0.01)
    with thinning.in_background():
        pass_time(busy, 40)
        eventually(lambda: not thinning.overgrown())
    assert models.JournalEntry.objects.count() < 20 and not caplog.records
    assert journal.state_at(busy.id, stored(busy).revision) == state(busy)
