"""Create, update and patch, as the engine's actions."""

from collections.abc import Callable
from typing import Any, cast

import jsonpatch

from api.kube import clock, options
from api.kube.bodies import as_mapping, as_object, read_body, read_object, unsupported
from api.kube.call import Answer, Call
from api.kube.presenting import Presenter
from api.kube.scale import SCALE, patch_for, scale_of
from api.kube.turn import Desk, desk_for
from sandbox.engine.actions import Action, Apply, Create, Patch, Replace, Subresource
from sandbox.engine.apiserver.merging import merge
from sandbox.engine.apiserver.preconditions import misnamed
from sandbox.engine.errors import ApiError
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.versions import as_stored
from sandbox.engine.records import Json
from sandbox.formats.limits import plain_copy

JSON_PATCH = "application/json-patch+json"
MERGE = "application/merge-patch+json"
STRATEGIC = "application/strategic-merge-patch+json"
APPLY = "application/apply-patch+yaml"
_MOST_OPERATIONS = 10_000
_MOST_COPIES = 8  # each can double the object
_CREATED_BY_UPDATE = ("Endpoints", "Event", "Lease", "LimitRange", "Service")


class Write:
    def __init__(self, call: Call) -> None:
        self._call, self._request, self._address = call, call.request, call.address
        self._presenter = Presenter(call)
        self._validation = options.field_validation(call.request)
        self._scales = call.address.subresource == "scale"
        self._type_meta = SCALE if self._scales else call.address.type_meta
        self._subresource = cast(Subresource, "" if self._scales else call.address.subresource)

    def create(self) -> Answer:
        item = self._placed(read_object(self._request, self._type_meta))
        if item["metadata"].get("resourceVersion"):
            raise ApiError(500, "resourceVersion should not be set on objects to be created")
        return self._do(lambda _: Create(self._unshifted(item), self._validation))

    def update(self) -> Answer:
        item = self._placed(read_object(self._request, self._type_meta))
        may_create = self._address.kind.name in _CREATED_BY_UPDATE and not self._subresource

        def action(desk: Desk) -> Action:
            if may_create and not desk.find(self._address.name):
                return Create(self._unshifted(item), self._validation)
            return self._replacement(item)

        return self._do(action)

    def patch(self) -> Answer:
        accepted = [JSON_PATCH, MERGE, APPLY, *([STRATEGIC] if self._address.kind.name in KINDS else [])]
        media_type = self._request.media_type
        if media_type not in accepted:
            raise unsupported(*accepted)
        body = read_body(self._request)
        if media_type == JSON_PATCH:
            return self._edit(lambda shown: _json_patched(shown, body))
        patch = as_mapping(body, "a patch")
        if self._scales:
            return self._edit(lambda shown: merge(shown, patch, ""))
        if media_type == APPLY and not self._subresource:
            item = self._unshifted(self._placed(as_object(patch, self._type_meta)))
            return self._do(lambda _: Apply([item], True, options.field_manager(self._request)))
        patch = self._unshifted(patch)
        return self._do(
            lambda _: Patch(
                self._address.target,
                patch,
                self._subresource,
                self._validation,
                strategic=media_type != MERGE,
            )
        )

    def _edit(self, change: Callable[[Json], Json]) -> Answer:
        """For a patch that speaks of the object as the client sees it, and not as it is stored."""

        def action(desk: Desk) -> Action:
            shown = self._shown(desk.get(self._address.name))
            return self._replacement(self._placed(as_object(change(shown), self._type_meta)))

        return self._do(action)

    def _replacement(self, item: Json) -> Action:
        if self._scales:
            return Patch(self._address.target, patch_for(item))
        return Replace(self._address.target, self._unshifted(item), self._subresource, self._validation)

    def _do(self, action: Callable[[Desk], Action]) -> Answer:
        dry_run = options.is_dry_run(self._request)
        with desk_for(self._call, dry_run=dry_run) as desk:
            before = desk.find(self._address.name) if dry_run else None
            [result] = desk.act(action(desk))
            after = desk.get(result.name)
        if before:  # nothing was stored, so there is no new version
            after["metadata"]["resourceVersion"] = before["metadata"]["resourceVersion"]
        elif dry_run:
            del after["metadata"]["resourceVersion"]
        return Answer(self._shown(after), result.code)

    def _shown(self, item: Json) -> Json:
        whole = self._presenter.whole(item)
        return scale_of(whole) if self._scales else whole

    def _placed(self, item: Json) -> Json:
        """The object has to be the one that the path names."""
        address, metadata = self._address, item["metadata"]
        if address.name and metadata.get("name") != address.name:
            raise misnamed(metadata.get("name", ""), address.name)
        if not address.namespace:
            return item
        if (metadata.get("namespace") or address.namespace) != address.namespace:
            raise ApiError(
                400, "the namespace of the provided object does not match the namespace sent on the request"
            )
        return item | {"metadata": metadata | {"namespace": address.namespace}}

    def _unshifted(self, item: Json) -> Json:
        stored = as_stored(item, self._address.api_version)
        return clock.shifted(self._address.kind.name, stored, -self._presenter.offset)


def _json_patched(item: Json, operations: Any) -> Json:
    if not isinstance(operations, list) or not all(isinstance(each, dict) for each in operations):
        raise ApiError(400, "error decoding patch: a JSON patch is a list of operations")
    if (
        len(operations) > _MOST_OPERATIONS
        or sum(each.get("op") == "copy" for each in operations) > _MOST_COPIES
    ):
        limits = f"{_MOST_OPERATIONS} operations, of which {_MOST_COPIES} may be copies"
        raise ApiError(413, f"Request entity too large: a JSON patch may have {limits}")
    try:
        # Not deepcopy, which would keep the parts of a rendered object that are one and the same.
        patched = jsonpatch.apply_patch(plain_copy(item), operations, in_place=True)
    except jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError, ValueError:
        raise ApiError(
            422, "the server rejected our request due to an error in our request", details={}
        ) from None
    return as_mapping(plain_copy(patched), "the patched object")
