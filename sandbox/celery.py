"""The Celery app. A worker of its own is `celery -A sandbox.celery worker`."""

import logging

from celery import Celery
from celery.signals import worker_ready

from sandbox.home import use_settings
from sandbox.tuning import tune_interpreter

use_settings()
app = Celery("kubesandbox", include=["sandbox.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@worker_ready.connect
def _tune(**_details: object) -> None:
    tune_interpreter()
    logging.getLogger(__name__).warning("The worker is ready")
