"""Label selectors, in their object and their text forms."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from sandbox.engine.records import Json, Labels

_KEY = r"[A-Za-z0-9][\w./-]*"
_TERM = re.compile(
    rf"\s*(?:!\s*(?P<absent>{_KEY})|(?P<key>{_KEY})"
    r"(?:\s*(?P<sign>==|!=|=|>|<)\s*+(?P<value>[\w.-]*)|\s+(?P<word>in|notin)\s*\((?P<values>[\w.,\s-]*)\))?)"
    r"\s*(?:,(?!\s*$)|$)",
    re.ASCII,
)
_OPERATORS = {"=": "In", "==": "In", "in": "In", "!=": "NotIn", "notin": "NotIn", ">": "Gt", "<": "Lt"}
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_LONGEST = 100_000


class Requirement(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...] = ()

    def matches(self, labels: Mapping[str, str]) -> bool:
        value = labels.get(self.key)
        match self.operator:
            case "In":
                return value in self.values
            case "NotIn":
                return value not in self.values
            case "Exists":
                return value is not None
            case "DoesNotExist":
                return value is None
        if len(self.values) != 1 or not (
            _INTEGER.fullmatch(value or "") and _INTEGER.fullmatch(self.values[0])
        ):
            return False
        difference = int(value or 0) - int(self.values[0])
        return difference > 0 if self.operator == "Gt" else difference < 0


class Selector(NamedTuple):
    """Matches labels that meet every requirement, so one without requirements matches everything."""

    requirements: tuple[Requirement, ...] = ()

    @staticmethod
    def of(selector: Json | None) -> Selector:
        """From a LabelSelector. A missing one matches nothing."""
        if selector is None:
            return NOTHING
        by_label = Selector.of_labels(selector.get("matchLabels") or {})
        if expressions := selector.get("matchExpressions"):
            return by_label & Selector.of_expressions(expressions)
        return by_label

    @staticmethod
    def of_labels(labels: Labels) -> Selector:
        return Selector(tuple([Requirement(key, "In", (value,)) for key, value in labels.items()]))

    @staticmethod
    def of_expressions(expressions: list[Json]) -> Selector:
        return Selector(
            tuple(
                Requirement(e.get("key", ""), e.get("operator", ""), tuple(e.get("values", ())))
                for e in expressions
            )
        )

    @staticmethod
    @lru_cache(maxsize=256)
    def parse(text: str) -> Selector:
        if len(text) > _LONGEST:
            raise ValueError(f"a selector may have at most {_LONGEST:,} characters")
        requirements, position, text = [], 0, text.strip()
        while position < len(text):
            term = _TERM.match(text, position)
            if not term:
                raise ValueError(f'"{text}" is not a label selector such as app=web or tier in (db,cache)')
            position = term.end()
            if term["absent"]:
                requirements.append(Requirement(term["absent"], "DoesNotExist"))
            elif operator := term["sign"] or term["word"]:
                values = tuple(value.strip() for value in (term["value"] or term["values"] or "").split(","))
                requirements.append(Requirement(term["key"], _OPERATORS[operator], values))
            else:
                requirements.append(Requirement(term["key"], "Exists"))
        return Selector(tuple(requirements))

    def matches(self, labels: Mapping[str, str]) -> bool:
        for requirement in self.requirements:  # noqa: SIM110 - three times faster than all()
            if not requirement.matches(labels):
                return False
        return True

    def __and__(self, other: Selector) -> Selector:
        return Selector(self.requirements + other.requirements)


NOTHING = Selector((Requirement("", "In"),))
EVERYTHING = Selector()
