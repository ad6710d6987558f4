"""Every page. Each group's module declares its own `urlpatterns`."""

from django.urls import include, path

from dashboard.web.core.waiting import pulse

GROUPS = [
    "sessions.urls",  # First, since Django tries them in order and home is polled all day.
    "agents",
    "approvals",
    "audit.urls",
    "manual_flows",
    "entrance",
    "hosts",
    "health",
    "identities",
    "invitations",
    "isolation.urls",
    "logins",
    "members",
    "notifications",
    "overview",
    "preferences",
    "security",
    "tasks.urls",
    "tenant",
    "sites.urls",
    "watch.pages",
    "webhooks",
]

urlpatterns = [
    path("pulse/", pulse, name="pulse"),
    path("accounts/", include("allauth.urls")),
    *(path("", include(f"dashboard.web.{group}")) for group in GROUPS),
]
