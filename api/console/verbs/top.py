"""`top`: what nodes and pods really use."""

from collections.abc import Iterator
from typing import NamedTuple

from api.console.failures import Failure, from_server
from api.console.line import Arguments, Flag
from api.console.session import Session
from api.console.subjects import ALL_NAMESPACES, SELECTOR, Wanted
from api.console.text import tabulated
from api.console.verb import Verb
from api.console.verbs.get import MOST_ROWS, NO_HEADERS
from api.kube.tables.layout import UNKNOWN
from sandbox.engine.objects.quantity import ZERO, Amounts, add_to, amounts
from sandbox.engine.objects.resources import COMPUTE
from sandbox.engine.records import Json
from sandbox.engine.render.metrics import node_metrics, pod_metrics

SORT_BY = Flag("sort-by", value="RESOURCE", choices=COMPUTE)
CONTAINERS = Flag("containers")


class _Line(NamedTuple):
    cells: list[str]
    usage: Amounts


def _shown(usage: Amounts) -> list[str]:
    return [f"{usage['cpu'].milli}m", f"{usage['memory'].value // 2**20}Mi"]


def _say(session: Session, arguments: Arguments, header: list[str], lines: list[_Line]) -> None:
    if resource := arguments.text(SORT_BY):
        lines.sort(key=lambda line: -line.usage.get(resource, ZERO).milli)
    rows = [line.cells for line in lines[:MOST_ROWS]]
    rows = rows if arguments.switch(NO_HEADERS) else [header, *rows]
    session.say(*tabulated([*row, ""] for row in rows))
    session.say_left_out(len(lines) - MOST_ROWS)


def top_nodes(session: Session, arguments: Arguments) -> None:
    wanted = Wanted.read(session, arguments, ["nodes", *arguments.words])
    nodes = {each.name: amounts(each.item["status"]["allocatable"]) for each in wanted.find()}
    lines = []
    for reading in node_metrics(session.cluster, list(nodes)):
        name, usage = reading["metadata"]["name"], amounts(reading["usage"])
        room = nodes.pop(name)
        shares = [f"{usage[each].milli * 100 // (room.get(each, ZERO).milli or 1)}%" for each in COMPUTE]
        cpu, memory = _shown(usage)
        lines.append(_Line([name, cpu, shares[0], memory, shares[1]], usage))
    if lines:
        lines += [_Line([name, *[UNKNOWN] * 4], {}) for name in nodes]
        _say(session, arguments, ["NAME", "CPU(cores)", "CPU(%)", "MEMORY(bytes)", "MEMORY(%)"], lines)
    elif not session.failed:
        raise Failure("metrics not available yet")


def top_pods(session: Session, arguments: Arguments) -> None:
    wanted = Wanted.read(session, arguments, ["pods", *arguments.words])
    keys = [each.stored.key for each in wanted.find()]
    readings = pod_metrics(session.cluster, [session.cluster.pods[key] for key in keys])
    if readings:
        everywhere, apart = wanted.namespace is None, arguments.switch(CONTAINERS)
        header = [*["NAMESPACE"] * everywhere, *["POD"] * apart, "NAME", "CPU(cores)", "MEMORY(bytes)"]
        lines = [line for each in readings for line in _pod_lines(each, everywhere=everywhere, apart=apart)]
        _say(session, arguments, header, lines)
    elif keys and wanted.by_name:
        raise from_server("NotFound", f'podmetrics.metrics.k8s.io "{keys[0]}" not found')
    elif keys:
        raise Failure("metrics not available yet")
    else:
        wanted.say_nothing_found()


def _pod_lines(reading: Json, *, everywhere: bool, apart: bool) -> Iterator[_Line]:
    names = [*[reading["metadata"]["namespace"]] * everywhere, reading["metadata"]["name"]]
    usages = {each["name"]: amounts(each["usage"]) for each in reading["containers"]}
    total: Amounts = {}
    for usage in usages.values():
        add_to(total, usage)
    if apart:
        yield from (_Line([*names, name, *_shown(usages[name])], total) for name in sorted(usages))
    else:
        yield _Line([*names, *_shown(total)], total)


_FLAGS = (SELECTOR, SORT_BY, NO_HEADERS)
VERBS = [
    Verb(
        "top node",
        "[NAME]",
        "Show the CPU and memory that nodes use",
        top_nodes,
        _FLAGS,
        kinds=("Node",),
        measures=True,
    ),
    Verb(
        "top pod",
        "[NAME]",
        "Show the CPU and memory that pods use",
        top_pods,
        (ALL_NAMESPACES, CONTAINERS, *_FLAGS),
        kinds=("Pod",),
        measures=True,
    ),
]
