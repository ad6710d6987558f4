"""Whose window is whose.

A name such as "main" is the lease's own word, and any number of leases may use it. A browser's id for a window names
one real window, which belongs to the lease that reported it first.
"""

import re
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from sessions_app.core.compiled import compiled
from sessions_app.core.errors import Forbidden
from sessions_app.core.ids import new_id
from sessions_app.core.inserts import insert
from sessions_app.core.transactions import writing
from sessions_app.evidence.models import Window
from sessions_app.sessions.alerts import raise_alert
from sessions_app.sessions.holders import Holder
from sessions_app.sessions.models import Alert, Session
from sessions_app.tenants.people import lock_people

# A UUID, or a long run of hex digits such as a CDP target id or a WebDriver handle.
BROWSER_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}")


def own_windows(holder: Holder, names: Iterable[str]) -> dict[str, UUID]:
    """The ids of the lease's windows, made on first use. Call this outside a transaction, so that an alert stays."""
    found = {name: _id_of(holder, name) for name in names}
    new = [name for name, window_id in found.items() if window_id is None]
    if new and (taken := _claim(holder, new)):
        message = "That window belongs to another lease. Use only the windows that you opened."
        raise Forbidden(message, code="foreign_window", field="window", window=taken)
    return {name: window_id or _windows(lease_id=holder.lease_id, name=name)[0].id for name, window_id in found.items()}


def require_own_window(holder: Holder, name: str) -> None:
    if _browser_id(name):
        own_windows(holder, [name])


@writing()
def _claim(holder: Holder, names: list[str]) -> str | None:
    """Claim all of them, or flag and return one that is taken."""
    lock_people([holder.owner_id])
    ids = {name: _browser_id(name) for name in names}
    others = Window.unscoped.filter(tenant_id=holder.tenant_id, browser_id__in=set(ids.values()) - {""})
    # A task that lets go of a shared login leaves its windows to the next one.
    handed_on = {"lease__session_id": holder.session_id, "lease__dropped_at__isnull": False}
    if taken := others.exclude(lease_id=holder.lease_id).exclude(**handed_on).first():
        raise_alert(Session.unscoped.get(pk=holder.session_id), Alert.Kind.FOREIGN_WINDOW, actor=holder.actor)
        return next(name for name in names if ids[name] == taken.browser_id)
    mine = {"tenant_id": holder.tenant_id, "task_id": holder.task_id, "lease_id": holder.lease_id}
    rows = [{"id": new_id(), "name": name, "browser_id": ids[name], **mine} for name in names]
    insert(Window, rows, skip_duplicates=True)
    return None


def _browser_id(name: str) -> str:
    found = BROWSER_ID.search(name.lower())
    return found[0].replace("-", "") if found else ""


def _id_of(holder: Holder, name: str) -> UUID | None:
    return next((row.id for row in _windows(lease_id=holder.lease_id, name=name)), None)


@compiled
def _windows(*, lease_id: UUID, name: str) -> QuerySet[Any, Any]:
    return Window.unscoped.filter(lease__pk=lease_id, name=name).values("id")
