"""Every page. Each group's module declares its own `urlpatterns`."""

from django.urls import include, path

from dashboard.web.core.waiting import pulse

GROUPS = [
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
    "security",
    "tasks.urls",
    "tenant",
    "sessions.urls",
    "sites.urls",
    "webhooks",
]

urlpatterns = [
    path("pulse/", pulse, name="pulse"),
    path("accounts/", include("allauth.urls")),
    *(path("", include(f"dashboard.web.{group}")) for group in GROUPS),
]
