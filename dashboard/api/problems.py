"""Errors as RFC 9457 problems, each with a stable code."""

import logging
from http import HTTPStatus
from typing import Any

import orjson
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, ConfigDict

from dashboard.api.limits import too_many_bad_keys
from sessions_app.core import errors

logger = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"
STATUSES: dict[type[errors.Refusal], int] = {
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.TooMany: 429,
    errors.Unavailable: 503,
}


class Problem(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: str | None = None


def problem(status: int, code: str, detail: str, **extra: Any) -> HttpResponse:
    title = HTTPStatus(status).phrase
    body = {"type": f"urn:sessiondesk:{code}", "title": title, "status": status, "code": code, "detail": detail}
    response = HttpResponse(orjson.dumps(body | extra, default=str), status=status, content_type=CONTENT_TYPE)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if "retry_after" in extra:
        response["Retry-After"] = str(extra["retry_after"])
    return response


def status_of(refusal: errors.Refusal) -> int:
    return next(status for kind, status in STATUSES.items() if isinstance(refusal, kind))


def explain(request: HttpRequest, error: Exception) -> HttpResponse:
    if isinstance(error, errors.Unauthenticated) and error.code != "session_ended":
        error = too_many_bad_keys(request) or error
    match error:
        case errors.Refusal():
            field = {"field": error.field} if error.field else {}
            return problem(status_of(error), error.code, error.message, **field, **error.extra)
        case ValidationError():
            return _invalid(error.errors)
        case AuthenticationError():
            return problem(401, "unauthenticated", "Send a key or token as 'Authorization: Bearer ...'.")
        case HttpError():
            return problem(error.status_code, "invalid", f"{error}: {error.__cause__}", field="body")
        case RequestDataTooBig() | TooManyFieldsSent():
            return problem(413, "too_large", "The request is too large.", field="body")
        case OperationalError() | InterfaceError():
            return database_down(error)
    logger.error("Unhandled error in the API", exc_info=error)
    return problem(500, "server_error", "The desk failed. Its log has the cause.")


def database_down(error: Exception) -> HttpResponse:
    logger.error("The database did not answer: %s", error)
    return problem(503, "unavailable", "The desk cannot reach its database. Try again.", retry_after=1)


def _invalid(found: list[dict[str, Any]]) -> HttpResponse:
    """Name each field, and leave out the values: they may be secrets."""
    listed = [
        {"field": _field(each["loc"]), "detail": each["msg"].removeprefix("Value error, ")} for each in found[:20]
    ]
    first = listed[0]
    return problem(422, "invalid", f"{first['field']}: {first['detail']}", field=first["field"], errors=listed)


def _field(location: tuple[str | int, ...]) -> str:
    # A body's location starts with "body" and the name of the view's parameter.
    path = location[2:] if location[0] == "body" else location[1:]
    return ".".join(str(part)[:60] for part in path) or "body"
