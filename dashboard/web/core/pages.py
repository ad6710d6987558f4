"""`@page` says who may use a view. A view without it, or without `@public`, is refused."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.utils.translation import gettext

from dashboard.web.core import signing_in
from sessions_app.core.actors import Actor, Role
from sessions_app.core.errors import Forbidden
from sessions_app.tenants.logins.people import note_activity
from sessions_app.tenants.logins.viewers import Viewer

ADMINS = (Role.ADMIN,)
OVERSEERS = (Role.ADMIN, Role.AUDITOR)
METHODS = ("GET", "HEAD", "POST")

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class PageRequest(HttpRequest):
    """A request that `@page` has let through."""

    viewer: Viewer
    actor: Actor
    version: str  # Of what the page's live regions show.


@dataclass(frozen=True, kw_only=True)
class Access:
    roles: Collection[Role] = tuple(Role)
    agents: bool = False
    recent: bool = False
    export: bool = False
    any_factor: bool = False
    version: Callable[..., object] | None = None

    def admits(self, role: str, *, read_only: bool) -> bool:
        return self.agents if read_only else role in self.roles


def page(
    *,
    roles: Collection[Role] = tuple(Role),
    agents: bool = False,
    recent: bool = False,
    export: bool = False,
    any_factor: bool = False,
    version: Callable[..., object] | None = None,
) -> Callable[[View], View]:
    """Guard a view of a signed-in person. Every POST, htmx request and export must carry the current context.

    roles:   who may open it.
    agents:  an agent's read-only login may read it too.
    recent:  the person must have signed in lately, and is otherwise asked to first.
    export:  a GET that hands out data.
    any_factor: shows none of the tenant's data, so it opens also for someone who lacks a required second factor.
    version: takes the view's arguments and cheaply returns a value that changes whenever the page would. A poll that
             has seen this value is answered 204 without calling the view.
    """
    access = Access(roles=roles, agents=agents, recent=recent, export=export, any_factor=any_factor, version=version)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: PageRequest, **kwargs: Any) -> HttpResponseBase:
            return answer_early(request, access, kwargs) or view(request, **kwargs)

        guarded.access = access  # type: ignore[attr-defined]
        return cast(View, guarded)

    return decorate


def public(view: View) -> View:
    """For the few views that need no login."""
    view.access = None  # type: ignore[attr-defined]
    return view


def is_poll(request: HttpRequest) -> bool:
    return "HTTP_DESK_POLL" in request.META


def answer_early(request: PageRequest, access: Access, kwargs: dict[str, Any]) -> HttpResponseBase | None:
    """The reply for someone who may not see the page, or has seen it as it is."""
    return _turn_away(request, access) or _unchanged(request, access, kwargs)


def _turn_away(request: PageRequest, access: Access) -> HttpResponseBase | None:
    if request.method not in METHODS:
        return HttpResponseNotAllowed(METHODS)
    if not request.viewer:
        return signing_in.sign_in_first(request)
    # The context comes first: after a switch, a role that no longer fits is only a symptom.
    _check_context(request, access)
    if request.viewer.lacks_second_factor and not access.any_factor:
        return signing_in.add_second_factor_first(request)
    _check_rights(request, access)
    request.actor = request.viewer.actor
    if not is_poll(request):
        note_activity(request.viewer)
    if access.recent and not request.viewer.signed_in_recently:
        return signing_in.confirm_first(request)
    return None


def _check_context(request: PageRequest, access: Access) -> None:
    sent = request.POST if request.method == "POST" else request.GET
    seen = request.META.get("HTTP_DESK_CONTEXT") or sent.get("context")
    if seen or access.export or request.method == "POST" or is_poll(request) or signing_in.is_htmx(request):
        request.viewer.require_context(seen or "")


def _check_rights(request: PageRequest, access: Access) -> None:
    viewer = request.viewer
    if viewer.read_only and (request.method == "POST" or not access.agents):
        raise Forbidden(gettext("This login is an agent's. It can only read what the agent's key can see."))
    if not access.admits(viewer.actor.role, read_only=viewer.read_only):
        raise Forbidden(gettext("Your role in this tenant does not allow this."))


def _unchanged(request: PageRequest, access: Access, kwargs: dict[str, Any]) -> HttpResponse | None:
    request.version = ""
    if access.version:
        request.version = hashlib.blake2s(repr(access.version(request, **kwargs)).encode(), digest_size=8).hexdigest()
    seen = request.version and request.version == request.META.get("HTTP_DESK_POLL")
    return HttpResponse(status=204, headers={"Cache-Control": "no-store"}) if seen else None
