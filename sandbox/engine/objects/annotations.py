"""The `kubesandbox/` annotations, which say what Kubernetes objects cannot."""

import re
from collections.abc import Callable
from typing import Any

from sandbox.engine.objects.curves import parse_curve
from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.objects.kubelet_config import KubeletConfig
from sandbox.engine.records import Curve

PREFIX = "kubesandbox/"
OVER_QUOTA = f"{PREFIX}over-quota"  # on a Namespace, and the name of the gate that its pods wait behind
MIRROR = "kubernetes.io/config.mirror"  # marks the API server's copy of a static pod
_KUBERNETES_CONDITIONS = {
    "ContainersReady", "DisruptionTarget", "Initialized", "PodReadyToStartContainers", "PodResizeInProgress",
    "PodResizePending", "PodScheduled", "Ready",
}  # fmt: skip


def _exit_code(text: str) -> int:
    if not re.fullmatch("[0-9]{1,3}", text) or int(text) > 255:
        raise ValueError("must be a whole number from 0 to 255")
    return int(text)


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError('must be "true" or "false"')
    return text.lower() == "true"


def _conditions(text: str) -> dict[str, bool]:
    pairs = [entry.strip().partition("=") for entry in text.split(",")]
    if not all(name and equals for name, equals, _ in pairs):
        raise ValueError("must be a list such as example.com/registered=True,example.com/warm=False")
    if taken := sorted(_KUBERNETES_CONDITIONS.intersection(name for name, _, _ in pairs)):
        raise ValueError(f"{taken[0]} is for Kubernetes itself to set")
    return {name: _flag(status) for name, _, status in pairs}


def _over_quota(text: str) -> str:
    if text not in ("queue", "refuse"):
        raise ValueError('must be "queue" or "refuse"')
    return text


def _bytes(text: str) -> Curve:
    return parse_curve("memory", text)


PARSERS: dict[str, dict[str, Callable[[str], Any]]] = {
    "Pod": {
        "memory": _bytes,
        "cpu": lambda text: parse_curve("cpu", text),
        "ephemeral-storage": _bytes,
        "volume": _bytes,
        "run-for": parse_duration,
        "exit-code": _exit_code,
        "ready": _flag,
        "unpullable": lambda text: tuple(image.strip() for image in text.split(",")),
        "conditions": _conditions,
        "start-up": parse_duration,
        "shut-down": parse_duration,
    },
    "Node": {"memory": _bytes, "ephemeral-storage": _bytes, "kubelet": KubeletConfig.parse},
    "Namespace": {"over-quota": _over_quota},
}
PER_CONTAINER = ("memory", "cpu", "ephemeral-storage", "run-for", "exit-code")


def parse_annotation(kind: str, key: str, text: str) -> Any:
    """Raises ValueError, also for a name that means nothing: ignoring a typo would change the answer."""
    known = PARSERS.get(kind, {})
    name, dot, _ = key.removeprefix(PREFIX).partition(".")
    if name not in known or (dot and (kind != "Pod" or name not in (*PER_CONTAINER, "volume"))):
        if not known:
            raise ValueError(f"has no meaning on a {kind}; for pods, put it in the pod template's metadata")
        raise ValueError(f"is not one of {', '.join(PREFIX + name for name in known)}")
    if name == "volume" and not dot:
        raise ValueError(f"must name an emptyDir, as in {PREFIX}volume.cache")
    return known[name](text)


def parse_annotations(kind: str, annotations: dict[str, str]) -> dict[str, Any]:
    """The values of those that have passed validation, by their names without the prefix."""
    return {
        key.removeprefix(PREFIX): parse_annotation(kind, key, text)
        for key, text in annotations.items()
        if key.startswith(PREFIX)
    }
