"""Whether the parts of a deployment answer."""

from django.conf import settings
from django.db import Error
lazy from redis import RedisError

from sandbox.models import Sandbox
from sandbox.monitoring import heartbeat


def database_answers() -> bool:
    try:
        Sandbox.objects.exists()
    except Error:
        return False
    return True


def workers() -> int | None:
    """None if Redis does not answer. Without Redis the worker is a thread of this process."""
    if not settings.REDIS_URL:
        return 1
    try:
        return len(heartbeat.hosts_of_workers())
    except RedisError:
        return None


def parts() -> dict[str, bool]:
    listening = workers()
    return {"database": database_answers(), "broker": listening is not None, "workers": bool(listening)}
