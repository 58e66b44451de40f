"""A sandbox is reached only with one of its own tokens."""

from typing import Any

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import APIException, AuthenticationFailed, NotAuthenticated
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from sandbox import playback
from sandbox.models import Sandbox, Token
from sandbox.slices import STORAGE_ERRORS
from sandbox.store import tokens

_UNKNOWN = "There is no such sandbox, or this token is not one of its own."


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Token]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated("Send one of the sandbox's tokens as `Authorization: Bearer TOKEN`.")
        token = tokens.find((request.parser_context or {})["kwargs"]["id"], secret.strip())
        if token is None:
            raise AuthenticationFailed(_UNKNOWN)
        playback.note_seen(token.sandbox)
        return None, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class EditsNeedEditToken(BasePermission):
    message = "This token can only view. Fork the sandbox to get a copy that you can change."

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.method in SAFE_METHODS or bool(view.token.can_edit)


class NeedsEditToken(EditsNeedEditToken):
    def has_permission(self, request: Request, view: Any) -> bool:
        return bool(view.token.can_edit)


class SandboxView(APIView):
    authentication_classes = (BearerToken,)
    permission_classes: tuple[type[BasePermission], ...] = (EditsNeedEditToken,)

    @property
    def token(self) -> Token:
        assert isinstance(self.request.auth, Token)
        return self.request.auth

    @property
    def sandbox(self) -> Sandbox:
        return self.token.sandbox

    def handle_exception(self, error: Exception) -> Response:
        # A call may fail in any way if its sandbox is deleted under it.
        token = None if isinstance(error, (APIException, *STORAGE_ERRORS)) else self.request.auth
        if isinstance(token, Token) and tokens.is_revoked(token):
            error = AuthenticationFailed(_UNKNOWN)
        return super().handle_exception(error)
