"""The Celery app. A worker of its own is `celery -A sandbox.celery worker`."""

import logging
from contextlib import suppress
from typing import Any

from celery import Celery, bootsteps
from celery.signals import setup_logging, worker_init, worker_ready
from django.conf import settings
from kombu.exceptions import OperationalError
lazy from redis import RedisError

from sandbox.home import use_settings
from sandbox.monitoring import heartbeat
from sandbox.tuning import tune_interpreter, use_one_heap
lazy from sandbox.monitoring import metrics

use_settings()
app = Celery("kubesandbox", include=["sandbox.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")

log = logging.getLogger(__name__)


def ask_for(task: str, *arguments: object) -> None:
    """The work is in the database already, so if the broker is down the ticker asks again later."""
    try:
        app.send_task(f"sandbox.tasks.{task}", arguments)
    except OperationalError as error:
        log.warning("The broker did not take %s: %s", task, error)


class _Heartbeat(bootsteps.StartStopStep):
    """A step of the consumer, so it beats only while the worker is connected and its loop turns."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    _timer: Any = None

    def start(self, parent: Any) -> None:
        if settings.REDIS_URL:
            self._beat()
            self._timer = parent.timer.call_repeatedly(heartbeat.BEAT_SECONDS, self._beat)

    def stop(self, parent: Any) -> None:
        if self._timer:
            self._timer.cancel()

    shutdown = stop

    def _beat(self) -> None:
        with suppress(RedisError):  # which the consumer reports
            heartbeat.beat()


app.steps["consumer"].add(_Heartbeat)


@setup_logging.connect
def _keep_djangos_logging(**_details: object) -> None:
    """Celery replaces the handlers unless this signal has a receiver."""


@worker_init.connect
def _on_init(**_details: object) -> None:
    use_one_heap()


@worker_ready.connect
def _on_ready(**_details: object) -> None:
    tune_interpreter()
    if settings.REDIS_URL:
        metrics.serve(with_totals=False)
        log.info("The worker is ready")
