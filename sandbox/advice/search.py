"""Trying candidates on forks, alone and then in chains, and keeping those that work."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sandbox.advice import health
from sandbox.advice.case import Case
from sandbox.advice.fixes import room
from sandbox.advice.fixes.candidates import candidates
from sandbox.advice.fixes.change import Change, Tier, actions_of, final_manifest
from sandbox.advice.refusals import refused_case
from sandbox.advice.trial import Outcome, play, settle
from sandbox.advice.trouble import Trouble, troubles
from sandbox.advice.types import Report, Subject
from sandbox.engine.events.wording import listed
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation

_LONGEST_CHAIN = 4
_TRIALS_FOR_ONE = 40
_WORK = 300_000  # objects copied into forks for one answer; a count, so that the answer never varies
_FEWEST_TRIALS, _MOST_TRIALS = 12, 600
_TURNS_IN_A_TRIAL = 100  # a cluster with busy loops is charged for looking ahead through them
_TRIALS_IN_A_PLAN = 4  # what a search for a rearrangement is charged
_FOR_BYSTANDERS = ("raise-quota", "add-node")
Chain = tuple[Change, ...]


class Bench:
    """The cluster that one answer is about, and the trials that are left to spend on it."""

    def __init__(self, sim: Simulation, report: Report) -> None:
        self.present, self._report = sim, report
        self._progress = (0, 1, "Letting the cluster settle")
        self.settled = sim.fork()
        settle(self.settled, self.pulse)
        self._events = self.settled.take_events()
        size = len(sim.cluster.pods) + len(sim.cluster.resources)
        self.trials_left = min(max(_WORK // size, _FEWEST_TRIALS), _MOST_TRIALS)
        self._most_charged = self.trials_left // _FEWEST_TRIALS - 1

    def announce(self, done: int, total: int, doing: str) -> None:
        self._progress = done, total, doing
        self.pulse()

    def pulse(self, *_inner_progress: object) -> None:
        self._report(*self._progress)

    @cached_property
    def troubles(self) -> list[Trouble]:
        return troubles(self.settled)

    @cached_property
    def future(self) -> health.Future:
        return health.future(self.settled, self.pulse)

    @cached_property
    def harmed_anyway(self) -> set[Subject]:
        return {*health.harmed(self._events, self.settled.cluster), *self.future.harmed}

    def play(self, actions: Sequence[Json]) -> Outcome:
        """From the present and not from the settled fork, since that is where the user will apply them."""
        self.trials_left -= 1
        outcome = play(self.present, actions, before=self.troubles, pulse=self.pulse)
        self.trials_left -= min(outcome.fork.turns_undone // _TURNS_IN_A_TRIAL, self._most_charged)
        return outcome


class Proven(NamedTuple):
    changes: Chain
    actions: list[Json]
    outcome: Outcome

    @property
    def tier(self) -> Tier:
        return max(change.tier for change in self.changes)


class Setback(NamedTuple):
    why: str
    next_case: Case | None = None  # what is still wrong, if a further change might cure it


@dataclass
class Search:
    """Breadth first, so that a change which works alone is never offered as part of a longer chain."""

    bench: Bench
    case: Case
    probe: Sequence[Json] = ()  # for a forecast: what is yet to be done, which has to go well afterwards
    only: Sequence[str] = ()  # the types of change to try, if not all
    proven: list[Proven] = field(default_factory=list)
    rejected: list[tuple[Chain, str]] = field(default_factory=list)
    no_plan: str = ""  # why no rearrangement would do
    cut_short: bool = False
    _tried: list[list[Json]] = field(default_factory=list)

    def run(self) -> Search:
        waiting: deque[tuple[Chain, Case]] = deque([((), self.case)])
        while waiting and not self.cut_short:
            chain, case = waiting.popleft()
            for longer in self._extensions(chain, case):
                setback = self._try(longer)
                next_case = setback.next_case if setback and len(longer) < _LONGEST_CHAIN else None
                if next_case and (next_case.subject, next_case.signature) != (case.subject, case.signature):
                    waiting.append((longer, next_case))
        self.proven.sort(key=lambda each: (each.tier, len(each.outcome.stopped), len(each.changes)))
        return self

    def _extensions(self, chain: Chain, case: Case) -> Iterator[Chain]:
        for change in self._changes(chain, case):
            if self.bench.trials_left <= 0 or len(self._tried) >= _TRIALS_FOR_ONE:
                self.cut_short = True
                return
            if self._is_worth_trying(chain, change, case):
                yield (*chain, change)

    def _changes(self, chain: Chain, case: Case) -> Iterator[Change]:
        if not chain and not case.refusal and case.as_sent:
            yield Change("apply-again", "Apply it again")
            return
        yield from candidates(case)
        crowded = case.obstacles and room.others_are_in_the_way(case.obstacles)
        if crowded and not case.wedged and self._is_worth_trying(chain, Change("rearrange", ""), case):
            self.bench.trials_left -= _TRIALS_IN_A_PLAN
            plan = room.rearranging(case, self.bench.pulse)
            if isinstance(plan, Change):
                yield plan
            elif not chain:
                self.no_plan = plan

    def _is_worth_trying(self, chain: Chain, change: Change, case: Case) -> bool:
        if self.only and change.type not in self.only:
            return False
        if case.subject.name != self.case.subject.name and change.type not in _FOR_BYSTANDERS:
            return False
        if change.type == "rollback" and final_manifest([c for c in chain if c.type != "resume"]):
            return False
        types = {each.type for each in (*chain, change)}
        if any({each.type for each in found.changes} <= types for found in self.proven):
            return False
        # A chain has to be better than a fix in hand, or at least begin with the cause.
        tier = max(each.tier for each in (*chain, change))
        return not chain or all(
            tier < found.tier
            or (tier == Tier.CAUSE and found.changes[0].type != chain[0].type)
            or self._is_sibling(chain, tier, found)
            for found in self.proven
        )

    @staticmethod
    def _is_sibling(chain: Chain, tier: Tier, found: Proven) -> bool:
        return found.changes[:-1] == chain or (
            len(found.changes) > len(chain) and tier == found.tier == Tier.CAUSE
        )

    def _try(self, chain: Chain) -> Setback | None:
        actions = actions_of(self.case, chain)
        if not actions or actions in self._tried:
            return None
        self._tried.append(actions)
        outcome = self.bench.play(actions)
        probed = outcome.then(self.probe, self.bench.pulse) if self.probe else outcome
        setback = self._judge(chain, actions, probed)
        if setback:
            self.rejected.append((chain, setback.why))
        else:
            self.proven.append(Proven(chain, actions, outcome))
        return setback

    def _judge(self, chain: Chain, actions: list[Json], outcome: Outcome) -> Setback | None:
        manifest, cluster = final_manifest(chain) or self.case.manifest, outcome.fork.cluster
        subject = Subject(manifest["kind"], self.case.subject.namespace, self.case.subject.name)
        if outcome.refusals:
            refusal = outcome.refusals[0]
            own = "apply" in actions[-1] and (refusal.kind, refusal.name) == (subject.kind, subject.name)
            again = refused_case(outcome.fork, manifest) if own else None
            return Setback(f"the API server refuses it: {refusal.message}", again)
        if not health.runs_well(cluster, subject):
            return Setback("it still does not run", Case.of(outcome.fork, subject))
        if lost := _lost_for_good(outcome, actions):
            return Setback(f"it would cost the bare pod {listed(lost)}, which nothing replaces")
        if stuck := [each for each in outcome.new if (each.kind, each.name) != (subject.kind, subject.name)]:
            first = Subject(stuck[0].kind, stuck[0].namespace, stuck[0].name)
            return Setback(
                f"it leaves {listed([each.name for each in stuck])} stuck", Case.of(outcome.fork, first)
            )
        return self._judge_over_time(subject, outcome)

    def _judge_over_time(self, subject: Subject, outcome: Outcome) -> Setback | None:
        later = health.future(outcome.fork, self.bench.pulse)
        during = health.harmed(outcome.events, outcome.fork.cluster, outcome.origin.cluster)
        case = Case.of(later.sim, subject)
        # Its old pods may well die once more while they are being replaced.
        if subject in later.harmed or (subject in during and case and case.casualty):
            return Setback("it is evicted or OOM-killed later on", case)
        others = {*during, *later.harmed} - self.bench.harmed_anyway - {subject, self.case.subject}
        if others:
            return Setback(f"it gets {listed(sorted(each.name for each in others))} evicted or OOM-killed")
        return None


def _lost_for_good(outcome: Outcome, actions: list[Json]) -> list[str]:
    cluster = outcome.origin.cluster
    deleted = {action["delete"]["name"] for action in actions if "delete" in action}
    return [pod.name for pod in outcome.stopped if not cluster.shape(pod).owner and pod.name not in deleted]
