"""Kombu's in-memory broker, made to block on its queue. The stock one polls, which delays every slice."""

from queue import Empty
from typing import Any

from kombu.transport import memory


class Channel(memory.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return self._queue_for(queue).get(timeout=0.1)
        except Empty:
            raise TimeoutError from None  # the worker then checks whether it was told to stop


class Transport(memory.Transport):
    Channel = Channel
