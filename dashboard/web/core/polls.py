"""Most requests for pages are polls that find nothing new. They are answered before the other middleware runs."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.http import HttpResponseBase
from django.urls import Resolver404

from dashboard.api.middleware import View, resolved
from dashboard.web.core.pages import answer_early, is_poll
from sessions_app.core.errors import Refusal
from sessions_app.tenants.logins.viewers import viewer_with


def unchanged_polls(get_response: View) -> View:
    def middleware(request: Any) -> HttpResponseBase:
        if request.method == "GET" and is_poll(request):
            # Whatever is amiss, the full path finds it again and explains it.
            with suppress(Resolver404, Refusal):
                if response := _answer(request):
                    return response
        return get_response(request)

    return middleware


def _answer(request: Any) -> HttpResponseBase | None:
    match = request.resolver_match = resolved(request.path_info)
    access = getattr(match.func, "access", None)
    if not (access and access.version) or access.recent:
        return None
    request.viewer = viewer_with(request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""))
    return answer_early(request, access, match.kwargs) if request.viewer else None
