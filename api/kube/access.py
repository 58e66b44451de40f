"""Who may call, and what a call does to playback."""

from api.kube.bodies import read_object
from api.kube.call import Answer, Call, Request
from api.kube.status import unauthorized
from sandbox import playback
from sandbox.engine.errors import ApiError
from sandbox.kubeconfig import TOKEN_EXTRA, USER
from sandbox.models import Sandbox, Token
from sandbox.store import tokens

REVIEWS = ("SelfSubjectAccessReview", "SelfSubjectRulesReview", "SelfSubjectReview")
_READS = ("get", "list", "watch")


def authenticate(request: Request) -> Token:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        secret = request.headers.get(f"impersonate-extra-{TOKEN_EXTRA}", "")
    token = tokens.find(request.sandbox_id, secret.strip())
    if token is None:
        raise unauthorized()
    if request.headers.get("impersonate-user", USER) != USER:
        request.warnings.append("a sandbox has no users or RBAC, so impersonating someone changes nothing")
    return token


def live_sandbox(request: Request, token: Token) -> Sandbox:
    """Starting the clock is a change, so a token that can only view does not."""
    playback.note_seen(token.sandbox)
    sandbox = playback.play_unless_held(token.sandbox) if token.can_edit else token.sandbox
    if not sandbox.playing:
        request.warnings.append("this sandbox is paused: nothing reacts until someone presses Play")
    return sandbox


def check_can_edit(token: Token) -> None:
    if not token.can_edit:
        raise ApiError(403, "this token can only view. Fork the sandbox to get a copy that you can change")


def review(call: Call, token: Token) -> Answer:
    """What `kubectl auth can-i` and `kubectl auth whoami` ask."""
    item = read_object(call.request, call.address.type_meta)
    match call.address.kind.name:
        case "SelfSubjectAccessReview":
            allowed = token.can_edit or any(_asks_for(item.get("spec"), verb) for verb in _READS)
            status: object = {"allowed": allowed}
        case "SelfSubjectRulesReview":
            rule = {"verbs": ["*"] if token.can_edit else _READS, "apiGroups": ["*"], "resources": ["*"]}
            status = {"resourceRules": [rule], "nonResourceRules": [], "incomplete": False}
        case _:
            status = {"userInfo": {"username": USER, "groups": ["editors" if token.can_edit else "viewers"]}}
    return Answer(item | {"status": status}, 201)


def _asks_for(spec: object, verb: str) -> bool:
    match spec:
        case {"resourceAttributes": {"verb": asked}} | {"nonResourceAttributes": {"verb": asked}}:
            return bool(asked == verb)
    return False
