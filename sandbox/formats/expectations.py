"""`expect` steps: what a scenario claims about the cluster, and whether it is so."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from sandbox.engine.actions import Result
from sandbox.engine.records import Json
from sandbox.formats.fields import Form, Targeted, read_form
from sandbox.formats.limits import plain_copy
lazy from sandbox.engine.simulation import Simulation

_EXAMPLES = 3


class Verdict(msgspec.Struct, frozen=True):
    holds: bool
    wanted: str
    seen: str


class ExpectRefusal(Form, kw_only=True):
    refused: Annotated[int, msgspec.Meta(ge=400, le=599)]
    message: str = ""

    def judge(self, sim: Simulation, last_results: Sequence[Result]) -> Verdict:
        matches = [r for r in last_results if r.code == self.refused and self.message in r.message]
        answers = [f"{result.code} {result.message}" for result in matches or last_results]
        saying = f' saying "{self.message}"' if self.message else ""
        return Verdict(bool(matches), f"a {self.refused} refusal{saying}", _some(answers) or "no answer")


class ExpectObjects(Targeted, kw_only=True):
    count: Annotated[int, msgspec.Meta(ge=0)] = 1
    has: Json = msgspec.field(default_factory=dict)

    def judge(self, sim: Simulation, last_results: Sequence[Result]) -> Verdict:
        found = sim.find(self.target())
        others = [item for item in found if not contains(item, self.has)]
        matches = len(found) - len(others)
        seen = f"{matches} of {len(found)} match" if found and self.has else f"{len(found)} found"
        if matches < self.count and others:
            parts = [f"{item['metadata']['name']} has {_spell(_part(item, self.has))}" for item in others]
            seen += f"; {_some(parts)}"
        return Verdict(matches == self.count, self._wanted(), seen)

    def _wanted(self) -> str:
        if self.name and self.count <= 1:
            subject = f"{'' if self.count else 'no '}{self.kind} {self.name}"
        else:
            subject = f"{self.count} {self.kind}{'' if self.count == 1 else 's'}"
            subject += f" ({which})" if (which := self.name or self.selector) else ""
        if self.namespace not in ("", "default"):
            subject += f" in {self.namespace}"
        return f"{subject} with {_spell(self.has)}" if self.has else subject


Expectation = ExpectRefusal | ExpectObjects


def read_expectation(value: Any) -> Expectation:
    """Read what follows `expect:`."""
    value = plain_copy(value)
    if isinstance(value, dict) and value.keys() & {"refused", "message"}:
        return read_form(value, ExpectRefusal)
    expectation = read_form(value, ExpectObjects)
    expectation.target()
    return expectation


def contains(actual: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(actual, dict) and all(contains(actual.get(key), w) for key, w in wanted.items())
    if isinstance(wanted, list):
        return isinstance(actual, list) and all(any(contains(a, w) for a in actual) for w in wanted)
    return bool(actual == wanted)


def _part(actual: Any, wanted: Any) -> Any:
    """As much of `actual` as `wanted` asks about."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        return {key: _part(actual.get(key), item) for key, item in wanted.items()}
    if isinstance(wanted, list) and isinstance(actual, list) and wanted:
        return [_part(item, wanted[0]) for item in actual]
    return actual


def _spell(value: Any, prefix: str = "") -> str:
    """A short spelling for people: `status.phase=Failed, spec.taints=[key=gpu]`."""
    if isinstance(value, dict) and value:
        return ", ".join(_spell(item, f"{prefix}.{key}" if prefix else key) for key, item in value.items())
    if isinstance(value, list):
        text = f"[{'; '.join(map(_spell, value))}]"
    elif isinstance(value, str) and value[:1].isalpha() and " " not in value:
        text = value
    else:  # quoted, so that "2" and 2 can be told apart
        text = msgspec.json.encode(value).decode()
    return f"{prefix}={text}" if prefix else text


def _some(lines: list[str]) -> str:
    more = [f"and {len(lines) - _EXAMPLES} more"] if len(lines) > _EXAMPLES else []
    return "; ".join(lines[:_EXAMPLES] + more)
