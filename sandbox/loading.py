"""Loading files into a sandbox as one step of its history, as the command line would into a new cluster."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sandbox import sandboxes
from sandbox.advice import trial
from sandbox.advice.imports import ImportReport, report_on
from sandbox.engine.actions import Action, Import, Result, Until
from sandbox.formats.errors import InputError
from sandbox.formats.planning import Assumptions, Plan, known_in, plan
from sandbox.formats.player import reach
from sandbox.formats.scenarios import is_scenario
from sandbox.formats.sources import Source
from sandbox.history.labels import label_of
from sandbox.slices import deadline
from sandbox.store.turns import changing, locked, stage


class Loaded(NamedTuple):
    plan: Plan
    results: list[Result]  # of all but the imports
    reports: list[ImportReport]


def load(sandbox_id: str, sources: Sequence[Source], assumptions: Assumptions) -> Loaded:
    """The cluster settles between hooks and the like, and is left to the user after the last action."""
    for source in sources:
        if any(map(is_scenario, source.documents)):
            raise InputError("a scenario is played by itself, in a new sandbox", file=source.name)
    with locked(sandbox_id) as sandbox, changing(sandbox) as turn:
        step, pulse = (
            sandboxes.begin_in_the_present(sandbox, turn),
            deadline("load them with `kubesandbox run --open`"),
        )
        loaded = Loaded(plan([sources], assumptions, known_in(turn.sim)), [], [])
        done: list[tuple[Action, list[Result]]] = []
        for group in loaded.plan.groups:
            if done:
                trial.settle(turn.sim, pulse)
                sandbox.anchored_at = time.time()
            for action in group:
                if done:
                    stage(sandbox, turn)
                results = sandboxes.perform(turn, action)
                done.append((action, results))
                if isinstance(action, Import):
                    loaded.reports.append(
                        report_on(turn.sim, action.objects, results, turn.sim.cluster.events, pulse)
                    )
                    stage(sandbox, turn)
                    reach(turn.sim, Until(turn.sim.now), pulse)
                else:
                    loaded.results.extend(results)
                    stage(sandbox, turn)
        step.label = _label(done) if done else "Found nothing to apply"
    return loaded


def _label(done: list[tuple[Action, list[Result]]]) -> str:
    """After the largest action, with all that actions of its kind did."""
    main, _ = max(done, key=lambda each: len(each[1]))
    return label_of(
        main, [result for action, results in done if type(action) is type(main) for result in results]
    )
