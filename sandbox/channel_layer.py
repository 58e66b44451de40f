"""Channels' in-memory layer, made to sweep once a second. The stock one visits every channel on each hint."""

import time

from channels.layers import InMemoryChannelLayer


class Layer(InMemoryChannelLayer):
    _next_sweep = 0.0

    def _clean_expired(self) -> None:
        if (now := time.monotonic()) >= self._next_sweep:
            self._next_sweep = now + 1
            super()._clean_expired()  # type: ignore[misc]
