"""Tokens are shown once and stored only as digests. They are random, so a fast hash is enough."""

import hashlib
import secrets

from sandbox.models import Sandbox, Token


def mint(sandbox: Sandbox, *, can_edit: bool) -> str:
    secret = secrets.token_urlsafe(24)
    Token.objects.create(digest=_digest(secret), sandbox=sandbox, can_edit=can_edit)
    return secret


def find(sandbox_id: str, secret: str) -> Token | None:
    return Token.objects.select_related("sandbox").filter(digest=_digest(secret), sandbox=sandbox_id).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
