"""Advice on the cluster that each recorded case leaves behind."""

import pytest

from sandbox.advice.trouble import troubles
from sandbox.engine.actions import Target
from tests.advice.looking import after_fix, after_steps, running_pods
from tests.parity.case import cases


def stuck(world):
    return {(each.kind, each.namespace, each.name) for each in troubles(world.sim)}


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.name)
def test_whatever_is_stuck_gets_a_cause_and_fixes_that_work_or_the_reason_for_none(case):
    world, advice = after_steps(case.steps)
    before = stuck(world)
    subjects = [(each.object.kind, each.object.namespace, each.object.name) for each in advice.problems]
    assert before <= set(subjects) or advice.left_out
    for (kind, namespace, name), problem in zip(subjects, advice.problems, strict=True):
        assert name in problem.summary
        assert bool(problem.fixes) != bool(problem.no_fix)
        for fix in problem.fixes:
            fixed = after_fix(world, fix)
            assert stuck(fixed) <= before - {(kind, namespace, name)}, fix.title
            assert any(fixed.sim.find(Target(each, namespace, name)) for each in (kind, "Deployment", "Job"))
            assert len(running_pods(world) - running_pods(fixed)) == fix.disrupted, fix.title
