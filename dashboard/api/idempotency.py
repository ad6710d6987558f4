"""A POST that is sent again with the same Idempotency-Key is done once, and answered as it was the first time."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from ninja.decorators import decorate_view

from dashboard.api.auth import bearer_token, identify
from dashboard.api.problems import explain
from sessions_app.core.errors import Conflict, Invalid
from sessions_app.core.keys import digest, fingerprint
from sessions_app.core.replies import claim_key, keep_reply, release_key
from sessions_app.core.transactions import writing

View = Callable[..., HttpResponse]

SECRETS = ("token", "cdp_url", "link")


def _once(run: View) -> View:
    @wraps(run)
    def view(request: HttpRequest, **path: Any) -> HttpResponse:
        if "HTTP_IDEMPOTENCY_KEY" not in request.META:
            return run(request, **path)
        try:
            identify(bearer_token(request))  # A kept reply does not outlive the key that asked for it.
            return _run_or_replay(request, lambda: run(request, **path))
        except Exception as error:
            return explain(request, error)

    return view


idempotent = decorate_view(_once)


@writing()
def _run_or_replay(request: HttpRequest, run: Callable[[], HttpResponse]) -> HttpResponse:
    key = request.META["HTTP_IDEMPOTENCY_KEY"]
    if not 0 < len(key) <= 255:
        raise Invalid("An Idempotency-Key has from 1 to 255 characters.", field="Idempotency-Key")
    asked = fingerprint(f"{request.path}:{request.body.hex()}", tenant_id=None)
    key = digest(f"{bearer_token(request)}:{key}")
    if kept := claim_key(key, request=asked):
        if kept.request != asked:
            message = "This key was used for a different request."
            raise Conflict(message, code="idempotency_mismatch", field="Idempotency-Key")
        headers = {"Idempotent-Replayed": "true"}
        return HttpResponse(bytes(kept.body), status=kept.status, content_type="application/json", headers=headers)

    response = run()
    if response.status_code >= 400:
        release_key(key)  # No rollback: a refusal may have raised an alert.
    else:
        body = orjson.dumps(_without_secrets(orjson.loads(response.content)))
        keep_reply(key=key, status=response.status_code, body=body)
    return response


def _without_secrets(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: None if name in SECRETS else _without_secrets(value) for name, value in data.items()}
    return [_without_secrets(each) for each in data] if isinstance(data, list) else data
