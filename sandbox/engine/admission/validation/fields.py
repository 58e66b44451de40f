"""Collecting what is wrong with an object, in the API server's words."""

import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from sandbox.engine.objects.annotations import PREFIX, parse_annotation
from sandbox.engine.records import Json, Labels

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_NAME = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]"
_ENDS = "and must start and end with an alphanumeric character"
_MOST_ANNOTATION_BYTES = 262144
_LONGEST_REMEMBERED = 400
NEGATIVE = "must be greater than or equal to 0"


class Problems(list[str]):
    def invalid(self, path: str, value: object, why: str) -> None:
        self.append(f"{path}: Invalid value: {_shown(value)}: {why}")

    def required(self, path: str, why: str = "") -> None:
        self.append(f"{path}: Required value" + (f": {why}" if why else ""))

    def forbidden(self, path: str, why: str) -> None:
        self.append(f"{path}: Forbidden: {why}")

    def duplicate(self, path: str, value: object) -> None:
        self.append(f"{path}: Duplicate value: {_shown(value)}")

    def missing(self, path: str, value: object) -> None:
        self.append(f"{path}: Not found: {_shown(value)}")

    def one_of(self, path: str, value: object, supported: Sequence[str]) -> None:
        if value not in supported:
            choices = ", ".join(map(_shown, supported))
            self.append(f"{path}: Unsupported value: {_shown(value)}: supported values: {choices}")

    def each(self, path: str, value: object, reasons: Sequence[str]) -> None:
        for why in reasons:
            self.invalid(path, value, why)

    def not_negative(self, path: str, holder: Json, *fields: str) -> None:
        for field in fields:
            if holder.get(field, 0) < 0:
                self.invalid(f"{path}.{field}", holder[field], NEGATIVE)

    def between(self, path: str, value: int, least: int, most: int = 2**31 - 1) -> None:
        if not least <= value <= most:
            self.invalid(path, value, f"must be between {least} and {most}, inclusive")

    def immutable(self, path: str, new: object, old: object) -> None:
        if new != old:
            self.invalid(path, new, "field is immutable")


def _shown(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def as_go(value: Json, *fields: str) -> Json:
    """Some messages show the API server's internal struct: every field, capitalised."""
    return {field[0].upper() + field[1:]: value.get(field) for field in fields}


def _remembering(rule: Callable[[str], list[str]]) -> Callable[[str], list[str]]:
    """The same few names come again and again. Long ones are refused, and must not stay in memory."""
    cached = lru_cache(maxsize=4096)(rule)
    return lambda text: cached(text) if len(text) <= _LONGEST_REMEMBERED else rule(text)


def _too_long(text: str, most: int) -> list[str]:
    return [f"must be no more than {most} characters"] if len(text) > most else []


@_remembering
def dns_label(text: str) -> list[str]:
    reasons = _too_long(text, 63)
    if re.fullmatch(_LABEL, text):
        return reasons
    if re.fullmatch(_SUBDOMAIN, text):
        return [*reasons, "must not contain dots"]
    return [
        *reasons,
        f"a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', {_ENDS} "
        f"(e.g. 'my-name',  or '123-abc', regex used for validation is '{_LABEL}')",
    ]


def service_name(text: str) -> list[str]:
    form, reasons = "[a-z]([-a-z0-9]*[a-z0-9])?", _too_long(text, 63)
    if not re.fullmatch(form, text):
        reasons.append(
            "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an "
            "alphabetic character, and end with an alphanumeric character "
            f"(e.g. 'my-name',  or 'abc-123', regex used for validation is '{form}')"
        )
    return reasons


@_remembering
def dns_subdomain(text: str) -> list[str]:
    reasons = _too_long(text, 253)
    if not re.fullmatch(_SUBDOMAIN, text):
        reasons.append(
            f"a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', "
            f"{_ENDS} (e.g. 'example.com', regex used for validation is '{_SUBDOMAIN}')"
        )
    return reasons


@_remembering
def path_segment(text: str) -> list[str]:
    if text in (".", ".."):
        return [f"may not be '{text}'"]
    return [f"may not contain '{sign}'" for sign in "/%" if sign in text] + _too_long(text, 1000)


@_remembering
def qualified_name(text: str) -> list[str]:
    form = (
        f"must consist of alphanumeric characters, '-', '_' or '.', {_ENDS} "
        f"(e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '{_NAME}')"
    )
    *prefixes, name = text.split("/")
    if len(prefixes) > 1:
        prefixed = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
        return [f"a qualified name {form} {prefixed}"]
    reasons = [
        f"prefix part {why}" for p in prefixes for why in (dns_subdomain(p) if p else ["must be non-empty"])
    ]
    name_reasons = _too_long(name, 63) if name else ["must be non-empty"]
    if not re.fullmatch(_NAME, name):
        name_reasons.append(form)
    return reasons + [f"name part {why}" for why in name_reasons]


@_remembering
def label_value(text: str) -> list[str]:
    reasons = _too_long(text, 63)
    if text and not re.fullmatch(_NAME, text):
        reasons.append(
            f"a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', "
            f"{_ENDS} (e.g. 'MyValue',  or 'my_value',  or '12345', "
            f"regex used for validation is '({_NAME})?')"
        )
    return reasons


NAME_RULES: dict[str, Callable[[str], list[str]]] = {
    "Namespace": dns_label,
    "PodDisruptionBudget": path_segment,
    "Service": service_name,
    "StatefulSet": dns_label,
}


def check_own_name(problems: Problems, path: str, holder: Json) -> None:
    """Of a container or a volume."""
    if name := holder.get("name"):
        problems.each(path, name, dns_label(name))
    else:
        problems.required(path)


def check_labels(problems: Problems, path: str, labels: Labels) -> None:
    for key, value in labels.items():
        problems.each(path, key, qualified_name(key))
        problems.each(path, value, label_value(value))


def check_annotations(problems: Problems, path: str, kind: str, annotations: Labels) -> None:
    for key, text in annotations.items():
        problems.each(path, key, qualified_name(key.lower()))
        if key.startswith(PREFIX):
            try:
                parse_annotation(kind, key, text)
            except ValueError as error:
                problems.invalid(f"{path}[{key}]", text, str(error))
    if sum(len(key) + len(text) for key, text in annotations.items()) > _MOST_ANNOTATION_BYTES:
        problems.append(f"{path}: Too long: may not be more than {_MOST_ANNOTATION_BYTES} bytes")


def check_selector(problems: Problems, path: str, selector: Json | None) -> None:
    if not selector:
        return
    check_labels(problems, f"{path}.matchLabels", selector.get("matchLabels", {}))
    for position, expression in enumerate(selector.get("matchExpressions", ())):
        check_expression(problems, f"{path}.matchExpressions[{position}]", expression, numeric=False)


def check_expression(
    problems: Problems, path: str, expression: Json, *, numeric: bool, any_value: bool = False
) -> None:
    operator, values = expression.get("operator", ""), expression.get("values", [])
    if operator in ("In", "NotIn"):
        if not values:
            problems.required(f"{path}.values", "must be specified when `operator` is 'In' or 'NotIn'")
    elif operator in ("Exists", "DoesNotExist"):
        if values:
            problems.forbidden(
                f"{path}.values", "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
            )
    elif numeric and operator in ("Gt", "Lt"):
        if len(values) != 1:
            problems.required(
                f"{path}.values", "must be specified single value when `operator` is 'Lt' or 'Gt'"
            )
    else:
        problems.invalid(f"{path}.operator", operator, "not a valid selector operator")
    problems.each(f"{path}.key", expression.get("key", ""), qualified_name(expression.get("key", "")))
    for position, value in enumerate(() if any_value else values):
        problems.each(f"{path}.values[{position}]", value, label_value(value))


def check_count_or_percent(problems: Problems, path: str, value: int | str, *, at_most_all: bool) -> None:
    if isinstance(value, int):
        if value < 0:
            problems.invalid(path, value, NEGATIVE)
    elif not re.fullmatch("[0-9]{1,9}%", value):
        problems.invalid(
            path,
            value,
            "a valid percent string must be a numeric string followed by an ending '%' "
            "(e.g. '1%',  or '93%', regex used for validation is '[0-9]+%')",
        )
    elif at_most_all and int(value[:-1]) > 100:
        problems.invalid(path, value, "must not be greater than 100%")
