"""The lines that descriptions of several kinds have. Tabs in them become columns at the end."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from email.utils import format_datetime

from api.kube.tables.layout import NONE
from sandbox.engine.objects.applied import LAST_APPLIED
from sandbox.engine.records import Json, Labels

Lines = Iterator[str]
_WIDEST_ANNOTATION = 140


def indented(lines: Iterable[str], levels: int = 1) -> Lines:
    return ("  " * levels + line for line in lines)


def fields(holder: Json, titles: dict[str, str]) -> Lines:
    """A line for each of these fields that is set."""
    return (f"{title}:\t{holder[field]}" for title, field in titles.items() if field in holder)


def listing(title: str, entries: Iterable[str]) -> Lines:
    first, *others = list(entries) or [NONE]
    yield f"{title}:\t{first}"
    yield from (f"\t{entry}" for entry in others)


def section(title: str, lines: Iterable[str]) -> Lines:
    body = list(lines)
    yield f"{title}:" if body else f"{title}:\t{NONE}"
    yield from indented(body)


def ruled(*titles: str) -> Lines:
    yield "\t".join(titles)
    yield "\t".join("-" * len(title) for title in titles)


def amounts(title: str, resources: Json | None) -> Lines:
    if resources:
        yield from section(title, (f"{name}:\t{amount}" for name, amount in sorted(resources.items())))


def pairs(title: str, values: Labels | None) -> Lines:
    return listing(title, (f"{key}={value}" for key, value in sorted((values or {}).items())))


def identity(item: Json) -> Lines:
    return fields(item["metadata"], {"Name": "name", "Namespace": "namespace"})


def labels_of(item: Json) -> Lines:
    return pairs("Labels", item["metadata"].get("labels"))


def annotations_of(item: Json) -> Lines:
    entries = []
    for key, text in sorted(item["metadata"].get("annotations", {}).items()):
        value = text.removesuffix("\n")
        if key == LAST_APPLIED:
            continue
        if len(key) + len(value) + 2 > _WIDEST_ANNOTATION or "\n" in value:
            entries += [f"{key}:", *indented(map(_shortened, value.split("\n")))]
        else:
            entries.append(f"{key}: {value}")
    return listing("Annotations", entries)


def _shortened(line: str) -> str:
    room = _WIDEST_ANNOTATION - 2
    return f"{line[:room]}..." if len(line) > room else line


def controller(item: Json) -> Lines:
    owners = item["metadata"].get("ownerReferences", ())
    return (f"Controlled By:\t{each['kind']}/{each['name']}" for each in owners if each.get("controller"))


def date(stamp: str | None) -> str:
    return format_datetime(datetime.fromisoformat(stamp or "0001-01-01T00:00:00Z"))
