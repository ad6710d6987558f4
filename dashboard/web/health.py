"""Job health."""

from django.conf import settings
from django.db import connection
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from dashboard.web.core.pages import OVERSEERS, PageRequest, page
from sessions_app.health import job_health


@page(roles=OVERSEERS)
def health(request: PageRequest) -> HttpResponse:
    jobs = job_health()
    facts = {
        "jobs": jobs,
        "late": sum(job.late for job in jobs),
        "database": connection.display_name,
        "has_workers": bool(settings.REDIS_URL),
        "has_mail": bool(settings.EMAIL_HOST),
    }
    return render(request, "system/health.html", facts)


urlpatterns = [path("health/", health, name="health")]
