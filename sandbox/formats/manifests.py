"""Documents to Kubernetes objects: each must say what it is, and lists are opened."""

from collections.abc import Iterable
from typing import Any

from sandbox.engine.records import Json
from sandbox.formats.documents import Document
from sandbox.formats.errors import InputError, within


def objects_of(documents: Iterable[Document]) -> list[Json]:
    objects: list[Json] = []
    for document in documents:
        with document.locating():
            objects += objects_in(document.value)
    return objects


def objects_in(value: Any) -> list[Json]:
    """The object itself, or the items of a List."""
    if not isinstance(value, dict):
        found = "a list" if isinstance(value, list) else "a single value"
        raise InputError(f"expected a Kubernetes object, with apiVersion and kind, but found {found}")
    if "items" in value and _names(value, "kind"):
        return _items(value)
    if missing := [field for field in ("apiVersion", "kind") if not _names(value, field)]:
        raise InputError(f"this object has no {' and no '.join(missing)}")
    return [value]


def _names(value: Json, field: str) -> bool:
    return isinstance(value.get(field), str) and bool(value[field])


def _items(listing: Json) -> list[Json]:
    items = [] if listing["items"] is None else listing["items"]
    if not isinstance(items, list):
        raise InputError("expected a list of objects", field="items")
    # The API server leaves apiVersion and kind out of the items of a typed list, such as a PodList.
    implied = {"apiVersion": listing.get("apiVersion"), "kind": listing["kind"].removesuffix("List")}
    objects: list[Json] = []
    for index, item in enumerate(items):
        untyped = isinstance(item, dict) and not item.get("apiVersion") and not item.get("kind")
        with within("items", index):
            objects += objects_in(item | implied if untyped and implied["kind"] else item)
    return objects
