"""Channels' in-memory layer, less the sweep of every channel and the tasks that it spends on each hint."""

import time
from contextlib import suppress
from typing import Any

from channels.exceptions import ChannelFull
from channels.layers import InMemoryChannelLayer


class Layer(InMemoryChannelLayer):
    _next_sweep = 0.0

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in list(self.groups.get(group, ())):
            with suppress(ChannelFull):
                await self.send(channel, message)

    def _clean_expired(self) -> None:
        if (now := time.monotonic()) >= self._next_sweep:
            self._next_sweep = now + 1
            super()._clean_expired()  # type: ignore[misc]
