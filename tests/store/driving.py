"""Drives a stored sandbox from inside the test's own process."""

from sandbox import models, runs, sandboxes, slices
from sandbox.engine.codec import decode_pod, decode_resource, decode_template
from sandbox.formats.actions import read_action
from sandbox.models import Sandbox
from sandbox.store.turns import reading

RESOURCE_MODELS = (models.Node, models.Namespace, models.Quota, models.Workload, models.OtherObject)


def act(sandbox, **action):
    return sandboxes.act(sandbox.id, read_action(action))


def stored(sandbox):
    return Sandbox.objects.get(id=sandbox.id)


def state(sandbox):
    with reading(sandbox.id) as (_, sim):
        return sim.snapshot()


def each_slice(sandbox):
    """Deliver the slices of the sandbox's runs, yielding after each."""
    while run := runs.unended(sandbox.id).first():
        runs.advance(sandbox.id, run.id, run.slices)
        yield


def run(sandbox, **goal):
    started = runs.start(sandbox, goal or {"until": "settled"})
    list(each_slice(sandbox))
    started.refresh_from_db()
    return started


def shorten_slices(monkeypatch):
    """End each slice at the engine's first chance, whatever the machine's speed."""
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    monkeypatch.setattr(slices, "LONGEST_SLICE_SECONDS", 0)


def assert_rows_equal_the_engine(sandbox):
    def decoded(decode, *tables):
        return {
            row.key: decode(row.record) for table in tables for row in table.objects.filter(sandbox=sandbox)
        }

    snapshot = state(sandbox)
    assert decoded(decode_pod, models.Pod) == snapshot.pods
    assert decoded(decode_template, models.PodTemplate) == snapshot.templates
    assert decoded(decode_resource, *RESOURCE_MODELS) == snapshot.resources
    columns = models.Pod.objects.filter(sandbox=sandbox).values_list("namespace", "name", "node", "phase")
    assert set(columns) == {(p.namespace, p.name, p.node, p.phase) for p in snapshot.pods.values()}
