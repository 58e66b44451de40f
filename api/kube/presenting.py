"""Objects as a client asked for them: whole, as their metadata alone, or as the rows of a Table."""

import re

from api.kube import clock
from api.kube.call import Call
from api.kube.tables import table
from sandbox.engine.objects.applied import with_last_applied
from sandbox.engine.objects.versions import as_served
from sandbox.engine.records import Json
from sandbox.store.collection import Stored

_META = "meta.k8s.io/v1"
_FORM = re.compile(r"[^,]*;\s*as=(Table|PartialObjectMetadata)")  # only the first choice counts


def in_full(stored: Stored) -> Json:
    """As the engine has it, with the annotation that kubectl expects."""
    return with_last_applied(stored.render(), stored.record.applied)


class Presenter:
    def __init__(self, call: Call, *, lasting: bool = False) -> None:
        """A `lasting` call, which a watch is, outlives the offset that its command began with."""
        self._call, self._kind = call, call.address.kind.name
        headers = call.request.headers
        self.offset = clock.offset_of(call.sandbox, "" if lasting else headers.get("kubectl-session", ""))
        form = _FORM.match(headers.get("accept", ""))
        self._form = form[1] if form else ""

    def whole(self, item: Json) -> Json:
        return as_served(clock.shifted(self._kind, item, self.offset), self._call.address.api_version)

    def one(self, item: Json) -> Json:
        if self._form == "Table":
            return self._table([item], {"resourceVersion": item["metadata"].get("resourceVersion", "")})
        return self._partial(item) if self._form else self.whole(item)

    def many(self, items: list[Json], metadata: Json) -> Json:
        if self._form == "Table":
            return self._table(items, metadata)
        envelope, present = self._type_meta(), self._partial if self._form else self.whole
        envelope["kind"] += "List"
        return envelope | {"metadata": metadata, "items": [present(item) for item in items]}

    def bookmark(self, metadata: Json) -> Json:
        if self._form == "Table":
            return self._table([], {"resourceVersion": metadata["resourceVersion"]})
        return self._type_meta() | {"metadata": metadata}

    def _type_meta(self) -> Json:
        return {"apiVersion": _META, "kind": self._form} if self._form else self._call.address.type_meta

    def _partial(self, item: Json) -> Json:
        partial = {"apiVersion": _META, "kind": "PartialObjectMetadata", "metadata": item["metadata"]}
        return clock.shifted("", partial, self.offset)

    def _table(self, items: list[Json], metadata: Json) -> Json:
        columns, cells = table(self._kind, items, clock.simulated_now(self._call.sandbox))
        rows: list[Json] = [{"cells": each} for each in cells]
        included = self._call.request.query.get("includeObject")
        if included != "None":
            present = self.whole if included == "Object" else self._partial
            for row, item in zip(rows, items, strict=True):
                row["object"] = present(item)
        return self._type_meta() | {"metadata": metadata, "columnDefinitions": columns, "rows": rows}
