"""Actions and runs back into a scenario's steps, which read as the same actions."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from sandbox.engine import actions
from sandbox.engine.actions import Action, Preconditions, Target
from sandbox.engine.objects.durations import exact_duration
from sandbox.engine.records import SECOND, Json
from sandbox.formats.limits import MAX_SECONDS
from sandbox.formats.scenarios import API_VERSION
from sandbox.formats.yaml_out import to_yaml


class Mark(NamedTuple):
    """How far the cluster had run when an action was taken."""

    now: int
    turns: int
    busy: bool  # with more to do at that very moment
    action: Action | None  # None for the present


def scenario_for(title: str, seed: int, start: Mark, marks: Iterable[Mark]) -> Json:
    steps: list[Json] = []
    for mark in marks:
        steps += _runs(start, mark)
        steps += [step_for(mark.action)] if mark.action else []
        start = mark
    if not any("run" in step for step in steps):  # or else it would settle after each action
        steps.append({"run": {"seconds": 0, "turns": 0}})
    head = {"apiVersion": API_VERSION, "kind": "Scenario"} | ({"title": title} if title else {})
    return head | {"seed": seed, "steps": steps}


def _runs(start: Mark, end: Mark) -> Iterator[Json]:
    left, turns = end.now - start.now, end.turns - start.turns
    if not left and not turns:
        return
    while left > MAX_SECONDS * SECOND:
        # Such a stretch ends at rest, unless it is cut short in its last moment, which is then completed.
        left -= MAX_SECONDS * SECOND
        end = end._replace(busy=False)
        yield {"run": {"seconds": MAX_SECONDS}}
    seconds = left // SECOND if left % SECOND == 0 else left / SECOND
    yield {"run": {"seconds": seconds} | ({"turns": turns} if end.busy else {})}


def step_for(action: Action) -> Json:
    match action:
        case actions.Import(objects=objects):
            return {"import": objects}
        case actions.Apply(objects=objects, like_kubectl=False):
            return {"apply": objects}
        case actions.Apply(objects=objects, manager="", replacing=False):
            return {"apply": "---\n".join(map(to_yaml, objects))}
        case actions.Use():
            return {"use": _target(action.target) | _usage(action)}
        case actions.Delete(
            target=Target(names=None),
            grace=None,
            orphan=False,
            preconditions=Preconditions(uid=None, resource_version=None),
        ):
            return {"delete": _target(action.target) | _set(force=action.force)}
        case actions.Patch(target=Target(names=None), subresource="", validation="Warn", strategic=True):
            return {"patch": _target(action.target) | {"patch": action.patch}}
        case actions.Resize():
            return {"resize": _target(action.target) | {"patch": action.patch}}
        case actions.Evict(
            target=Target(names=None),
            grace=None,
            preconditions=Preconditions(uid=None, resource_version=None),
        ):
            return {"evict": _target(action.target)}
        case actions.Bind(preconditions=Preconditions(uid=None, resource_version=None)):
            return {"bind": _target(action.target) | {"node": action.node}}
        case actions.Finish():
            return {"finish": _target(action.target) | _set(exitCode=action.exit_code)}
        case actions.Drain():
            return {
                "drain": _target(action.target, "Node")
                | _set(force=action.force, deleteEmptydirData=action.delete_emptydir_data)
            }
        case actions.Fail() | actions.Recover():
            return {type(action).__name__.lower(): _target(action.target, "Node")}
    return {"request": msgspec.to_builtins(action)}


def _set(**fields: object) -> Json:
    return {field: value for field, value in fields.items() if value}


def _target(target: Target, usual_kind: str = "Pod") -> Json:
    kind = {} if target.kind == usual_kind else {"kind": target.kind}
    namespace = {} if target.namespace == "default" else {"namespace": target.namespace}
    return kind | namespace | _set(name=target.name, selector=target.selector)


def _usage(use: actions.Use) -> Json:
    amounts = {"memory": use.memory, "cpu": use.cpu and f"{use.cpu}m", "ephemeralStorage": use.storage}
    where = _set(over=use.over and exact_duration(use.over), container=use.container, volume=use.volume)
    return {field: amount for field, amount in amounts.items() if amount is not None} | where
