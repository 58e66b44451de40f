"""Column definitions, and the cells that several kinds have."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from api.kube.tables.ages import Clock
from sandbox.engine.records import Json, Labels

Cells = list[str | int | bool | None]
NONE, UNSET, UNKNOWN = "<none>", "<unset>", "<unknown>"


class Layout(NamedTuple):
    columns: list[Json]
    cells: Callable[[Json, Clock], Cells]


def columns(*names: str, type: str = "string", priority: int = 0) -> list[Json]:
    return [
        {"name": name, "type": type, "format": "", "description": "", "priority": priority} for name in names
    ]


def integers(*names: str) -> list[Json]:
    return columns(*names, type="integer")


def wide(*names: str) -> list[Json]:
    """Shown only with `-o wide`."""
    return columns(*names, priority=1)


NAME = columns("Name")[0] | {"format": "name"}
(AGE,) = columns("Age")
(CREATED_AT,) = columns("Created At", type="date")


def name(item: Json) -> str:
    return str(item["metadata"]["name"])


def age(item: Json, clock: Clock) -> str:
    return clock.since(item["metadata"].get("creationTimestamp"))


def parts(item: Json) -> tuple[Json, Json]:
    """Its spec and its status."""
    return item.get("spec") or {}, item.get("status") or {}


def is_terminating(item: Json) -> bool:
    return "deletionTimestamp" in item["metadata"]


def joined(words: Iterable[str], otherwise: str = NONE) -> str:
    return ",".join(words) or otherwise


def labels_text(labels: Labels | None) -> str:
    return joined(f"{key}={value}" for key, value in sorted((labels or {}).items()))


def selector_text(selector: Json | None) -> str:
    """A LabelSelector as `-l` would take it."""
    selector = selector or {}
    terms = [(key, f"{key}={value}") for key, value in selector.get("matchLabels", {}).items()]
    terms += [(each["key"], _expression_text(each)) for each in selector.get("matchExpressions", ())]
    return joined(text for _, text in sorted(terms, key=lambda term: term[0]))


def _expression_text(expression: Json) -> str:
    key, operator = expression["key"], expression["operator"]
    if operator in ("Exists", "DoesNotExist"):
        return key if operator == "Exists" else f"!{key}"
    return f"{key} {operator.lower()} ({','.join(sorted(expression.get('values', ())))})"
