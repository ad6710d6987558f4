"""Testing a site's recipe."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.marks import tag
from dashboard.web.core.pages import ADMINS, PageRequest, page
from dashboard.web.sessions.tables import verdict_tag
from sessions_app.sessions.models import Session, Site
from sessions_app.sessions.recipes.trial import try_recipe

OUTCOMES = {
    "passed": (_("Passed"), "good"),
    "failed": (_("Needs attention"), "warning"),
    "not_checked": (_("Not checked"), "neutral"),
}


@page(roles=ADMINS)
def recipe_trial(request: PageRequest, site_id: UUID) -> HttpResponse:
    site = Site.find(request.actor, site_id)
    checks = try_recipe(actor=request.actor, site=site) if request.method == "POST" else []
    proved = Session.visible_to(request.actor).filter(site=site, proved_at__isnull=False).order_by("-id")[:3]
    shown = {
        "site": site,
        "checks": [(tag(*OUTCOMES[check.outcome]), check.text) for check in checks],
        "endings": [(verdict_tag(session.verdict), session) for session in proved],
    }
    return render(request, "sites/trial.html", shown)
