"""The `kubesandbox/` annotations, which say what Kubernetes objects cannot."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from sandbox.engine.objects.curves import parse_curve
from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.objects.kubelet_config import KubeletConfig

PREFIX = "kubesandbox/"


def _exit_code(text: str) -> int:
    if not re.fullmatch("[0-9]{1,3}", text) or int(text) > 255:
        raise ValueError("must be a whole number from 0 to 255")
    return int(text)


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError('must be "true" or "false"')
    return text.lower() == "true"


PARSERS: dict[str, dict[str, Callable[[str], Any]]] = {
    "Pod": {
        "memory": lambda text: parse_curve("memory", text),
        "cpu": lambda text: parse_curve("cpu", text),
        "run-for": parse_duration,
        "exit-code": _exit_code,
        "ready": _flag,
        "start-up": parse_duration,
        "shut-down": parse_duration,
    },
    "Node": {"memory": lambda text: parse_curve("memory", text), "kubelet": KubeletConfig.parse},
}
PER_CONTAINER = ("memory", "cpu")


def parse_annotation(kind: str, key: str, text: str) -> Any:
    """Raises ValueError, also for a name that means nothing: ignoring a typo would change the answer."""
    known = PARSERS.get(kind, {})
    name, dot, _ = key.removeprefix(PREFIX).partition(".")
    if name not in known or (dot and (kind != "Pod" or name not in PER_CONTAINER)):
        if not known:
            raise ValueError(f"has no meaning on a {kind}; for pods, put it in the pod template's metadata")
        raise ValueError(f"is not one of {', '.join(PREFIX + name for name in known)}")
    return known[name](text)


def parse_annotations(kind: str, annotations: dict[str, str]) -> dict[str, Any]:
    """The values of those that have passed validation, by their names without the prefix."""
    return {
        key.removeprefix(PREFIX): parse_annotation(kind, key, text)
        for key, text in annotations.items()
        if key.startswith(PREFIX)
    }
