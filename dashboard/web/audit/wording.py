"""The audit trail's events, in words."""

from collections.abc import Collection
from typing import Any

from django.template.defaultfilters import yesno
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from sessions_app.actions.models import ACTS
from sessions_app.audit.models import AuditEvent
from sessions_app.core.actors import Role, Via
from sessions_app.notes.models import Scope
from sessions_app.sessions.models import Alert, EndReason, Mode, Verdict
from sessions_app.tenants.limits import EVIDENCE_SETTINGS, LIMITS
from sessions_app.tenants.models import Agent, Tenant

SESSIONS = {
    "session.opened": _("Session opened"),
    "session.joined": _("Shared session joined"),
    "session.site_tenant_switched": _("Site tenant switched"),
    "session.websockets_allowed": _("WebSockets allowed"),
    "session.websockets_closed": _("WebSockets closed"),
    "session.taken_over": _("Person took control"),
    "session.own_write": _("Person acted on the site"),
    "session.own_write_denied": _("Person's change denied"),
    "session.handed_back": _("Control handed back"),
    "session.ended": _("Session ended"),
    "session.verdict": _("Sign-out checked"),
    "session.alert": _("Alert raised"),
    "session.alert_acknowledged": _("Alert acknowledged"),
}
ACTIONS = {
    "action.awaiting_approval": _("Approval asked for"),
    "action.approved": _("Action approved"),
    "action.rejected": _("Action rejected"),
    "action.denied": _("Action denied"),
    "action.expired": _("Approval expired"),
    "action.cancelled": _("Action cancelled"),
    "action.running": _("Action started"),
    "action.succeeded": _("Action done"),
    "action.failed": _("Action failed"),
    "action.unknown": _("Action left without a result"),
    "action.needs_checking": _("Person asked to check an action"),
    "action.lowered_by_rule": _("Tier lowered by a rule"),
    "grant.given": _("Approved in advance"),
    "grant.withdrawn": _("Advance approval withdrawn"),
    "manual_flow.started": _("Manual flow started"),
    "manual_flow.done": _("Manual flow done"),
    "manual_flow.dismissed": _("Manual flow dismissed"),
}
TASKS = {
    "task.started": _("Task started"),
    "task.resumed": _("Task resumed"),
    "task.succeeded": _("Task succeeded"),
    "task.failed": _("Task failed"),
    "task.cancelled": _("Task cancelled"),
    "task.stopped": _("Task stopped"),
    "task.abandoned": _("Task abandoned"),
    "task.raw_read": _("Raw data read"),
}
POLICY = {
    "tenant.created": _("Tenant created"),
    "tenant.limits_changed": _("Settings changed"),
    "tenant.second_factor_changed": _("Second-factor rule changed"),
    "tenant.raw_key_rotated": _("Raw channel's key rotated"),
    "site.registered": _("Site registered"),
    "site.unregistered": _("Site unregistered"),
    "site.recipe_changed": _("Recipe or rules changed"),
    "webhook.added": _("Webhook added"),
    "webhook.changed": _("Webhook changed"),
    "webhook.paused": _("Webhook paused"),
    "webhook.resumed": _("Webhook resumed"),
    "webhook.secret_replaced": _("Webhook's secret replaced"),
    "webhook.removed": _("Webhook removed"),
    "delivery.retried": _("Delivery retried"),
}
PEOPLE = {
    "login.started": _("Signed in"),
    "login.switched": _("Switched to this tenant"),
    "login.ended": _("Login ended"),
    "member.invited": _("Member invited"),
    "member.invitation_withdrawn": _("Invitation withdrawn"),
    "member.added": _("Member added"),
    "member.role_changed": _("Role changed"),
    "member.removed": _("Member removed"),
    "account.disabled": _("Account disabled"),
    "account.enabled": _("Account enabled"),
    "account.reset_link_issued": _("Reset link issued"),
    "account.password_reset": _("Password reset"),
    "account.second_factor_added": _("Second factor added"),
    "account.recovery_codes_replaced": _("Recovery codes replaced"),
    "account.second_factor_removed": _("Second factor removed"),
    "account.single_sign_on_linked": _("Single sign-on linked"),
    "identity.created": _("Identity created"),
    "identity.renamed": _("Identity renamed"),
}
AGENTS = {
    "agent.created": _("Key issued"),
    "agent.revoked": _("Key revoked"),
    "agent.paused": _("Agent paused"),
    "agent.resumed": _("Agent resumed"),
    "agent.link_made": _("Read-only link made"),
    "agent.note_scope_changed": _("Scope of notes changed"),
    "member.accepted_agent": _("Service agent accepted"),
    "member.declined_agent": _("Service agent declined"),
}
GROUPS = [
    (_("Sessions"), SESSIONS),
    (_("Actions"), ACTIONS),
    (_("Tasks"), TASKS),
    (_("Policy"), POLICY),
    (_("People"), PEOPLE),
    (_("Agents"), AGENTS),
]
EVENTS = {event: label for _title, events in GROUPS for event, label in events.items()}

VIA: dict[str, Any] = {
    Via.WEB: _("in person"),
    Via.SCRIPT: _("by management key"),
    Via.AGENT: _("an agent"),
    Via.DESK: _("the desk"),
}
# The details whose values are our own codes.
CODES: dict[tuple[str, str], dict[str, Any]] = {
    ("session", "reason"): dict(EndReason.choices),
    ("session", "act"): ACTS,
    ("session", "verdict"): dict(Verdict.choices),
    ("session", "kind"): dict(Alert.Kind.choices),
    **{(subject, "kind"): ACTS for subject in ("action", "grant", "manual_flow")},
    ("session", "mode"): dict(Mode.choices),
    ("agent", "kind"): dict(Agent.Kind.choices),
    **{("agent", name): dict(Scope.choices) for name in ("scope", "was")},
    **{("member", name): dict(Role.choices) for name in ("role", "was")},
}
DETAILS: dict[str, Any] = {
    "added": _("Added"),
    "address": _("Address"),
    "agent": _("Agent"),
    "browser": _("Browser"),
    "keys": _("Changed"),
    "count": _("Number"),
    "email": _("E-mail address"),
    "events": _("Events"),
    "field": _("Field"),
    "identity": _("Identity"),
    "name": _("Name"),
    "now": _("Now"),
    "origin": _("Address"),
    "reason": _("Reason"),
    "removed": _("Removed"),
    "required": _("Required"),
    "rule": _("Rule"),
    "silent_seconds": _("Seconds of silence"),
    "site": _("Site"),
    "task": _("Task"),
    "terms": _("Terms"),
    "trace_id": _("Trace id"),
    "url": _("Address"),
    "was": _("Before"),
    **{name: Tenant._meta.get_field(name).verbose_name for name in (*LIMITS, *EVIDENCE_SETTINGS)},  # type: ignore[union-attr]
}


def label_of(event: str) -> object:
    return EVENTS.get(event, event)


def details_of(row: AuditEvent, *, leaving: Collection[str] = ()) -> str:
    subject = row.event.partition(".")[0]
    shown = (_detail(subject, name, value) for name, value in row.detail.items() if name not in leaving and value != "")
    return Truncator(" · ".join(shown)).chars(400)


def _detail(subject: str, name: str, value: object) -> str:
    if isinstance(value, bool):
        value = yesno(value)
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    label = CODES.get((subject, name), {}).get(text)
    if label and name != "was":
        return str(label)
    return gettext("%(name)s: %(value)s") % {"name": DETAILS.get(name, name), "value": label or text}
