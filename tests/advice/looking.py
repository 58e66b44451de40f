"""Advice on a cluster, and what comes of taking it."""

from sandbox.advice.advise import advise
from sandbox.advice.attempts import Attempt, exists, outstanding, refused_by, subject_in
from sandbox.formats.actions import read_action
from tests.engine.builders import World


def after_steps(steps):
    """The cluster that a case leaves, and the advice on it."""
    world, attempts = World(), []
    for action in map(read_action, steps):
        attempts.append(Attempt(action, refused_by(action, world.sim.act(action))))
        world.settle()
    refused = [each for each in outstanding(attempts) if not exists(world.sim, subject_in(each))]
    return world, advise(world.sim, refused=refused)


def only_problem(world, **options):
    [problem] = advise(world.settle().sim, **options).problems
    return problem


def forked(world):
    copy = World()
    copy.sim = world.sim.fork()
    return copy


def after_fix(world, fix):
    copy = forked(world)
    for action in fix.actions:
        copy.do(**action).settle()
    return copy


def running_pods(world):
    return {pod.entropy for pod in world.sim.cluster.pods.values() if pod.phase == "Running"}


def rows(answer, title):
    [table] = [each for each in answer.evidence if each.title.startswith(title)]
    return table.rows
