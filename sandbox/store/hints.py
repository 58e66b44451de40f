"""Tells watchers that a sandbox changed. A hint carries no data: they read the database."""

import asyncio
import threading
from functools import cache

from channels.layers import channel_layers
from django.conf import settings
from django.db import transaction

from sandbox.models import Sandbox

server_loop: asyncio.AbstractEventLoop | None = None
"""Set while this process serves. The in-memory layer works only on the loop of its consumers."""

ticker_alarm = threading.Event()


def group_of(sandbox_id: str) -> str:
    return f"sandbox.{sandbox_id}"


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    """For a process that does not serve. With a loop for each hint, each would connect to Redis anew."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="hints", daemon=True).start()
    return loop


def announce(sandbox: Sandbox) -> None:
    def send() -> None:
        if sandbox.playing:
            ticker_alarm.set()
        group_send, hint = channel_layers["default"].group_send, {"type": "changed"}
        if server_loop:
            asyncio.run_coroutine_threadsafe(group_send(group_of(sandbox.id), hint), server_loop)
        elif settings.REDIS_URL:
            asyncio.run_coroutine_threadsafe(group_send(group_of(sandbox.id), hint), _own_loop()).result()

    # What is stored stays acknowledged even if its hint cannot be sent.
    transaction.on_commit(send, robust=True)
