"""Drives a stored sandbox from inside the test's own process."""

from sandbox import runs, sandboxes, slices
from sandbox.formats.actions import read_action
from sandbox.models import Sandbox
from sandbox.store.turns import reading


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
