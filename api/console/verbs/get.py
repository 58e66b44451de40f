"""`get` and `edit`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from api.console.failures import Failure, needs_real_kubectl
from api.console.line import Arguments, Flag
from api.console.session import Found, Session
from api.console.shapes import ObjectToEdit
from api.console.subjects import ALL_NAMESPACES, FIELD_SELECTOR, IGNORE_NOT_FOUND, SELECTOR, Wanted
from api.console.text import document, reference, tabulated
from api.console.verb import Verb
from api.kube.tables import table
from api.kube.tables.layout import Cells, labels_text
from sandbox.engine.objects.kinds import Kind
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.records import Json

OUTPUT = Flag("output", "o", "FORMAT", ("wide", "yaml", "json", "name"))
NO_HEADERS = Flag("no-headers")
SHOW_LABELS = Flag("show-labels")
LABEL_COLUMNS = Flag("label-columns", "L", "KEYS")
SORT_BY = Flag("sort-by", value=".PATH")
MOST_ROWS, MOST_DOCUMENTS = 1000, 50
_PATH = re.compile(r"\{?(\.?\w+(\[[0-9]{1,4}\])?)(\.\w+(\[[0-9]{1,4}\])?)*\}?")


def get(session: Session, arguments: Arguments) -> None:
    wanted, form = Wanted.read(session, arguments, arguments.words), arguments.text(OUTPUT)
    found = _sorted(wanted.find(), arguments.text(SORT_BY))
    shown = found[: MOST_DOCUMENTS if form in ("yaml", "json") else MOST_ROWS]
    if form in ("yaml", "json"):
        _say_documents(wanted, [each.item for each in shown], form)
    elif form == "name":
        session.say(*map(str, shown))
    elif shown:
        _say_tables(wanted, shown)
    else:
        wanted.say_nothing_found()
    session.say_left_out(len(found) - len(shown))


def _say_documents(wanted: Wanted, items: list[Json], form: str) -> None:
    if not (wanted.by_name and len(wanted.subjects) == 1):
        items = [{"apiVersion": "v1", "kind": "List", "metadata": {"resourceVersion": ""}, "items": items}]
    wanted.session.say(*(document(item, form) for item in items))


def _say_tables(wanted: Wanted, found: list[Found]) -> None:
    headed = not wanted.arguments.switch(NO_HEADERS)
    for position, (kind, alike) in enumerate(groupby(found, key=lambda each: each.kind)):
        header, *rows = _rows(wanted, kind, [each.item for each in alike])
        if position and headed:
            wanted.session.say("")
        wanted.session.say(*tabulated([header, *rows] if headed else rows))


def _rows(wanted: Wanted, kind: Kind, items: list[Json]) -> Iterator[Cells]:
    """The header, then a row for each."""
    arguments = wanted.arguments
    columns, rows = table(kind.name, items, wanted.session.clock.now)
    shown = [at for at, each in enumerate(columns) if not each["priority"] or arguments.text(OUTPUT)]
    several_kinds = any(other != kind for other, _ in wanted.subjects)
    keys = arguments.items(LABEL_COLUMNS)

    def framed(namespace: str, cells: Cells, labels: str) -> Cells:
        first = [namespace] if wanted.namespace is None and kind.namespaced else []
        return [*first, *cells, *([labels] if arguments.switch(SHOW_LABELS) else [])]

    titles = [*(columns[at]["name"] for at in shown), *(key.rpartition("/")[2] for key in keys)]
    yield framed("NAMESPACE", [title.upper() for title in titles], "LABELS")
    for item, row in zip(items, rows, strict=True):
        if several_kinds and columns[0]["format"] == "name":
            row[0] = reference(kind, str(row[0]))
        labels = item["metadata"].get("labels", {})
        cells = [*(row[at] for at in shown), *(labels.get(key, "") for key in keys)]
        yield framed(item["metadata"].get("namespace", ""), cells, labels_text(labels))


def _sorted(found: list[Found], path: str) -> list[Found]:
    if not path:
        return found
    if not _PATH.fullmatch(path):
        raise needs_real_kubectl("in the console, --sort-by takes a plain path such as .metadata.name")
    steps = re.findall(r"\w+", path)
    if found and all(_at(each.item, steps) is None for each in found):
        raise Failure(f'couldn\'t find any field with path "{path}" in the list of objects')
    return sorted(found, key=lambda each: _rank(_at(each.item, steps)))


def _at(value: Any, steps: list[str]) -> Any:
    try:
        for step in steps:
            value = value[int(step) if step.isdecimal() else step]
    except LookupError, TypeError:
        return None
    return value


def _rank(value: Any) -> tuple[int, int, list[str]]:
    """Missing values, then amounts by size, then text with its numbers in order: web-9 before web-10."""
    if value is None:
        return 0, 0, []
    with suppress(ValueError):
        return 1, Quantity.parse(str(value)).milli, []
    return 2, 0, [part.zfill(20) if part.isdecimal() else part for part in re.split("([0-9]+)", str(value))]


def edit(session: Session, arguments: Arguments) -> None:
    wanted = Wanted.read(session, arguments, arguments.words)
    if not wanted.by_name or len(wanted.subjects) > 1:
        raise Failure("the editor opens one object at a time: name one, as in `edit deployment web`")
    for each in wanted.find():
        session.edit = ObjectToEdit(each.kind.name, each.target.namespace, each.name)
        session.say(f"{each} opened in the editor")


_SHAPING = (OUTPUT, SHOW_LABELS, LABEL_COLUMNS, SORT_BY, NO_HEADERS)
VERBS = [
    Verb(
        "get",
        "TYPE [NAME...]",
        "List objects, or print them as YAML",
        get,
        (ALL_NAMESPACES, SELECTOR, FIELD_SELECTOR, *_SHAPING, IGNORE_NOT_FOUND),
    ),
    Verb("edit", "TYPE NAME", "Open an object in the editor", edit),
]
