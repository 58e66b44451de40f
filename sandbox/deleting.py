"""Deleting sandboxes for good."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from sandbox.models import Sandbox, Token
from sandbox.store import engines, hints, watch_cache
from sandbox.store.turns import locked
from sandbox.waiting import wake_waiters


def delete(sandbox_id: str) -> None:
    """With its history, its tokens and its unended work. A fork has its own copy of all that it needs."""
    with locked(sandbox_id) as sandbox:
        # A writer's lock lets in new rows that refer to it, which on PostgreSQL would fail the delete.
        Sandbox.objects.select_for_update().get(id=sandbox_id).delete()
        engines.forget(sandbox_id)
        watch_cache.forget(sandbox_id)
        hints.announce(sandbox)
        transaction.on_commit(wake_waiters)


def unused_for(span: timedelta) -> QuerySet[Sandbox]:
    since = timezone.now() - span
    lately_used = Token.objects.filter(used__gte=since).values("sandbox")
    return Sandbox.objects.filter(created__lt=since).exclude(id__in=lately_used).order_by("created")
