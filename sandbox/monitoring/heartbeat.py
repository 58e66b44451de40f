"""Workers say in Redis that they are listening. Run as a program, this is a worker's health check."""

import os
import socket
import sys
from functools import cache
from typing import Any

lazy import redis

BEAT_SECONDS = 5
SILENT_SECONDS = 20
_KEY = "kubesandbox:workers"


@cache
def _client() -> Any:
    return redis.Redis.from_url(os.environ["REDIS_URL"], socket_timeout=2, socket_connect_timeout=2)


def _now() -> int:
    """Redis's, so that the hosts' clocks need not agree."""
    return int(_client().time()[0])


def beat() -> None:
    now = _now()
    _client().zadd(_KEY, {f"{socket.gethostname()} {os.getpid()}": now})
    _client().zremrangebyscore(_KEY, 0, now - SILENT_SECONDS)


def hosts_of_workers() -> list[str]:
    """One for each worker that was heard from lately."""
    heard = _client().zrangebyscore(_KEY, _now() - SILENT_SECONDS, "+inf")
    return [worker.decode().rpartition(" ")[0] for worker in heard]


if __name__ == "__main__":
    sys.exit(0 if socket.gethostname() in hosts_of_workers() else "No worker on this host is listening.")
