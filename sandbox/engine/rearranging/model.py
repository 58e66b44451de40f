"""Where pods could end up, as a CP-SAT model.

It knows nothing of the order of the moves, and only some of what spread and pod affinity demand. So it
allows every plan that would work and some that would not: its minimum is a bound, and its answers are
candidates.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import floor
from typing import NamedTuple

import numpy as np

from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.indexes.nodes import Mask
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.rearranging.pins import spare_failures
from sandbox.engine.rearranging.plans import Effort, Goal
from sandbox.engine.rearranging.relations import domains, rivals, seeks_company, swayed
from sandbox.engine.rearranging.solver import Program, ones
from sandbox.engine.rearranging.survey import NEVER, Mover, Survey, holds


class Scope(NamedTuple):
    """The part of the cluster that a model may change."""

    movers: Sequence[Mover]
    landings: dict[int, Mask] | None = None  # by template; None for the whole cluster


class Arrangement(NamedTuple):
    destinations: dict[str, int]  # of the pods to evict
    hosts: dict[str, int]  # of the waiting pods
    emptied: tuple[int, ...]  # if the model chose them


class Model:
    """Pods of one template are interchangeable, so it only counts how many arrive on each node."""

    def __init__(self, survey: Survey, scope: Scope, placed: Sequence[str] = ()) -> None:
        self.survey, self.board, self.scope, self._placed = survey, survey.board, scope, placed
        self.program = Program()
        self.moved = {mover.key: self.program.variable() for mover in scope.movers}
        self._wanted = Counter(self.board.shape(key).template.id for key in placed)
        self._movers_of: dict[int, list[Mover]] = defaultdict(list)
        for mover in scope.movers:
            self._movers_of[mover.successor.template.id].append(mover)
        shapes = [*map(self.board.shape, placed), *(mover.successor for mover in scope.movers)]
        self._shapes = {shape.template.id: shape for shape in shapes}
        self._room = survey.room_without(np.array([key in self.moved for key in survey.movers], np.bool_))
        self.arriving: dict[int, dict[int, int]] = {}  # template -> row -> variable
        self._present: dict[tuple[int, str, int], int] = {}
        self._emptied: dict[int, int] = {}
        self._unit = 1  # what one of the things counted costs: more than all the tie-breaks together
        for template, shape in self._shapes.items():
            self._arrivals(template, shape)
        for template, shape in self._shapes.items():
            self._keep_apart(template, shape)
            if seeks_company(self.board.cluster, shape):
                self._keep_company(template, shape)
        self._fit_resources()
        self._spare_jobs()

    def _arrivals(self, template: int, shape: PodShape) -> None:
        program, movers = self.program, self._movers_of[template]
        possible = self.board.reach(shape) & holds(self._room, self.survey.needs([shape]))[0]
        if self.scope.landings is not None:
            possible &= self.scope.landings[template]
        needing: list[tuple[int, Mask]] = []
        for key, near in self.survey.in_the_way(shape):
            if key in self.moved:
                needing.append((self.moved[key], near))
            else:
                possible &= ~near
        most = len(movers) + self._wanted[template]
        self.arriving[template] = arriving = {
            row: program.variable(most) for row in np.flatnonzero(possible).tolist()
        }
        leaving = [self.moved[mover.key] for mover in movers]
        program.exactly(ones(arriving.values()) + ones(leaving, -1), self._wanted[template])
        for moved, near in needing:
            program.at_most([*ones(each for row, each in arriving.items() if near[row]), (moved, -most)], 0)
        for mover in movers:
            if mover.row in arriving:  # no pod comes back
                program.at_most([(arriving[mover.row], 1)], 0, when=self.moved[mover.key])
        for first, second in pairwise(movers):
            if (first.row, first.shape) == (second.row, second.shape):
                program.at_most([(self.moved[second.key], 1), (self.moved[first.key], -1)], 0)

    def _keep_apart(self, template: int, shape: PodShape) -> None:
        """Among the pods that arrive."""
        for group, label in rivals(self.board.cluster, shape):
            other = group.shape.template.id
            if other not in self.arriving or other < template:
                continue
            theirs = self._by_domain(other, label)
            for domain, mine in self._by_domain(template, label).items():
                if other == template:
                    self.program.at_most(ones(mine), 1)
                elif domain in theirs:
                    self.program.at_most(
                        ones(theirs[domain]), 0, when=self._any(template, label, domain, mine)
                    )

    def _by_domain(self, template: int, label: str) -> dict[int, list[int]]:
        domain_of, found = domains(self.board.cluster, label).tolist(), defaultdict(list)
        for row, variable in self.arriving[template].items():
            if domain_of[row]:
                found[domain_of[row]].append(variable)
        return found

    def _any(self, template: int, label: str, domain: int, arrivals: list[int]) -> int:
        if (template, label, domain) not in self._present:
            self._present[template, label, domain] = present = self.program.variable()
            self.program.at_most(ones(arrivals), 0, when=~present)
        return self._present[template, label, domain]

    def _keep_company(self, template: int, shape: PodShape) -> None:
        """What spread or affinity refuses now stays refused, unless a pod that they count changes place."""
        board, cluster = self.board, self.board.cluster
        if any(each != template and swayed(cluster, shape, self._shapes[each]) for each in self._wanted):
            return
        counted = [mover.key for mover in self.scope.movers if swayed(cluster, shape, mover.shape)]

        def allowed(but: str) -> list[tuple[int, int]]:
            company = board.company(shape)
            arrivals = [each for row, each in self.arriving[template].items() if company[row]]
            return ones(arrivals) + ones(self.moved[key] for key in counted if key != but)

        if self._wanted[template]:
            self.program.at_least(allowed(but=""), 1)
            return
        for mover in self._movers_of[template]:
            with board.trying():
                board.lift(mover.key, shape)
                self.program.at_least([*allowed(but=mover.key), (self.moved[mover.key], -1)], 0)

    def _fit_resources(self) -> None:
        survey = self.survey
        changes: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for template, arriving in self.arriving.items():
            need = survey.need(self._shapes[template])
            for row, variable in arriving.items():
                changes[row].append((variable, need))
        for mover in self.scope.movers:
            changes[mover.row].append((self.moved[mover.key], [-each for each in survey.need(mover.shape)]))
        for row, there in sorted(changes.items()):
            for position, free in enumerate(survey.free[row].tolist()):
                self.program.at_most([(variable, need[position]) for variable, need in there], max(free, 0))

    def _spare_jobs(self) -> None:
        by_job: dict[str, list[int]] = defaultdict(list)
        for mover in self.scope.movers:
            job = find_owner(self.board.cluster, mover.shape.owner, mover.shape.namespace)
            if job and job.kind == "Job":
                by_job[job.key].append(self.moved[mover.key])
        for key, moved in by_job.items():
            spare = spare_failures(self.board.cluster.resources[key])
            self.program.at_most(ones(moved), int(min(spare, len(moved))))

    # Asking

    def seek_fewest_moves(self, goal: Goal) -> None:
        """Between plans of one length, spare the pods that lose work or have an identity."""
        for row in goal.emptied:
            self._empty(row, when=None)
        awkward = {m.key for m in self.scope.movers if m.shape.owner and m.shape.owner.kind != "ReplicaSet"}
        self._unit = len(awkward) + 1
        self.program.minimise((each, self._unit + (key in awkward)) for key, each in self.moved.items())

    def seek_most_emptied(self, rows: Sequence[int]) -> None:
        """And then the fewest moves."""
        self._emptied = {row: self.program.variable() for row in rows}
        for row, emptied in self._emptied.items():
            self._empty(row, when=emptied)
        self._unit = len(self.moved) + 1
        self.program.minimise(ones(self._emptied.values(), -self._unit) + ones(self.moved.values()))

    def _empty(self, row: int, *, when: int | None) -> None:
        leaving = [self.moved[mover.key] for mover in self.survey.on_row[row]]
        arrivals = [arriving[row] for arriving in self.arriving.values() if row in arriving]
        self.program.at_most(ones(arrivals) + ones(leaving, -1), -len(leaving), when=when)

    def limit(self, moves: int) -> None:
        self.program.at_most(ones(self.moved.values()), moves)

    def rule_out(self, evicted: Iterable[str]) -> None:
        """Exactly this set of pods."""
        chosen = set(evicted)
        terms = [(variable, 1 if key in chosen else -1) for key, variable in self.moved.items()]
        self.program.at_most(terms, len(chosen) - 1)

    def solve(self, effort: Effort) -> tuple[Arrangement | None, int]:
        """The best that it found, and a bound on the rest: on moves, or on minus the nodes emptied."""
        values, bound = self.program.solve(effort)
        least = floor(min(max(bound / self._unit, -NEVER), NEVER))
        return (None if values is None else self._arrangement(values)), least

    def _arrangement(self, values: list[int]) -> Arrangement:
        rows = {
            template: [row for row, variable in arriving.items() for _ in range(values[variable])]
            for template, arriving in self.arriving.items()
        }
        hosts = {key: rows[self.board.shape(key).template.id].pop() for key in self._placed}
        evicted = [mover for mover in self.scope.movers if values[self.moved[mover.key]]]
        destinations = {mover.key: rows[mover.successor.template.id].pop() for mover in evicted}
        return Arrangement(
            destinations, hosts, tuple(row for row, each in self._emptied.items() if values[each])
        )
