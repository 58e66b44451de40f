"""Get and list."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

import msgspec

from api.kube.call import Answer, Call
from api.kube.presenting import Presenter, in_full
from api.kube.scale import scale_of
from api.kube.selection import Selection
from sandbox import playback
from sandbox.engine.errors import ApiError, not_found
from sandbox.engine.records import Json
from sandbox.engine.render.metrics import node_metrics, pod_metrics
from sandbox.store.collection import Stored, TooOld, by_key
from sandbox.store.turns import reading
from sandbox.store.watch_cache import WatchCache

_AFTER_ANY_NAME = "\U0010ffff"
_STALE_PAGE = (
    "The provided continue parameter is too old to display a consistent list result. "
    "You can start a new list without the continue parameter."
)


def get(call: Call, cache: WatchCache) -> Answer:
    address, presenter = call.address, Presenter(call)
    stored = cache.get(address.kind.name, address.key)
    if not stored:
        raise not_found(address.kind, address.name)
    if address.subresource == "scale":
        return Answer(scale_of(presenter.whole(stored.render())))
    return Answer(presenter.one(in_full(stored)))


def list_page(call: Call, cache: WatchCache) -> Answer:
    """Every page of a list shows the same moment."""
    selection, limit = Selection(call.address, call.request.query), max(call.request.number("limit") or 0, 0)
    version, start = _start(call, cache, limit)
    try:
        listing = cache.listed(call.address.kind.name, version)
    except TooOld as error:
        raise ApiError(410, _STALE_PAGE if start else str(error)) from None
    rest = within(listing, selection.prefix, start)
    matching = filter(selection.matches, rest) if selection.narrows else iter(rest)
    page = list(islice(matching, limit or None))
    metadata: Json = {"resourceVersion": str(version)}
    if following := next(matching, None):
        metadata["continue"] = urlsafe_b64encode(msgspec.json.encode((version, following.key))).decode()
        if not selection.narrows:
            metadata["remainingItemCount"] = len(rest) - len(page)
    return Answer(Presenter(call).many([in_full(each) for each in page], metadata))


def within(listing: Sequence[Stored], prefix: str, start: str = "") -> Sequence[Stored]:
    first = bisect_left(listing, max(prefix, start), key=by_key)
    return listing[first : bisect_left(listing, prefix + _AFTER_ANY_NAME, key=by_key)]


def _start(call: Call, cache: WatchCache, limit: int) -> tuple[int, str]:
    """The version to show, and the key to begin at."""
    request, latest = call.request, cache.version
    if token := request.query.get("continue"):
        try:
            return msgspec.json.decode(urlsafe_b64decode(token), type=tuple[int, str])
        except ValueError, msgspec.DecodeError:
            raise ApiError(400, "invalid continue token: continue key is not valid") from None
    asked = request.number("resourceVersion") or 0
    if asked > latest:
        cause = {"reason": "ResourceVersionTooLarge", "message": "Too large resource version"}
        message = f"Timeout: Too large resource version: {asked}, current: {latest}"
        raise ApiError(504, message, details={"causes": [cause], "retryAfterSeconds": 1})
    exact = request.query.get("resourceVersionMatch", "Exact" if limit else "") == "Exact"
    return (asked if asked and exact else latest), ""


def metrics(call: Call, cache: WatchCache) -> Answer:
    address, selection = call.address, Selection(call.address, call.request.query)
    subjects = cache.listed(address.kind.name.removesuffix("Metrics"), cache.version)
    records = [each.record for each in within(subjects, selection.prefix) if selection.matches(each)]
    playback.play_slice(call.sandbox.id)  # the engine's clock trails while nothing is due
    with reading(call.sandbox.id) as (_, sim):
        if address.kind.namespaced:
            readings = pod_metrics(sim.cluster, filter(None, (sim.pod(each.key) for each in records)))
        else:
            readings = node_metrics(sim.cluster, (each.name for each in records))
    if not address.name:
        return Answer(Presenter(call).many(readings, {}))
    if not readings:
        raise not_found(address.kind, address.name)
    return Answer(Presenter(call).one(readings[0]))
