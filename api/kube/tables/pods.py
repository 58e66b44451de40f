"""A pod's READY, STATUS and RESTARTS, none of which is a field of the pod."""

from collections.abc import Sequence

from api.kube.tables.ages import Clock
from api.kube.tables.layout import AGE, NAME, NONE, Cells, Layout, age, columns, is_terminating, name, wide
from sandbox.engine.objects.conditions import condition, holds
from sandbox.engine.objects.resources import is_sidecar
from sandbox.engine.records import Json


def _cells(pod: Json, clock: Clock) -> Cells:
    spec, status = pod["spec"], pod["status"]
    sidecars = {each["name"] for each in spec.get("initContainers", ()) if is_sidecar(each)}
    inits, holdup = _initialization(spec, status, sidecars)
    word = holdup or _phase(status)
    ready = sum(_serves_as_sidecar(each, sidecars) and each["ready"] for each in inits)
    counted = inits
    if not holdup or holds(status, "Initialized"):
        apps = status.get("containerStatuses", ())
        running = sum(each["ready"] and "running" in each["state"] for each in apps)
        ready += running
        word = _trouble(status, any_running=running > 0) or word
        counted = [*(each for each in inits if each["name"] in sidecars), *apps]
    if is_terminating(pod):
        word = _leaving(status) or word
    return [
        name(pod),
        f"{ready}/{len(spec['containers']) + len(sidecars)}",
        word,
        _restarts(counted, clock),
        age(pod, clock),
        status["podIPs"][0]["ip"] if "podIPs" in status else NONE,
        spec.get("nodeName") or NONE,
        status.get("nominatedNodeName") or NONE,
        _readiness_gates(spec, status),
    ]


def _phase(status: Json) -> str:
    if condition(status, "PodScheduled").get("reason") == "SchedulingGated":
        return "SchedulingGated"
    return str(status.get("reason") or status.get("phase", ""))


def _initialization(spec: Json, status: Json, sidecars: set[str]) -> tuple[list[Json], str]:
    """The init containers up to the first that holds the pod up, and what to say of that one."""
    inits = status.get("initContainerStatuses", [])
    for position, container in enumerate(inits):
        if not (_succeeded(container) or _serves_as_sidecar(container, sidecars)):
            reason = _reason(container)
            if reason in ("", "PodInitializing"):
                reason = f"{position}/{len(spec['initContainers'])}"
            return inits[: position + 1], f"Init:{reason}"
    return inits, ""


def _succeeded(container: Json) -> bool:
    end = container["state"].get("terminated")
    return end is not None and not end["exitCode"]


def _serves_as_sidecar(container: Json, sidecars: set[str]) -> bool:
    return container["name"] in sidecars and container.get("started", False) and not _succeeded(container)


def _reason(container: Json) -> str:
    """Why it is not running."""
    state = container["state"]
    if end := state.get("terminated"):
        unnamed = f"Signal:{end['signal']}" if end.get("signal") else f"ExitCode:{end['exitCode']}"
        return str(end.get("reason") or unnamed)
    return str(state["waiting"].get("reason", "")) if "waiting" in state else ""


def _trouble(status: Json, *, any_running: bool) -> str:
    """The first container that is not running speaks for the pod, unless it merely completed."""
    reason = next(filter(None, map(_reason, status.get("containerStatuses", ()))), "")
    if reason == "Completed" and any_running:
        return "Running" if holds(status, "Ready") else "NotReady"
    return reason


def _leaving(status: Json) -> str:
    if status.get("reason") == "NodeLost":
        return "Unknown"
    return "" if status.get("phase") in ("Succeeded", "Failed") else "Terminating"


def _restarts(containers: Sequence[Json], clock: Clock) -> str:
    count = sum(each["restartCount"] for each in containers)
    if not count:
        return "0"
    ends = (each.get("lastState", {}).get("terminated", {}).get("finishedAt") for each in containers)
    latest = max(filter(None, ends), default=None)
    return f"{count} ({clock.since(latest)} ago)" if latest else str(count)


def _readiness_gates(spec: Json, status: Json) -> str:
    gates = spec.get("readinessGates")
    return f"{sum(holds(status, gate['conditionType']) for gate in gates)}/{len(gates)}" if gates else NONE


LAYOUTS = {
    "Pod": Layout(
        [
            NAME,
            *columns("Ready", "Status", "Restarts"),
            AGE,
            *wide("IP", "Node", "Nominated Node", "Readiness Gates"),
        ],
        _cells,
    )
}
