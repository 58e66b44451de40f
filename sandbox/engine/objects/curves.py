"""Usage over time. It is piecewise linear, so the moment it crosses a line can be solved for."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

from sandbox.engine.objects.durations import exact_duration, parse_duration
from sandbox.engine.objects.quantity import Quantity, whole_units
from sandbox.engine.records import Curve

LARGEST = 2**50


def flat(amount: int) -> Curve:
    return ((0, amount),)


def parse_curve(resource: str, text: str) -> Curve:
    """`250Mi`, or points such as `0s=250Mi,10m=2Gi`."""
    points: list[tuple[int, int]] = []
    for point in text.split(","):
        when, _, amount = point.rpartition("=")
        at = parse_duration(when.strip()) if when else 0
        value = whole_units(resource, Quantity.parse(amount.strip()))
        if not 0 <= value <= LARGEST:
            raise ValueError("usage must be between 0 and 1Pi")
        if points and at <= points[-1][0]:
            raise ValueError("the times must rise from point to point, as in 0s=250Mi,10m=2Gi")
        points.append((at, value))
    return tuple(points)


def spell_curve(resource: str, curve: Curve) -> str:
    unit = "m" if resource == "cpu" else ""
    if len(curve) == 1:
        return f"{curve[0][1]}{unit}"
    return ",".join(f"{exact_duration(at)}={value}{unit}" for at, value in curve)


def highest(curve: Curve) -> int:
    return max([value for _, value in curve])


def value_at(curve: Curve, at: int) -> int:
    if at >= curve[-1][0]:
        return curve[-1][1]
    after = bisect_left(curve, (at + 1,))
    if not after:
        return curve[0][1]
    (start, low), (end, high) = curve[after - 1], curve[after]
    return low + (high - low) * (at - start) // (end - start)


def shifted(curve: Curve, by: int) -> Curve:
    return curve if len(curve) == 1 else tuple([(at + by, value) for at, value in curve])


def ramp(curve: Curve, now: int, target: int, over: int) -> Curve:
    """From wherever `curve` is now, straight to `target`."""
    return ((now, value_at(curve, now)), (now + over, target)) if over else flat(target)


def total(curves: Iterable[Curve], since: int) -> Curve:
    """The sum of the curves from `since` on."""
    steady, moving = 0, []
    for curve in curves:
        if curve[-1][0] <= since:
            steady += curve[-1][1]
        else:
            moving.append(curve)
    if not moving:
        return ((since, steady),)
    times = sorted({since, *(at for curve in moving for at, _ in curve if at > since)})
    return tuple((at, steady + sum(value_at(curve, at) for curve in moving)) for at in times)


def first_above(curve: Curve, line: int, since: int) -> int | None:
    """The first millisecond, from `since` on, at which the curve is strictly above `line`."""
    if value_at(curve, since) > line:
        return since
    for (start, low), (end, high) in pairwise(curve):
        if end > since and low <= line < high:
            return start - (low - line - 1) * (end - start) // (high - low)
    return None


def first_not_above(curve: Curve, line: int, since: int) -> int | None:
    return first_above(_negated(curve), -line - 1, since)


def at_most(curve: Curve, most: int) -> Curve:
    points = [(curve[0][0], min(curve[0][1], most))]
    for (start, low), (end, high) in pairwise(curve):
        if min(low, high) < most < max(low, high):
            crossing = start + (most - low) * (end - start) // (high - low)
            points += [(crossing, most)] if start < crossing else []
        points.append((end, min(high, most)))
    return tuple(points)


def at_least(curve: Curve, least: int) -> Curve:
    return _negated(at_most(_negated(curve), -least))


def _negated(curve: Curve) -> Curve:
    return tuple((at, -value) for at, value in curve)
