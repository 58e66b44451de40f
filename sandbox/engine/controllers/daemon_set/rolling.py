"""A DaemonSet's rolling update: delete first within maxUnavailable, or create first within maxSurge."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sandbox.engine.controllers.daemon_set.survey import Survey
from sandbox.engine.objects.metadata import scaled
from sandbox.engine.records import Json, Pod


class Moves(NamedTuple):
    create_on: list[str]
    delete: list[Pod]


def surge_of(strategy: Json, nodes: int) -> int:
    rolls = strategy["type"] == "RollingUpdate"
    return scaled(strategy["rollingUpdate"]["maxSurge"], nodes, round_up=True) if rolls else 0


def roll(survey: Survey, strategy: Json) -> Moves:
    nodes = len(survey.wanted)
    if surge := surge_of(strategy, nodes):
        return _create_first(survey, surge)
    return _delete_first(
        survey, scaled(strategy["rollingUpdate"]["maxUnavailable"], nodes, round_up=True) or 1
    )


def _unusual(survey: Survey) -> Iterator[tuple[str, list[Pod], list[Pod]]]:
    for name, pods in survey.unusual.items():
        yield name, *survey.new_and_old([pod for pod in pods if pod.deleted is None])


def _delete_first(survey: Survey, allowance: int) -> Moves:
    broken: list[Pod] = []
    candidates: list[Pod] = []
    for _, new, old in _unusual(survey):
        alone = len(new) + len(old) == 1
        healthy = alone and survey.is_available((new or old)[0])
        allowance -= not healthy
        if alone:
            (candidates if healthy else broken).extend(old)
    allowance = max(allowance, 0)
    candidates += islice(survey.outdated(), allowance)
    return Moves([], broken + candidates[:allowance])


def _create_first(survey: Survey, allowance: int) -> Moves:
    moves, available = Moves([], []), survey.usual
    candidates: list[str] = []
    stranded: list[Pod] = []
    for name, new, old in _unusual(survey):
        if len(new) > 1 or len(old) > 1:
            allowance -= 1
            continue
        available += sum(map(survey.is_available, new + old))
        if old and new:
            if survey.is_available(new[0]):
                moves.delete.extend(old)
            else:
                allowance -= 1
        elif old and name in survey.wanted:
            (candidates if survey.is_available(old[0]) else moves.create_on).append(name)
        elif old and survey.is_available(old[0]):
            stranded += old
    allowance = max(allowance, 0)
    candidates += [pod.node for pod in islice(survey.outdated(), allowance)]
    # An old pod where no new one may start goes only while enough others are available.
    spare = max(available - len(survey.wanted), 0)
    return Moves(moves.create_on + candidates[:allowance], moves.delete + stranded[:spare])
