import threading

import msgspec
import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection

from sandbox import models, runs, sandboxes
from sandbox.engine.actions import Action, Target
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import read_action
from sandbox.lessons import lessons
from sandbox.store import engines, journal, objects, sql
from sandbox.store.turns import Overtaken, changing, locked, reading
from sandbox.store.watch_cache import WatchCache
from tests.manifests import deployment, manifest, node, pod
from tests.store.driving import (
    RESOURCE_MODELS,
    act,
    assert_rows_equal_the_engine,
    each_slice,
    run,
    shorten_slices,
    state,
    stored,
)


@pytest.mark.parametrize("slug", lessons())
def test_the_rows_equal_the_engine_after_every_action_and_slice(sandbox, slug, monkeypatch):
    shorten_slices(monkeypatch)
    steps = [step for step in lessons()[slug].scenario["steps"] if "expect" not in step]
    for step in [*steps, {"run": {"until": "settled"}}]:
        if "run" in step:
            runs.start(sandbox, step["run"])
        else:
            act(sandbox, **step)
        assert_rows_equal_the_engine(sandbox)
        for _ in each_slice(sandbox):
            assert_rows_equal_the_engine(sandbox)
    assert models.Pod.objects.exists()
    assert set(models.Run.objects.values_list("state", flat=True)) == {"finished"}


def test_rows_are_written_listed_and_removed_by_the_hundred(sandbox, monkeypatch):
    monkeypatch.setattr(objects, "ROWS_PER_QUERY", 100)
    count = 2 * sql.ROWS_PER_STATEMENT + 7
    act(sandbox, apply=[node("a"), node("b"), node("c"), deployment(replicas=count)])
    run(sandbox)
    with reading(sandbox.id) as (_, sim):
        rendered = sorted(sim.find(Target()), key=lambda item: item["metadata"]["name"])
    assert len(rendered) == count
    assert objects.page(stored(sandbox), objects.Wanted("Pod"), 1000) == (rendered, None)
    act(sandbox, delete={"kind": "Deployment", "name": "web"})
    run(sandbox)
    assert not models.Pod.objects.exists() and not models.Workload.objects.exists()
    assert_rows_equal_the_engine(sandbox)


def test_each_kind_has_its_model(sandbox):
    quota = manifest("v1", "ResourceQuota", "cap", spec={"hard": {"pods": "9"}})
    act(sandbox, apply=[node(), quota, deployment(), manifest("v1", "ConfigMap", "notes")])
    homes = {row.name: table for table in RESOURCE_MODELS for row in table.objects.all()}
    assert tuple(homes[name] for name in ("node1", "default", "cap", "web", "notes")) == RESOURCE_MODELS


def test_every_revision_loads_as_it_was_with_or_without_a_checkpoint(sandbox, monkeypatch):
    monkeypatch.setattr(journal, "CHECKPOINT_FLOOR", 10_000)
    monkeypatch.setattr(journal, "LONGEST_REPLAY", 0)
    shorten_slices(monkeypatch)
    act(sandbox, apply=[node(), deployment(replicas=100)])
    runs.start(sandbox, {"until": "settled"})
    history = {stored(sandbox).revision: msgspec.to_builtins(state(sandbox)) for _ in each_slice(sandbox)}
    assert 1 < models.Checkpoint.objects.count() < len(history)
    for revision, snapshot in history.items():
        assert msgspec.to_builtins(journal.load(sandbox.id, revision).snapshot()) == snapshot


@pytest.mark.parametrize("moved_on", [False, True])
def test_a_forks_rows_equal_its_engine_even_if_its_source_has_moved_on(sandbox, moved_on):
    act(sandbox, apply=[node(), deployment()])
    run(sandbox)
    source, before = stored(sandbox), state(sandbox)
    if moved_on:
        act(sandbox, apply=[pod("later")])
    fork = sandboxes.fork(source)
    assert state(fork) == before
    assert_rows_equal_the_engine(fork)


def test_compressed_entries_are_read_beside_plain_ones(sandbox, monkeypatch):
    act(sandbox, apply=[node(), deployment()])
    monkeypatch.setattr(journal, "PACKED_FROM", 0)
    run(sandbox)
    latest = stored(sandbox)
    assert journal.load(sandbox.id, latest.revision).snapshot() == state(sandbox)
    assert journal.live_events(sandbox.id, latest.revision, latest.clock)


def test_the_journal_holds_the_parsed_action(sandbox):
    act(sandbox, delete={"name": "web"})
    entry = models.JournalEntry.objects.get(revision=2)
    assert msgspec.msgpack.decode(entry.action, type=Action) == read_action({"delete": {"name": "web"}})


def test_an_engine_that_fell_behind_catches_up_from_the_journal(sandbox):
    behind = journal.load(sandbox.id, 1)
    act(sandbox, apply=[node(), deployment()])
    run(sandbox)
    present = state(sandbox)
    engines.keep(sandbox, behind)  # as another process would have it: `sandbox` is still at revision 1
    assert state(sandbox) == present == behind.snapshot()


def test_a_writer_that_was_overtaken_stores_nothing(sandbox):
    act(sandbox, apply=[pod("first")])
    with pytest.raises(Overtaken), changing(sandbox) as turn:  # `sandbox` is still at revision 1
        turn.sim.act(read_action({"apply": [pod("second")]}))
    assert list(state(sandbox).pods) == ["default/first"]
    assert_rows_equal_the_engine(sandbox)


def test_an_engine_whose_commit_failed_is_dropped(sandbox, monkeypatch):
    def disk_full(*_, **__):
        raise DatabaseError("database or disk is full")

    with monkeypatch.context() as patch, pytest.raises(DatabaseError):
        patch.setattr(sql, "delete", disk_full)
        act(sandbox, apply=[pod("lost")])
    assert (stored(sandbox).revision, models.JournalEntry.objects.count()) == (1, 1)
    act(sandbox, apply=[pod("kept")])
    assert list(state(sandbox).pods) == ["default/kept"]


def test_writers_on_many_threads_take_turns(sandbox):
    def write(thread):
        for number in range(5):
            act(sandbox, apply=[pod(f"pod-{thread}-{number}")])
        connection.close()

    threads = [threading.Thread(target=write, args=(thread,)) for thread in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (stored(sandbox).revision, models.Pod.objects.count()) == (21, 20)


def test_only_postgresql_has_a_transaction_open_while_the_engine_computes(sandbox):
    with locked(sandbox.id) as current, changing(current):
        assert connection.in_atomic_block == (connection.vendor == "postgresql")


def test_the_least_recently_used_engine_makes_way_and_is_loaded_again(sandbox, monkeypatch):
    def engine_of(sandbox):
        with reading(sandbox.id) as (_, sim):
            return sim

    monkeypatch.setattr(engines, "MOST_ENGINES", 2)
    second = sandboxes.create()
    dropped, kept = engine_of(second), engine_of(sandbox)
    sandboxes.create()
    assert engine_of(sandbox) is kept
    assert engine_of(second) is not dropped and engine_of(second).snapshot() == Simulation.new(0).snapshot()


def test_a_journal_in_another_format_is_refused_and_not_misread(sandbox):
    models.JournalEntry.objects.update(format=999)
    engines.forget_all()
    with pytest.raises(journal.UnknownFormat, match="format 999"):
        state(sandbox)


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)


def test_the_openapi_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "StreamMessage" in (tmp_path / "schema.yaml").read_text()


def test_only_the_latest_of_very_many_events_become_objects(sandbox, monkeypatch):
    monkeypatch.setattr(journal, "MOST_LIVE_EVENTS", 5)
    act(sandbox, apply=[node()])
    following, fresh = WatchCache(sandbox.id), WatchCache(sandbox.id)
    following.catch_up(stored(sandbox))
    assert not following.listed("Event", following.version)
    for name in ("early", "late"):
        act(sandbox, apply=[deployment(name, 10)])
        run(sandbox)
    for cache in (following, fresh):
        cache.catch_up(stored(sandbox))
        pods = {each.render()["involvedObject"]["name"] for each in cache.listed("Event", cache.version)}
        assert len(pods) == 5 and all(name.startswith("late-") for name in pods)


@pytest.mark.parametrize(("small_bytes", "kept"), [(engines.SMALL_BYTES, False), (0, True)])
def test_an_idle_engine_is_let_go_only_if_it_is_small(sandbox, monkeypatch, small_bytes, kept):
    monkeypatch.setattr(engines, "IDLE_SECONDS", -1)
    monkeypatch.setattr(engines, "SMALL_BYTES", small_bytes)
    with reading(sandbox.id) as (_, before):
        pass
    sandboxes.create()
    with reading(sandbox.id) as (_, after):
        assert (after is before) == kept and after.snapshot() == before.snapshot()
