"""Tells watchers that a sandbox changed. A hint carries no data: they read the database."""

import asyncio
import threading

from asgiref.sync import async_to_sync
from channels.layers import channel_layers
from django.conf import settings
from django.db import transaction

from sandbox.models import Sandbox

server_loop: asyncio.AbstractEventLoop | None = None
"""Set while this process serves. The in-memory layer works only on the loop of its consumers."""

ticker_alarm = threading.Event()


def group_of(sandbox_id: str) -> str:
    return f"sandbox.{sandbox_id}"


def announce(sandbox: Sandbox) -> None:
    def send() -> None:
        if sandbox.playing:
            ticker_alarm.set()
        group_send, hint = channel_layers["default"].group_send, {"type": "changed"}
        if server_loop:
            asyncio.run_coroutine_threadsafe(group_send(group_of(sandbox.id), hint), server_loop)
        elif settings.REDIS_URL:
            async_to_sync(group_send)(group_of(sandbox.id), hint)

    # What is stored stays acknowledged even if its hint cannot be sent.
    transaction.on_commit(send, robust=True)
