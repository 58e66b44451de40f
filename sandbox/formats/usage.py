"""Usage from `kubectl top` or a CSV over time, as the metrics API's objects."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched

from sandbox.engine.objects.curves import spell_curve
from sandbox.engine.records import Curve, Json
from sandbox.engine.render.metrics import API_VERSION
from sandbox.formats.errors import InputError
from sandbox.formats.limits import MAX_SECONDS
from sandbox.formats.readings import read_amount, read_time, unit_in

MOST_POINTS = 300
NEEDED = "its header needs a column `pod` or `node`, and one for `memory` or `cpu`"
_HEADER_WITHIN = 20  # lines
_SEPARATORS = (",", ";", "\t", "|", None)
_A_MANIFEST = re.compile(r"""\b(?:apiVersion|kind)["']?\s*:""")
_COLUMNS = {
    "time": "time timestamp date datetime seconds t",
    "namespace": "namespace ns",
    "pod": "pod podname workload",
    "name": "name",
    "container": "container containername",
    "node": "node nodename",
}
_ROLES = {word: role for role, words in _COLUMNS.items() for word in words.split()}
_RESOURCES = re.compile("(?:container|pod|node)?(?:(?P<memory>mem)|(?P<cpu>cpu))")
_NOT_USAGE = re.compile("%|percent|pct|request|limit|capacity|allocatable")
_NO_READING = ("", "<unknown>", "-", "n/a", "na", "nan", "null")
_Series = dict[tuple[str, str, str], dict[tuple[str, str], dict[int, int]]]
"""By kind, namespace and name; then by container and resource; then by time."""


@dataclass(frozen=True)
class _Header:
    separator: str | None
    width: int
    positions: dict[str, int]
    units: dict[str, str]


def is_usage(text: str) -> bool:
    head = text[:8192]
    return not _A_MANIFEST.search(head) and any(map(_header, head.splitlines()[:_HEADER_WITHIN]))


def read_usage(text: str) -> list[Json]:
    series: _Series = {}
    header = None
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if found := _header(line):  # several tables may follow one another
                header = found
            elif header and (cells := _row(header, line)):
                _add(series, header, cells)
        except InputError as error:
            error.line = number
            raise
    if not series:
        raise InputError("it has a header for usage, and no readings")
    times = {at for of_one in series.values() for points in of_one.values() for at in points}
    if max(times) - min(times) > MAX_SECONDS * 1000:
        raise InputError("its times span more than a year; are they all in one unit?", field="time")
    return [_metrics(*subject, of_one, min(times)) for subject, of_one in series.items()]


def _cells(line: str, separator: str | None) -> list[str]:
    if not separator:
        return line.split()
    try:
        return [
            cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        ]
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}") from None


def _header(line: str) -> _Header | None:
    lower = line.lower()
    if ("cpu" not in lower and "mem" not in lower) or line.startswith("#"):
        return None
    for separator in _SEPARATORS:
        cells, positions, units = _cells(lower, separator), {}, {}
        for position, cell in enumerate(cells):
            word = re.sub("[^a-z%]", "", cell)
            resource = None if _NOT_USAGE.search(word) else _RESOURCES.match(word)
            if role := (resource.lastgroup if resource else _ROLES.get(word)):
                if role in positions and role in ("memory", "cpu", "time"):
                    units[role] = "twice"
                positions[role] = position
                units.setdefault(role, unit_in(cell))
        # `kubectl top` calls its last column of names NAME, whatever it names.
        if "name" in positions:
            of_nodes = not separator and "%" in line
            role = "node" if of_nodes else "container" if "pod" in positions else "pod"
            positions.setdefault(role, positions["name"])
        named = positions.keys() & {"pod", "node"} and positions.keys() & {"memory", "cpu"}
        if (
            named
            and not any(cell[:1].isdigit() for cell in cells)
            and (separator or line.split()[0].isupper())
        ):
            if twice := [role for role, unit in units.items() if unit == "twice"]:
                raise InputError("two columns are named so; keep one", field=twice[0])
            return _Header(separator, len(cells), positions, units)
    return None


def _row(header: _Header, line: str) -> dict[str, str]:
    cells = _cells(line, header.separator)
    a_total = not header.separator and len(cells) < header.width  # from `kubectl top --sum`
    if not any(cells) or line.startswith(("#", "```")) or a_total:
        return {}
    if any(cells[header.width :]):
        raise InputError(f"this row has {len(cells)} cells, and the header {header.width}")
    return {
        role: cells[position] if position < len(cells) else "" for role, position in header.positions.items()
    }


def _add(series: _Series, header: _Header, cells: dict[str, str]) -> None:
    cells |= {
        role: cells[role].lower() for role in ("namespace", "pod", "container", "node") if role in cells
    }
    pod, container = cells.get("pod"), cells.get("container", "")
    if not pod and not cells.get("node"):
        raise InputError("this row names no pod or node; remove rows of totals, units or notes")
    if container == "pod":  # cAdvisor's name for the pod's sandbox
        return
    subject = ("PodMetrics", cells.get("namespace", ""), pod) if pod else ("NodeMetrics", "", cells["node"])
    at = read_time(cells["time"]) if "time" in cells else 0
    for resource in ("memory", "cpu"):
        if cells.get(resource, "").lower() not in _NO_READING:
            amount = read_amount(resource, cells[resource], header.units[resource], header.separator == ";")
            points = series.setdefault(subject, {}).setdefault((container if pod else "", resource), {})
            if points.setdefault(at, amount) != amount:
                remedy = "at the same time" if "time" in cells else "and there is no column `time`"
                raise InputError(f"{subject[2]} already has another reading, {remedy}", field=resource)


def _metrics(
    kind: str, namespace: str, name: str, series: dict[tuple[str, str], dict[int, int]], start: int
) -> Json:
    usage: dict[str, Json] = {}
    for (container, resource), points in series.items():
        curve = tuple(_thinned(tuple((at - start, points[at]) for at in sorted(points))))
        usage.setdefault(container, {})[resource] = spell_curve(resource, curve)
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    containers = [{"name": each, "usage": used} for each, used in usage.items() if each]
    whole = {"usage": usage[""]} if "" in usage else {}
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": metadata, "containers": containers, **whole}


def _thinned(curve: Curve) -> Iterator[tuple[int, int]]:
    """The first and last points and the highest of each stretch, since peaks are what evict."""
    if len(curve) <= MOST_POINTS:
        yield from curve
        return
    yield curve[0]
    for stretch in batched(curve[1:-1], len(curve) // (MOST_POINTS - 2) + 1, strict=False):
        yield max(stretch, key=lambda point: point[1])
    yield curve[-1]
