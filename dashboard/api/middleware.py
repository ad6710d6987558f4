from collections.abc import Callable
from functools import lru_cache

from django.http import HttpRequest, HttpResponseBase
from django.urls import Resolver404, resolve

from dashboard.api.problems import problem

PREFIX = "/api/v1/"
# Monitors ask for these by a machine's own address, over plain HTTP.
FOR_MACHINES = (PREFIX, "/healthz", "/metrics")

View = Callable[[HttpRequest], HttpResponseBase]

resolved = lru_cache(maxsize=256)(resolve)


def straight_to_api(get_response: View) -> View:
    """Skip the pages' middleware for API calls, which carry a bearer token and use no cookie, form or template."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(FOR_MACHINES):
            return get_response(request)
        response = _answer(request)
        response.headers["Cache-Control"] = "no-store"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return middleware


def _answer(request: HttpRequest) -> HttpResponseBase:
    try:
        match = request.resolver_match = resolved(request.path_info)
    except Resolver404:
        return problem(404, "not_found", "There is no such endpoint. /api/v1/docs lists them.")
    response: HttpResponseBase = match.func(request, **match.kwargs)
    if response.status_code == 405:
        allowed = response["Allow"]
        response = problem(405, "method_not_allowed", f"This endpoint takes {allowed}.")
        response["Allow"] = allowed
    return response
