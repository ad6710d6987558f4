"""Prometheus metrics. Request times are this process's own; the rest is read from the database at each scrape."""

from collections.abc import Iterator

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from dashboard.api.auth import bearer_token
from dashboard.api.problems import problem
from dashboard.web.core.pages import public
from sessions_app.health import job_health, readings


class DeskCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        try:
            found, up = [*_readings(), *_jobs()], 1
        except Error:
            found, up = [], 0
        yield GaugeMetricFamily("sessiondesk_database_up", "Whether the database answered.", up)
        yield from found


def _readings() -> Iterator[Metric]:
    for name, (meaning, value) in readings().items():
        yield GaugeMetricFamily(f"sessiondesk_{name}", meaning, value)


def _jobs() -> Iterator[Metric]:
    # Prometheus keeps the label "job" for itself.
    finished = GaugeMetricFamily("sessiondesk_job_finished_timestamp_seconds", "Its last full run.", labels=["name"])
    late = GaugeMetricFamily("sessiondesk_job_late", "1 if the job has missed its turn.", labels=["name"])
    for job in job_health():
        finished.add_metric([job.name], job.finished_at.timestamp() if job.finished_at else 0)
        late.add_metric([job.name], job.late)
    yield from (finished, late)


registry = CollectorRegistry()
registry.register(DeskCollector())
ProcessCollector(registry=registry)
request_seconds = Histogram(
    "sessiondesk_request_seconds",
    "Time spent answering. A long poll's waiting is not counted.",
    ["route", "status"],
    buckets=(0.002, 0.01, 0.05, 0.25, 1, 5),
    registry=registry,
)


@public
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return problem(404, "not_found", "Metrics are off. SESSIONDESK_METRICS_TOKEN turns them on.")
    if not constant_time_compare(bearer_token(request), settings.METRICS_TOKEN):
        return problem(401, "unauthenticated", "Send SESSIONDESK_METRICS_TOKEN as 'Authorization: Bearer ...'.")
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)
