"""Sending a person to sign in, and bringing them back to the page they were on."""

from urllib.parse import urlsplit

from allauth.account.adapter import get_adapter
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme


def is_htmx(request: HttpRequest) -> bool:
    return "HTTP_HX_REQUEST" in request.META


def local_path(request: HttpRequest, url: str) -> str:
    """The path and query of a URL on this desk, or else the home page."""
    if not url_has_allowed_host_and_scheme(url, request.get_host()):
        return "/"
    return "/" + urlsplit(url)._replace(scheme="", netloc="", fragment="").geturl().lstrip("/\\")


def previous_page(request: HttpRequest) -> str:
    return local_path(request, request.headers.get("HX-Current-URL") or request.headers.get("Referer", ""))


def sign_in_first(request: HttpRequest) -> HttpResponse:
    response = _detour(request, "account_login")
    response["Desk-State"] = "signed out"
    return response


def confirm_first(request: HttpRequest) -> HttpResponse:
    if methods := get_adapter(request).get_reauthentication_methods(request.user):
        return _detour(request, methods[0]["url"])
    # With single sign-on and no password, the only proof is to sign in anew.
    return render(request, "account/sign_in_again.html", {"next": _way_back(request)}, status=403)


def add_second_factor_first(request: HttpRequest) -> HttpResponse:
    if is_htmx(request):
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    return render(request, "account/second_factor_needed.html", status=403)


def _detour(request: HttpRequest, to: str) -> HttpResponse:
    response = redirect_to_login(_way_back(request), to)
    # A plain redirect would put the sign-in page inside the fragment that htmx asked for.
    return HttpResponse(status=204, headers={"HX-Redirect": response.url}) if is_htmx(request) else response


def _way_back(request: HttpRequest) -> str:
    repeatable = request.method == "GET" and not is_htmx(request)
    return request.get_full_path() if repeatable else previous_page(request)
