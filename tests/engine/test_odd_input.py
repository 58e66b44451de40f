"""Whatever the API accepts, the engine can run, store and draw."""

import os
import random
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest
import yaml

from sandbox.advice.trouble import troubles
from sandbox.engine.actions import Apply, Patch, Target, Until
from sandbox.engine.codec import decode_changes, encode
from sandbox.engine.render import render_events
from sandbox.engine.simulation import Simulation
from sandbox.picture import draw, explain, feed

CASES = sorted((Path(__file__).parent.parent / "parity").glob("*/*.yaml"))
ODD = (
    None,
    "",
    "x",
    "0",
    "-1",
    "5%",
    "200%",
    "1Ei",
    "a/b",
    0,
    -1,
    3,
    2**40,
    1.5,
    True,
    [],
    {},
    [{}],
    [None],
    {"a": "b"},
)


@cache
def applied_objects(case):
    steps = yaml.load(case.read_bytes(), yaml.CSafeLoader)["steps"]
    return [item for step in steps if isinstance(step.get("apply"), list) for item in step["apply"]]


def places(value):
    """Every (container, key) in it."""
    for key, inner in list(value.items() if isinstance(value, dict) else enumerate(value)):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


def spoiled(item, rng):
    item = deepcopy(item)
    holder, key = rng.choice(list(places(item)))
    if rng.random() < 0.35:
        del holder[key]
    else:
        holder[key] = deepcopy(rng.choice(ODD))
    return item


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROPERTY_SEEDS", "150"))))
def test_an_object_with_one_field_spoiled_is_refused_or_runs(seed):
    rng, sim = random.Random(seed), Simulation.new(seed)
    for item in applied_objects(rng.choice(CASES))[:30]:
        for _ in range(3):
            sim.act(Apply([spoiled(item, rng)], like_kubectl=rng.random() < 0.5))
        sim.run(Until(sim.now + 1500))
        [result] = sim.act(Apply([item]))
        sim.act(Patch(Target(item["kind"], result.namespace, result.name), spoiled(item, rng)))
    sim.run(Until(sim.now + 90_000))

    assert Simulation.load([decode_changes(encode(sim.snapshot()))]).snapshot() == sim.snapshot()
    assert draw(sim).totals.pods == len(sim.cluster.pods)
    assert all(explain(sim, pod.namespace, pod.name) for pod in list(sim.cluster.pods.values())[:20])
    assert all(trouble.sentence for trouble in troubles(sim))
    events = sim.take_events()
    assert len(feed(events)) == len(events)
    assert all(event["message"] for event in render_events(events))
