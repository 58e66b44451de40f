"""Reading and writing `status.conditions`."""

from sandbox.engine.objects.durations import timestamp
from sandbox.engine.records import Json


def condition(status: Json, name: str) -> Json:
    """The condition of that type, or an empty mapping."""
    for entry in status.get("conditions", ()):
        if entry.get("type") == name:
            found: Json = entry
            return found
    return {}


def holds(status: Json, name: str) -> bool:
    return condition(status, name).get("status") == "True"


def renewed(old: Json, now: int, name: str, state: str, reason: str, message: str, **more: str) -> Json:
    """The condition that takes the place of `old`. Its transition time moves only when its state does."""
    since = old.get("lastTransitionTime") if old.get("status") == state else None
    return {
        "type": name,
        "status": state,
        **more,
        "lastTransitionTime": since or timestamp(now),
        "reason": reason,
        "message": message,
    }


def with_condition(
    status: Json, now: int, name: str, state: str, reason: str, message: str, **more: str
) -> Json:
    """A copy of `status` with the condition set."""
    old, present = condition(status, name), status.get("conditions", [])
    new = renewed(old, now, name, state, reason, message, **more)
    return {**status, "conditions": [new if c is old else c for c in present] if old else [*present, new]}


def without_condition(status: Json, name: str) -> Json:
    if not condition(status, name):
        return status
    rest = {field: value for field, value in status.items() if field != "conditions"}
    others = [entry for entry in status["conditions"] if entry.get("type") != name]
    return {**rest, "conditions": others} if others else rest
