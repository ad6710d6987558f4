import logging
import time
from functools import cache

from django.http import HttpRequest, HttpResponseBase

from dashboard.api.middleware import View
from dashboard.monitoring.logs import current_request
from dashboard.monitoring.metrics import request_seconds

logger = logging.getLogger("dashboard.requests")

_series = cache(request_seconds.labels)


def observed(get_response: View) -> View:
    """Time each request and log it under its route. Never under its path, which can hold a one-time link."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        began, outer = time.perf_counter(), current_request.set(request)
        try:
            response = get_response(request)
            _note(request, response.status_code, time.perf_counter() - began)
            return response
        finally:
            current_request.reset(outer)

    return middleware


def _note(request: HttpRequest, status: int, seconds: float) -> None:
    route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
    _series(route, status).observe(seconds)
    if logger.isEnabledFor(logging.INFO):
        facts = {"route": route, "status": status, "ms": round(seconds * 1000, 1)}
        logger.info("%s %s %d", request.method, route, status, extra={"facts": facts})
