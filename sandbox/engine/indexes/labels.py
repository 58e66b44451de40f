"""Finding things by selector, and selectors by thing, without a scan."""

from collections.abc import Hashable

from sandbox.engine.objects.selectors import Selector
from sandbox.engine.records import Labels


def file_under[A, B, V](index: dict[A, dict[B, V]], heading: A, key: B, value: V | None) -> None:
    """Set or remove one entry of a two-level index, leaving no empty heading behind."""
    entries = index.get(heading)
    if value is not None:
        if entries is None:
            index[heading] = {key: value}
        else:
            entries[key] = value
    elif entries is not None:
        entries.pop(key, None)
        if not entries:
            del index[heading]


class LabelIndex[K: Hashable]:
    """Which labelled things of a namespace does this selector match?"""

    def __init__(self) -> None:
        self._all: dict[str, dict[K, Labels]] = {}
        self._by_label: dict[tuple[str, str, str], dict[K, Labels]] = {}

    def file(self, namespace: str, key: K, labels: Labels, *, present: bool) -> None:
        entry = labels if present else None
        file_under(self._all, namespace, key, entry)
        for label, value in labels.items():
            file_under(self._by_label, (namespace, label, value), key, entry)

    def matching(self, namespace: str, selector: Selector) -> list[K]:
        candidates = self._all.get(namespace, {})
        for key, operator, values in selector.requirements:
            if operator == "In" and len(values) == 1:
                narrower = self._by_label.get((namespace, key, values[0]), {})
                candidates = narrower if len(narrower) < len(candidates) else candidates
        return [key for key, labels in candidates.items() if selector.matches(labels)]


class SelectorIndex[K: Hashable]:
    """Which selectors match these labels? Each is filed under one label that it insists on."""

    def __init__(self) -> None:
        self._by_label: dict[tuple[str, str, str], dict[K, Selector]] = {}

    def file(self, namespace: str, key: K, selector: Selector, *, present: bool) -> None:
        insisted = next((each for each in selector.requirements if each.operator == "In"), None)
        for value in insisted.values if insisted else ("",):
            heading = (namespace, insisted.key if insisted else "", value)
            file_under(self._by_label, heading, key, selector if present else None)

    def matching(self, namespace: str, labels: Labels) -> list[tuple[K, Selector]]:
        if not self._by_label:
            return []
        return [
            (key, selector)
            for label, value in (("", ""), *labels.items())
            if (filed := self._by_label.get((namespace, label, value)))
            for key, selector in filed.items()
            if selector.matches(labels)
        ]
