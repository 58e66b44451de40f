"""Integer programs for CP-SAT.

They are written straight into the solver's own model, because OR-Tools' usual front end imports pandas,
which takes longer than most plans do.
"""

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

lazy from ortools.sat.python import cp_model_helper

from sandbox.engine.rearranging.plans import Effort

Terms = Iterable[tuple[int, int]]
"""Variables and their coefficients."""

_UNITS_PER_SECOND = 40_000  # of the solver's deterministic time, which counts work and reads no clock
_MOST_AT_ONCE = 4000  # units: a solve cannot be interrupted, so each is kept short
_LOWEST = -(2**63)


class Solution(NamedTuple):
    values: list[int] | None
    bound: float  # no solution costs less; infinite when it is proven that there is none


class Program:
    def __init__(self) -> None:
        self._sat = cp_model_helper
        self._model = cp_model_helper.CpModelProto()
        self._variables = 0

    def variable(self, most: int = 1) -> int:
        self._model.variables.add().domain.extend((0, most))
        self._variables += 1
        return self._variables - 1

    def at_most(self, terms: Terms, limit: int, *, when: int | None = None) -> None:
        pairs = [(variable, weight) for variable, weight in terms if weight]
        divisor = gcd(*[weight for _, weight in pairs]) or 1  # sums of bytes could overflow
        constraint = self._model.constraints.add()
        if when is not None:
            constraint.enforcement_literal.append(when)
        linear = constraint.linear
        linear.vars.extend([variable for variable, _ in pairs])
        linear.coeffs.extend([weight // divisor for _, weight in pairs])
        linear.domain.extend((_LOWEST, limit // divisor))

    def at_least(self, terms: Terms, limit: int) -> None:
        self.at_most([(variable, -weight) for variable, weight in terms], -limit)

    def exactly(self, terms: Terms, total: int) -> None:
        pairs = list(terms)
        self.at_most(pairs, total)
        self.at_least(pairs, total)

    def minimise(self, terms: Terms) -> None:
        for variable, weight in terms:
            self._model.objective.vars.append(variable)
            self._model.objective.coeffs.append(weight)

    def solve(self, effort: Effort) -> Solution:
        parameters = self._sat.SatParameters()
        parameters.num_workers = 1
        parameters.random_seed = 1
        parameters.catch_sigint_signal = False
        parameters.cp_model_probing_level = 0
        parameters.max_presolve_iterations = 1
        parameters.max_deterministic_time = min(max(effort.left, 1), _MOST_AT_ONCE) / _UNITS_PER_SECOND
        solver = self._sat.SolveWrapper()
        solver.set_parameters(parameters)
        response = solver.solve(self._model)  # type: ignore[no-untyped-call]
        effort.spend(20 + self._variables // 4 + int(response.deterministic_time * _UNITS_PER_SECOND))
        status = self._sat.CpSolverStatus
        if response.status == status.INFEASIBLE:
            return Solution(None, float("inf"))
        if response.status in (status.OPTIMAL, status.FEASIBLE):
            return Solution(list(response.solution), response.best_objective_bound)
        return Solution(None, float("-inf"))


def ones(variables: Iterable[int], weight: int = 1) -> list[tuple[int, int]]:
    return [(variable, weight) for variable in variables]
