"""Tokens are shown once and stored only as digests. They are random, so a fast hash is enough."""

import hashlib
import secrets
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone

from sandbox.models import Sandbox, Token
from sandbox.store import hints
from sandbox.store.prepared import prepared

PREFIX_LENGTH = 8
_NOTED_EVERY = timedelta(hours=1)  # so that reading seldom writes


def mint(sandbox: Sandbox, *, can_edit: bool, label: str = "") -> str:
    secret = secrets.token_urlsafe(30)  # 192 bits beyond the prefix
    Token.objects.create(
        digest=_digest(secret), sandbox=sandbox, can_edit=can_edit, prefix=secret[:PREFIX_LENGTH], label=label
    )
    return secret


def find(sandbox_id: str, secret: str) -> Token | None:
    # The ID is compared here, since it may hold what a database refuses to be asked about.
    found = in_use([_digest(secret)])
    return found[0] if found and found[0].sandbox_id == sandbox_id else None


def in_use(digests: Collection[str]) -> list[Token]:
    """Those that have not been revoked, each with its sandbox as it is now."""
    found, now = [token for each in digests for token in _token(each)], timezone.now()
    for token in found:
        if not token.used or now - token.used > _NOTED_EVERY:
            token.used = now
            with suppress(DatabaseError):  # a sandbox on a full disk can still be read
                Token.objects.filter(digest=token.digest).update(used=now)
    return found


@prepared
def _token(digest: str) -> QuerySet[Token]:
    return Token.objects.filter(digest=digest).select_related("sandbox")


def is_revoked(token: Token) -> bool:
    """For explaining a failure. If the database cannot say, that is the explanation."""
    try:
        return not in_use([token.digest])
    except DatabaseError:
        return False


def revoke(sandbox: Sandbox, prefix: str) -> bool:
    """Whether there was such a token. The hint makes open streams and watches look at theirs again."""
    revoked, _ = Token.objects.filter(sandbox=sandbox, prefix=prefix).delete()
    hints.announce(sandbox)
    return bool(revoked)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
