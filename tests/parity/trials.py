"""Random scenarios, played on real Kubernetes and on the engine.

Both sides toss coins, and real controllers race. So a scenario holds when some seed of the engine gives
every fact of one real run or, failing that, every fact that all the real runs agree on.
"""

import json
from contextlib import ExitStack
from itertools import product
from typing import NamedTuple

import yaml

from tests.parity.case import Case
from tests.parity.generate import scenario
from tests.parity.real import real_cluster
from tests.parity.record import agreed, play
from tests.parity.simulated import differences

_ENGINE_SEEDS = 16
_SHUT_DOWNS = (None, "0s")  # the stand-in stops a pod so soon that it races the pod's replacement
_HASTY = 1.5  # seconds of quiet for a first run; a difference is replayed with the usual patience


class Outcome(NamedTuple):
    facts: int
    varying: int
    differences: list


class Trial:
    """Its scenario and its real runs are kept in a folder, so a changed engine needs no control plane."""

    def __init__(self, folder, seed):
        file = folder / f"random-{seed}.yaml"
        if not file.exists():
            file.write_text(yaml.safe_dump(json.loads(json.dumps(scenario(seed))), sort_keys=False))
        self.case, self._runs_file = Case(file), file.with_suffix(".json")
        self.runs = json.loads(self._runs_file.read_bytes()) if self._runs_file.exists() else []

    def play_on(self, cluster):
        hasty = not self.runs and '"Job"' not in json.dumps(self.case.steps)
        self.runs.append(play(cluster, self.case.steps, quiet=_HASTY if hasty else None)[0])
        self._runs_file.write_text(json.dumps(self.runs))

    def outcome(self):
        steady, varied = agreed(self.runs)
        answers = [(run, 0) for run in self.runs] + ([(steady, len(varied))] if varied else [])
        for answer, varying in answers:
            found = self._closest(answer)
            outcome = Outcome(sum(map(len, answer)), varying, found)
            if not found:
                break
        return outcome

    def _closest(self, answer):
        misses = []
        for shut_down, seed in product(_SHUT_DOWNS, range(_ENGINE_SEEDS)):
            misses.append(differences(self.case.steps, answer, seed, shut_down))
            if not misses[-1]:
                return []
        return max(misses, key=lambda found: (found[0].step, -len(found)))


def play_as_needed(folder, seeds, most_runs):
    """Play each scenario once on one control plane, and again while it differs."""
    with ExitStack() as stack:
        cluster = None
        for seed in seeds:
            trial = Trial(folder, seed)
            while len(trial.runs) < most_runs and (not trial.runs or trial.outcome().differences):
                cluster = cluster or stack.enter_context(real_cluster())
                try:
                    trial.play_on(cluster)
                except TimeoutError as error:
                    print(f"{trial.case.name}: {error}", flush=True)
                    break
