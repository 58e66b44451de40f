"""From the replicas that metrics ask for to those that an autoscaler sets: stabilisation, then limits."""

from math import ceil
from typing import NamedTuple

from sandbox.engine.records import SECOND, Json

Timeline = tuple[tuple[int, int], ...]
"""(time, number), oldest first."""

PERIOD = 15 * SECOND
_DOWNSCALE_WINDOW = 300
_STABILIZED = "recent recommendations were {} than current one, applying the {} recent recommendation"
_WORDS = {
    "ReadyForNewScale": "recommended size matches current size",
    "ScaleUpStabilized": _STABILIZED.format("lower", "lowest"),
    "ScaleDownStabilized": _STABILIZED.format("higher", "highest"),
    "DesiredWithinRange": "the desired count is within the acceptable range",
    "TooManyReplicas": "the desired replica count is more than the maximum replica count",
    "TooFewReplicas": "the desired replica count is less than the minimum replica count",
    "ScaleUpLimit": "the desired replica count is increasing faster than the maximum scale rate",
    "ScaleDownLimit": "the desired replica count is decreasing faster than the maximum scale rate",
}


class Step(NamedTuple):
    replicas: int
    reason: str

    @property
    def message(self) -> str:
        return _WORDS[self.reason]


def next_look(after: int) -> int:
    return (after // PERIOD + 1) * PERIOD


def _since(timeline: Timeline, now: int, seconds: int) -> list[int]:
    return [number for at, number in timeline if at > now - seconds * SECOND]


def windows(spec: Json) -> tuple[int, int]:
    """In seconds, for scaling up and down."""
    up, down = (spec.get("behavior", {}).get(direction, {}) for direction in ("scaleUp", "scaleDown"))
    return up.get("stabilizationWindowSeconds", 0), down.get("stabilizationWindowSeconds", _DOWNSCALE_WINDOW)


def periods(spec: Json) -> list[int]:
    return [
        each["periodSeconds"] for rules in spec.get("behavior", {}).values() for each in rules["policies"]
    ]


def lapses(spec: Json, now: int, recommendations: Timeline, changes: Timeline) -> list[int]:
    """The moments to come at which one of these stops holding the autoscaler back."""
    ends = [at + seconds * SECOND for at, _ in recommendations for seconds in windows(spec)]
    ends += [at + seconds * SECOND for at, _ in changes for seconds in periods(spec)]
    return [at for at in ends if at > now]


def stabilised(spec: Json, now: int, current: int, wanted: int, recommendations: Timeline) -> Step:
    up, down = ([wanted, *_since(recommendations, now, seconds)] for seconds in windows(spec))
    replicas = min(max(current, min(up)), max(down)) if "behavior" in spec else max(down)
    if replicas == wanted:
        return Step(replicas, "ReadyForNewScale")
    return Step(replicas, "ScaleUpStabilized" if replicas < wanted else "ScaleDownStabilized")


def limited(spec: Json, now: int, current: int, wanted: int, changes: Timeline) -> Step:
    if "behavior" in spec:
        highest = max(_reach(spec["behavior"]["scaleUp"], 1, now, current, changes), current)
        lowest = min(_reach(spec["behavior"]["scaleDown"], -1, now, current, changes), current)
    else:
        highest, lowest = max(2 * current, 4), 0
    most, least = spec["maxReplicas"], spec["minReplicas"]
    if wanted > min(highest, most):
        return Step(highest, "ScaleUpLimit") if highest < most else Step(most, "TooManyReplicas")
    if wanted < max(lowest, least):
        return Step(lowest, "ScaleDownLimit") if lowest > least else Step(least, "TooFewReplicas")
    return Step(wanted, "DesiredWithinRange")


def _reach(rules: Json, sign: int, now: int, current: int, changes: Timeline) -> int:
    """How far one direction's policies let it go, each from where it stood when its period began."""
    if rules["selectPolicy"] == "Disabled":
        return current
    reaches = []
    for policy in rules["policies"]:
        start, step = current - sum(_since(changes, now, policy["periodSeconds"])), sign * policy["value"]
        scaled = start * (1 + step / 100)
        reaches.append(
            start + step if policy["type"] == "Pods" else ceil(scaled) if sign > 0 else int(scaled)
        )
    boldest = rules["selectPolicy"] == "Max"
    return int(max(reaches) if boldest == (sign > 0) else min(reaches))
