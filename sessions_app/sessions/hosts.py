"""Browser hosts, as the desk sees them."""

import secrets
from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone

from sessions_app.core.errors import Unavailable
from sessions_app.core.keys import digest
from sessions_app.sessions.models import Host, Session

LOST_AFTER = timedelta(seconds=45)


def host_with_room() -> Host:
    now = timezone.now()
    hosts = list(Host.objects.filter(seen_at__gt=now - LOST_AFTER).order_by("pk").select_for_update(no_key=True))
    if not hosts:
        raise Unavailable("No browser host is running. Start one, or ask without hosted.", code="no_host")
    held = Session.unscoped.filter(Session.live(now), Q(host__in=hosts))
    load = dict(held.values_list("host_id").annotate(Count("pk")))
    host = max(hosts, key=lambda host: host.capacity - load.get(host.pk, 0))
    if load.get(host.pk, 0) >= host.capacity:
        raise Unavailable("Every browser host is full. Try again when a session has ended.", code="no_host")
    return host


def new_cdp_url(host: Host) -> tuple[str, str]:
    """The address for an agent's browser tool, and the digest by which the host will know it."""
    secret = secrets.token_hex(24)
    return f"{host.url}/cdp/{secret}", digest(secret)
