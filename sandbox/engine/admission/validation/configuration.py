"""Files of settings, and storage."""

from __future__ import annotations

from collections.abc import Callable

from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.objects.settings import Settings
from sandbox.engine.records import Json


def _body(item: Json) -> Json:
    return {
        field: value
        for field, value in item.items()
        if field not in ("apiVersion", "kind", "metadata", "status")
    }


def check_settings(problems: Problems, item: Json, old: Json | None) -> None:
    try:
        Settings.parse(_body(item))
    except ValueError as error:
        problems.append(str(error))


SCHEDULING_CHECKS: dict[str, Callable[[Problems, Json, Json | None], None]] = {}
