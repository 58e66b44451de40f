"""Turns the engine's changes into the rows that a commit writes."""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Model

from sandbox import models
from sandbox.engine.codec import with_objects_encoded
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.state import Changes
from sandbox.store import sql

_TABLES: dict[str, type[models.ResourceRow]] = {
    "Node": models.Node,
    "Namespace": models.Namespace,
    "ResourceQuota": models.Quota,
    **dict.fromkeys(WORKLOADS, models.Workload),
}
_KEY = ("sandbox_id", "key")
_COLUMNS: dict[type[Model], sql.Columns] = {
    models.PodTemplate: (*_KEY, "record"),
    models.Pod: (*_KEY, "namespace", "name", "template", "node", "phase", "record"),
    **dict.fromkeys([*_TABLES.values(), models.OtherObject], (*_KEY, "kind", "namespace", "name", "record")),
}


def table_of(kind: str) -> type[models.ResourceRow]:
    return _TABLES.get(kind, models.OtherObject)


class Writes:
    """What one commit stores, encoded ahead so that its transaction stays short."""

    def __init__(self) -> None:
        self._new: dict[type[Model], list[dict[str, Any]]] = defaultdict(list)
        self._objects: dict[type[Model], dict[Any, tuple[Any, ...] | None]] = defaultdict(dict)

    def add(self, model: type[Model], **columns: Any) -> None:
        """A new row of the sandbox. Those of one model must name the same columns, in the same order."""
        self._new[model].append(columns)

    def put_objects(self, sandbox_id: str, changes: Changes, encoded: Any) -> None:
        """`encoded` is from `with_objects_encoded`. Only the last state of each object is written."""
        templates, pods = self._objects[models.PodTemplate], self._objects[models.Pod]
        for digest, record in encoded.templates.items():
            templates[digest] = None if record is None else (sandbox_id, digest, bytes(record))
        for (key, pod), record in zip(changes.pods.items(), encoded.pods.values(), strict=True):
            if pod is None:
                pods[key] = None
            else:
                namespace, _, name = key.partition("/")
                pod_row = (sandbox_id, key, namespace, name, pod.template, pod.node, pod.phase, bytes(record))
                pods[key] = pod_row
        for (key, item), record in zip(changes.resources.items(), encoded.resources.values(), strict=True):
            if item is None:
                self._objects[table_of(key.partition("/")[0])][key] = None
            else:
                row = (sandbox_id, key, item.kind, item.namespace, item.name, bytes(record))
                self._objects[table_of(item.kind)][key] = row

    def write(self, sandbox_id: str) -> None:
        for model, new in self._new.items():
            sql.insert(model, ("sandbox_id", *new[0]), [(sandbox_id, *row.values()) for row in new])
        for model, rows in self._objects.items():
            sql.delete(model, "key", [key for key, row in rows.items() if not row], sandbox_id=sandbox_id)
            sql.insert(model, _COLUMNS[model], filter(None, rows.values()), key=_KEY)


class Copy:
    """A fork's objects, which the database copies from its source unless that has moved on meanwhile."""

    def __init__(self, snapshot: Changes, source: models.Sandbox) -> None:
        self._snapshot, self._source_id = snapshot, source.id
        self._unmoved_source = models.Sandbox.objects.filter(id=source.id, revision=source.revision)

    def write(self, sandbox_id: str) -> None:
        with transaction.atomic():
            for model, (_, *rest) in _COLUMNS.items():
                table, columns = model._meta.db_table, sql.listed(rest)
                sql.execute(
                    f"INSERT INTO {table} (sandbox_id,{columns}) "
                    f"SELECT %s,{columns} FROM {table} WHERE sandbox_id=%s",
                    (sandbox_id, self._source_id),
                )
            # Asked afterwards, since on PostgreSQL another writer may commit between two statements.
            if self._unmoved_source.exists():
                return
            transaction.set_rollback(True)
        writes = Writes()
        writes.put_objects(sandbox_id, self._snapshot, with_objects_encoded(self._snapshot))
        writes.write(sandbox_id)
