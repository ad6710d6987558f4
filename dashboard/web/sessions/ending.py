"""Ending sessions: one, all of one's own, or an admin's selection. Each asks first."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, ngettext

from dashboard.web.core.forms import confirm
from dashboard.web.core.pages import ADMINS, PageRequest, page
from dashboard.web.sessions.filters import TenantFilter
from sessions_app.core.errors import Invalid
from sessions_app.lifecycle.ending import revoke, revoke_many
from sessions_app.sessions.models import Session

NAMED = 5


@page()
def end_session(request: PageRequest, session_id: UUID) -> HttpResponse:
    session = Session.find_to_change(request.actor, session_id)
    if request.method == "POST":
        revoke(actor=request.actor, session_id=session_id)
    if not Session.visible_to(request.actor).filter(Session.live(timezone.now()), pk=session_id).exists():
        return redirect("session", session_id)
    back = reverse("home" if session.owner_id == request.actor.user_id else "all_sessions")
    return confirm(request, "sessions/end.html", session=session, back=back)


@page()
def end_mine(request: PageRequest) -> HttpResponse:
    return _end_many(request, Session.owned_by(request.actor), back=reverse("home"))


@page(roles=ADMINS, recent=True)
def end_matching(request: PageRequest) -> HttpResponse:
    return _end_many(
        request, TenantFilter(request, Session.visible_to(request.actor)).chosen(), back=reverse("all_sessions")
    )


@page(roles=ADMINS, recent=True)
def end_selected(request: PageRequest) -> HttpResponse:
    ids = request.GET.getlist("id")
    try:
        sessions = Session.visible_to(request.actor).filter(pk__in=ids)
    except ValidationError:
        raise Invalid(gettext("The selection is damaged. Select the sessions again."), field="id") from None
    return _end_many(request, sessions, back=reverse("all_sessions"))


def _end_many(request: PageRequest, sessions: QuerySet[Session], *, back: str) -> HttpResponse:
    if request.method == "POST":
        count = revoke_many(actor=request.actor, sessions=sessions)
        done = ngettext(
            "Ended %(count)s session. Its page says whether the site has signed it out.",
            "Ended %(count)s sessions. Their pages say whether the sites have signed them out.",
            count,
        )
        messages.success(request, done % {"count": f"{count:,}"} if count else gettext("They had ended already."))
        return redirect(back)
    live = sessions.filter(Session.live(timezone.now()))
    if not (count := live.count()):
        messages.info(request, gettext("No live session was chosen, so there is nothing to end."))
        return redirect(back)
    named = live.select_related("site", "owner", "task").order_by("-id")[:NAMED]
    return confirm(request, "sessions/end_many.html", count=count, named=named, more=max(count - NAMED, 0), back=back)
