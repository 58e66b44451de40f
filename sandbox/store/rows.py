"""Writes the engine's changes to the models that hold the present."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.db import connection, transaction

from sandbox import models
from sandbox.engine.codec import with_objects_encoded
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.state import Changes

# Each statement lets go of the GIL, and may then wait its turn behind a busy engine. So a statement
# carries many rows, within the 999 values that any SQLite takes.
ROWS_PER_STATEMENT = 120

_TABLES: dict[str, type[models.ResourceRow]] = {
    "Node": models.Node,
    "Namespace": models.Namespace,
    "ResourceQuota": models.Quota,
    **dict.fromkeys(WORKLOADS, models.Workload),
}
_MODELS: list[type[models.ResourceRow]] = [*dict.fromkeys(_TABLES.values()), models.OtherObject]
_EVERY_MODEL: list[type[models.Part]] = [models.PodTemplate, models.Pod, *_MODELS]


def table_of(kind: str) -> type[models.ResourceRow]:
    return _TABLES.get(kind, models.OtherObject)


class Table:
    """One model's share of a commit, encoded ahead so that the transaction stays short."""

    def __init__(self, model: type[models.Part], sandbox_id: str, *columns: str) -> None:
        self.model, self.sandbox_id, self.columns = model, sandbox_id, columns
        self.rows: list[tuple[Any, ...]] = []  # the sandbox, the key, then `columns`
        self.removed: list[Any] = []

    def write(self) -> None:
        for keys in _batches(self.removed):
            self.model._default_manager.filter(sandbox=self.sandbox_id, key__in=keys).delete()  # type: ignore[misc]
        batches_by_size = defaultdict(list)
        for batch in _batches(self.rows):
            batches_by_size[len(batch)].append(list(chain.from_iterable(batch)))
        for size, values in batches_by_size.items():
            with connection.cursor() as cursor:
                cursor.executemany(self._upsert(size), values)

    def _upsert(self, count: int) -> str:
        """Written by hand, since bulk_create spends five times as long on model instances."""
        columns = [connection.ops.quote_name(name) for name in ("sandbox_id", "key", *self.columns)]
        row = f"({','.join(['%s'] * len(columns))})"
        return (
            f"INSERT INTO {self.model._meta.db_table} ({','.join(columns)}) VALUES {','.join([row] * count)} "
            f"ON CONFLICT ({','.join(columns[:2])}) DO UPDATE SET "
            + ",".join(f"{column}=excluded.{column}" for column in columns[2:])
        )


class Copy:
    """A fork's rows, which the database copies from its source unless that has moved on meanwhile."""

    def __init__(self, sandbox_id: str, snapshot: Changes, source: models.Sandbox) -> None:
        self._sandbox_id, self._snapshot, self._source_id = sandbox_id, snapshot, source.id
        self._unmoved_source = models.Sandbox.objects.filter(id=source.id, revision=source.revision)

    def write(self) -> None:
        with transaction.atomic():
            for model in _EVERY_MODEL:
                self._copy(model)
            # Asked afterwards, since on PostgreSQL another writer may commit between two statements.
            if self._unmoved_source.exists():
                return
            transaction.set_rollback(True)
        for table in tables_for(self._sandbox_id, self._snapshot, with_objects_encoded(self._snapshot)):
            table.write()

    def _copy(self, model: type[models.Part]) -> None:
        names = [field.column for field in model._meta.fields if field.column and field.name != "sandbox"]
        table, columns = model._meta.db_table, ",".join(map(connection.ops.quote_name, names))
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {table} (sandbox_id,{columns}) "
                f"SELECT %s,{columns} FROM {table} WHERE sandbox_id=%s",
                (self._sandbox_id, self._source_id),
            )


def tables_for(sandbox_id: str, changes: Changes, encoded: Any) -> list[Table]:
    """`encoded` is from `with_objects_encoded`."""
    templates = Table(models.PodTemplate, sandbox_id, "record")
    for digest, record in encoded.templates.items():
        if record is None:
            templates.removed.append(digest)
        else:
            templates.rows.append((sandbox_id, digest, bytes(record)))

    pods = Table(models.Pod, sandbox_id, "namespace", "name", "template", "node", "phase", "record")
    for (key, pod), record in zip(changes.pods.items(), encoded.pods.values(), strict=True):
        if pod is None:
            pods.removed.append(key)
        else:
            namespace, _, name = key.partition("/")
            pods.rows.append(
                (sandbox_id, key, namespace, name, pod.template, pod.node, pod.phase, bytes(record))
            )

    others = {model: Table(model, sandbox_id, "kind", "namespace", "name", "record") for model in _MODELS}
    for key, item in changes.resources.items():
        if item is None:
            others[table_of(key.partition("/")[0])].removed.append(key)
        else:
            row = (sandbox_id, key, item.kind, item.namespace, item.name, bytes(encoded.resources[key]))
            others[table_of(item.kind)].rows.append(row)
    return [templates, pods, *others.values()]


def _batches[T](items: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), ROWS_PER_STATEMENT):
        yield items[start : start + ROWS_PER_STATEMENT]
