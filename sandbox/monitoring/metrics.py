"""Prometheus metrics. Each process serves its own, at an address that users are not given."""

from collections.abc import Iterator
from contextlib import closing

from django.conf import settings
from django.db import Error, connection
from prometheus_client import REGISTRY, Counter, Gauge, Histogram, Metric, start_http_server
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

lazy from sandbox.models import Inquiry, Run, Sandbox, Work
lazy from sandbox.monitoring import health

requests = Counter("kubesandbox_requests", "HTTP requests answered.", ["method", "route", "status"])
request_seconds = Histogram("kubesandbox_request_seconds", "Time until an answer began.", ["route"])
streams = Gauge("kubesandbox_streams", "Open WebSockets.")
task_seconds = Histogram("kubesandbox_task_seconds", "Time spent in Celery tasks.", ["task"])
failures = Counter("kubesandbox_failures", "Requests and work dropped for a fault of the server.", ["cause"])


class _Totals(Collector):
    """Of the whole deployment, read when asked for."""

    def describe(self) -> list[Metric]:
        return []  # or else registering it would query the database

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("kubesandbox_workers", "Workers heard from lately.", health.workers() or 0)
        try:
            with closing(connection):
                counts = {
                    "sandboxes": ("Sandboxes stored.", Sandbox.objects.count()),
                    "playing": ("Sandboxes playing.", Sandbox.objects.filter(playing=True).count()),
                    "runs": ("Runs queued or running.", Run.objects.filter(state__in=Work.UNENDED).count()),
                    "inquiries": (
                        "Inquiries queued or running.",
                        Inquiry.objects.filter(state__in=Work.UNENDED).count(),
                    ),
                }
        except Error:
            counts = {}
        yield GaugeMetricFamily("kubesandbox_database_up", "Whether the database answers.", bool(counts))
        for name, (meaning, count) in counts.items():
            yield GaugeMetricFamily(f"kubesandbox_{name}", meaning, count)


def serve(*, with_totals: bool) -> None:
    if settings.METRICS_ADDRESS:
        host, port = settings.METRICS_ADDRESS
        if with_totals:
            REGISTRY.register(_Totals())
        try:
            start_http_server(port, host)
        except OSError as error:
            raise SystemExit(f"Cannot serve metrics on {host}, port {port}: {error.strerror}") from None
