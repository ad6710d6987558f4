import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import connection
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
            response = _logged(get_response, request) if logger.isEnabledFor(logging.INFO) else get_response(request)
            _series(_route(request), response.status_code).observe(time.perf_counter() - began)
            return response
        finally:
            current_request.reset(outer)

    return middleware


def _logged(get_response: View, request: HttpRequest) -> HttpResponseBase:
    began, queries = time.perf_counter(), 0

    def counted(execute: Callable[..., Any], *query: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*query)

    with connection.execute_wrapper(counted):
        response = get_response(request)
    route, status, milliseconds = _route(request), response.status_code, (time.perf_counter() - began) * 1000
    facts = {"route": route, "status": status, "ms": round(milliseconds, 1), "queries": queries}
    logger.info("%s %s %d", request.method, route, status, extra={"facts": facts})
    return response


def _route(request: HttpRequest) -> str:
    return f"/{request.resolver_match.route}" if request.resolver_match else "other"
