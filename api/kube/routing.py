"""From a request to whatever answers it."""

from api.kube import access, binding, discovery, openapi, reads, removals
from api.kube.call import Answer, Call, Request
from api.kube.catalog import CONTAINER_SUBRESOURCES, Served, resolve
from api.kube.status import method_not_allowed, unauthorized
from api.kube.watches import Watch
from api.kube.writes import Write
from sandbox.engine.errors import ApiError
from sandbox.engine.render.metrics import API_VERSION as METRICS
from sandbox.models import Token
from sandbox.store import tokens
from sandbox.store.watch_cache import WatchCache, cache_of

_NO_CONTAINER = (
    "no container really runs in a sandbox, so there are no logs, no shell and no ports. "
    "`kubectl describe pod` and `kubectl top pod` show what is simulated"
)
_ON_COLLECTIONS = {"GET": "list", "POST": "create", "DELETE": "deletecollection"}
_ON_OBJECTS = {"GET": "get", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}
_ON_VIEWS = {"GET": "get", "PUT": "update", "PATCH": "patch"}


def answer(request: Request) -> Answer | Watch:
    """Raises ApiError."""
    token = access.authenticate(request)
    try:
        return _answer(request, token)
    except ApiError:
        raise
    except Exception:  # a call may fail in any way if its sandbox is deleted under it
        if tokens.is_revoked(token):
            raise unauthorized() from None
        raise


def _answer(request: Request, token: Token) -> Answer | Watch:
    sandbox = access.live_sandbox(request, token)
    steps = request.path.split("/")
    version_ends = {"api": 2, "apis": 3}.get(steps[0], len(steps))
    if len(steps) <= version_ends:
        if request.method != "GET":
            raise method_not_allowed()
        if steps[0] == "openapi":
            return openapi.describe(request.sandbox_id, steps[1:])
        return discovery.describe(cache_of(sandbox), steps)
    cache = cache_of(sandbox)
    served, address = resolve(cache, "/".join(steps[1:version_ends]), steps[version_ends:])
    if address.subresource in CONTAINER_SUBRESOURCES:
        raise ApiError(400, _NO_CONTAINER)
    call = Call(request, sandbox, address)
    verb = _verb(call, served)
    if address.kind.name in access.REVIEWS:
        return access.review(call, token)
    if address.api_version == METRICS:
        return reads.metrics(call, cache)
    match verb:
        case "get":
            return reads.get(call, cache)
        case "list":
            return reads.list_page(call, cache)
        case "watch":
            return Watch(call, cache, token)
    access.check_can_edit(token)
    return _write(call, verb, cache)


def _write(call: Call, verb: str, cache: WatchCache) -> Answer:
    if call.address.subresource == "binding" or call.address.kind.name == "Binding":
        return binding.bind(call)
    if call.address.subresource == "eviction":
        return removals.evict(call)
    match verb:
        case "create":
            return Write(call).create()
        case "update":
            return Write(call).update()
        case "patch":
            return Write(call).patch()
        case "delete":
            return removals.delete(call)
    return removals.delete_collection(call, cache)


def _verb(call: Call, served: Served) -> str:
    request, address = call.request, call.address
    if address.subresource in ("binding", "eviction"):
        verbs = {"POST": "create"}
    elif address.subresource:
        verbs = _ON_VIEWS
    else:
        verbs = _ON_OBJECTS if address.name else _ON_COLLECTIONS
    verb = verbs.get(request.method, "")
    if verb == "list" and request.flag("watch"):
        verb = "watch"
    across_namespaces = address.kind.namespaced and not address.namespace
    if verb not in served.verbs or (across_namespaces and request.method != "GET"):
        raise method_not_allowed()
    return verb
