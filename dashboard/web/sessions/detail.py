"""A session's page, with its receipt once it has ended, and the alerts about sessions."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext

from dashboard.web.core.pages import PageRequest, page
from dashboard.web.core.paging import paginate
from dashboard.web.core.signing_in import previous_page
from dashboard.web.sessions.tables import VERDICT_TONES
from sessions_app.core.actors import Role
from sessions_app.core.scoping import one
from sessions_app.sessions.alerts import acknowledge, acknowledge_all, open_alerts
from sessions_app.sessions.models import Alert, EndReason, Lease, Session, Verdict
from sessions_app.sessions.sites import security_page

LEASES_SHOWN = 50


@page(agents=True)
def session(request: PageRequest, session_id: UUID) -> HttpResponse:
    actor = request.actor
    sessions = Session.visible_to(actor).select_related("site", "owner", "identity", "agent")
    row = one(sessions, session_id)
    leases = Lease.visible_to(actor).filter(session=row).select_related("task", "agent").order_by("-id")
    own = row.owner_id == actor.user_id
    facts = {
        "session": row,
        "live": sessions.filter(Session.live(timezone.now()), pk=row.pk).exists(),
        "leases": leases[:LEASES_SHOWN],
        "alerts": Alert.visible_to(actor).filter(session=row).order_by("id"),
        "own": own and not actor.is_agent,
        "may_change": not actor.is_agent and (own or actor.is_admin),
        "reads_tasks": own or actor.is_agent or actor.role == Role.AUDITOR,
    }
    return render(request, "sessions/detail.html", facts | _receipt(row))


def _receipt(session: Session) -> dict[str, object]:
    verdict = Verdict(session.verdict or Verdict.PENDING)
    return {
        "verdict": verdict,
        "tone": VERDICT_TONES.get(verdict, "warning"),
        "reason": EndReason(session.end_reason or session.expiry_reason),
        "security_page": security_page(session.site),
    }


@page()
def alerts(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        acknowledge_all(actor=request.actor)
        messages.success(request, gettext("All alerts are acknowledged."))
        return redirect("home")
    return render(request, "sessions/alerts.html", {"alerts": paginate(request, open_alerts(request.actor))})


@page()
def acknowledge_alert(request: PageRequest, alert_id: UUID) -> HttpResponse:
    if request.method != "POST":
        return redirect("session", Alert.find(request.actor, alert_id).session_id)
    acknowledge(actor=request.actor, alert_id=alert_id)
    messages.success(request, gettext("Alert acknowledged. It stays on the session's page."))
    return redirect(previous_page(request))
