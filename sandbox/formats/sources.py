"""One file's text, whatever it holds: manifests, an export, usage or a scenario."""

import re
from dataclasses import dataclass, field, replace

from sandbox.engine.objects.masks import METRICS_GROUP
from sandbox.engine.records import Json
from sandbox.formats import usage
from sandbox.formats.documents import Document, read_documents
from sandbox.formats.errors import InputError, in_file
from sandbox.formats.limits import AliasAllowance
from sandbox.formats.manifests import objects_of

UNREAD = "kubesandbox/unread"
"""On a snapshot's List: what could not be read from the cluster, a line each."""
_LOG_START = "==== START logs for "
_LOG_MARK = re.compile("==== (START|END) logs for container [^\n]* ====")


@dataclass(frozen=True)
class Source:
    name: str
    documents: list[Document] = field(default_factory=list)
    readings: list[Json] = field(default_factory=list)

    def objects(self) -> list[Json]:
        with in_file(self.name):
            return objects_of(self.documents) + self.readings

    def by_document(self) -> list[tuple[bool, list[Json]]]:
        """Each document's objects, after whether it is a list."""
        with in_file(self.name):
            return [
                ("items" in each.value, objects) for each in self.documents if (objects := objects_of([each]))
            ]

    def unread(self) -> list[str]:
        lines = []
        for each in self.documents:
            match each.value:
                case {"items": _, "metadata": {"annotations": {"kubesandbox/unread": str(text)}}}:
                    lines += text.splitlines()
        return lines


def read_source(
    name: str, text: str, allowance: AliasAllowance | None = None, implied: Json | None = None
) -> Source:
    """`implied` is the apiVersion and kind of the items, if the file is a bare array."""
    with in_file(name):
        if usage.is_usage(text):
            return Source(name, readings=usage.read_usage(text))
        if name.lower().endswith((".csv", ".tsv")):
            raise InputError(f"this cannot be read as usage: {usage.NEEDED}")
        if implied and text.lstrip().startswith("["):
            text = f'{{"items": {text}}}'
        documents = read_documents(_without_logs(text) if _LOG_START in text else text, allowance)
    if implied:
        listing = implied | {"kind": f"{implied['kind']}List"}
        bare = [each for each in documents if isinstance(each.value, dict) and "kind" not in each.value]
        documents = [
            replace(each, value=each.value | listing) if each in bare else each for each in documents
        ]
    return Source(name, documents)


def _without_logs(text: str) -> str:
    """`kubectl cluster-info dump` prints containers' logs between its lists. Line numbers stay true."""
    kept, position = [], 0
    for mark in _LOG_MARK.finditer(text):
        between = text[position : mark.start()]
        if mark[1] == "START" and between[-1:] not in ("", "\n"):
            continue  # a manifest that only mentions one
        kept.append(between if mark[1] == "START" else "\n" * between.count("\n"))
        position = mark.end()
    return "".join([*kept, text[position:]])


def is_metrics(item: Json) -> bool:
    return str(item.get("apiVersion")).startswith(METRICS_GROUP)


def is_live(item: Json) -> bool:
    """Whether it was read from an API server."""
    match item:
        case {"metadata": {"uid": str(uid)}} if uid:
            return True
        case {"kind": "Pod", "spec": {"nodeName": str()}, "status": {"phase": str()}}:
            return True
    return False
