"""Doing a change once, however often it is asked for. Its receipt is stored in the same transaction.

An answer may hold tokens, so it is encrypted under the caller's key, of which only a digest is stored.
"""

import hmac
import secrets
import time
from collections.abc import Callable
from compression import zstd

from django.db import IntegrityError
lazy from cryptography.exceptions import InvalidTag
lazy from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from sandbox.models import Receipt
from sandbox.store.turns import Conflict, as_one_transaction

KEPT_SECONDS = 24 * 3600
_NONCE_BYTES = 12


class KeyReused(Exception):
    """The key came with another request before."""


def once(key: bytes, request: bytes, sandbox_id: str | None, change: Callable[[], bytes]) -> bytes:
    """What `change` returns, or what it returned the first time. A change that fails leaves no receipt."""
    digest = hmac.digest(key, b"name", "sha256").hex()
    cipher = AESGCM(hmac.digest(key, b"seal", "sha256"))

    def earlier_answer() -> bytes | None:
        sealed = Receipt.objects.filter(digest=digest).values_list("sealed", flat=True).first()
        if sealed is None:
            return None
        try:
            return zstd.decompress(cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], request))
        except InvalidTag:
            raise KeyReused from None

    if (earlier := earlier_answer()) is not None:
        return earlier
    try:
        with as_one_transaction():
            answer, nonce = change(), secrets.token_bytes(_NONCE_BYTES)
            sealed = nonce + cipher.encrypt(nonce, zstd.compress(answer, level=1), request)
            Receipt.objects.create(digest=digest, sandbox_id=sandbox_id, sealed=sealed, made_at=time.time())
    except IntegrityError, Conflict:
        # A retry raced the call that it repeats. The loser's change has been rolled back.
        if (earlier := earlier_answer()) is None:
            raise
        return earlier
    return answer


def forget_old() -> None:
    old = Receipt.objects.filter(made_at__lt=time.time() - KEPT_SECONDS)
    if old.exists():  # on SQLite even an empty delete would wait for writers
        old.delete()
