"""An admin's webhooks."""

import base64
import secrets
from ipaddress import ip_address
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Conflict, Invalid
from sessions_app.core.scoping import one
from sessions_app.core.sealing import seal
from sessions_app.core.transactions import writing
from sessions_app.notifications.events import POSTED, Event
from sessions_app.notifications.models import Delivery, Webhook
from sessions_app.notifications.posting import NOT_ALLOWED, permits
from sessions_app.sessions.sites import parse_address

State = Webhook.State
MOST = 10


def webhooks_of(actor: Actor) -> QuerySet[Webhook]:
    return Webhook.visible_to(actor).exclude(state=State.REMOVED).order_by("id")


@writing()
def add_webhook(*, actor: Actor, url: str, events: list[str]) -> Webhook:
    actor.require_admin()
    if webhooks_of(actor).count() >= MOST:
        raise Conflict(_("A tenant can have %d webhooks. Remove one first.") % MOST)
    webhook = Webhook.unscoped.create(
        tenant_id=actor.in_tenant, events=_known(events), sealed_secret=_new_secret(), **_destination(url)
    )
    record("webhook.added", webhook, actor=actor, origin=webhook.origin, events=webhook.events)
    return webhook


def choose_events(*, actor: Actor, webhook_id: UUID, events: list[str]) -> Webhook:
    return _change(actor, webhook_id, "webhook.changed", events=_known(events))


def set_paused(*, actor: Actor, webhook_id: UUID, paused: bool) -> Webhook:
    """What happens while a webhook is paused is never sent to it."""
    event, state = ("webhook.paused", State.PAUSED) if paused else ("webhook.resumed", State.ACTIVE)
    return _change(actor, webhook_id, event, state=state)


def replace_secret(*, actor: Actor, webhook_id: UUID) -> Webhook:
    return _change(actor, webhook_id, "webhook.secret_replaced", sealed_secret=_new_secret())


def remove_webhook(*, actor: Actor, webhook_id: UUID) -> Webhook:
    return _change(actor, webhook_id, "webhook.removed", state=State.REMOVED, sealed_url="", sealed_secret="")


@writing()
def remove_every_webhook() -> None:
    """For the operator, when the secret that sealed them is gone."""
    for webhook in Webhook.unscoped.exclude(state=State.REMOVED):
        remove_webhook(actor=Actor.desk("Operator", tenant_id=webhook.tenant_id), webhook_id=webhook.pk)


@writing()
def send_test(*, actor: Actor, webhook_id: UUID) -> None:
    webhook = _own(actor, webhook_id)
    facts = {"tenant": webhook.tenant.slug}
    Delivery.unscoped.create(tenant=webhook.tenant, webhook=webhook, event=Event.TEST, facts=facts)


@writing()
def _change(actor: Actor, webhook_id: UUID, event: str, **changes: object) -> Webhook:
    webhook = _own(actor, webhook_id)
    webhooks_of(actor).filter(pk=webhook.pk).update(**changes)
    webhook.refresh_from_db()
    record(event, webhook, actor=actor, origin=webhook.origin, events=webhook.events)
    return webhook


def _own(actor: Actor, webhook_id: UUID) -> Webhook:
    webhook = one(webhooks_of(actor), webhook_id)
    actor.require_admin()
    return webhook


def _destination(url: str) -> dict[str, str]:
    """Refuse at once what can be seen to be out of bounds. A name is checked at each delivery."""
    address = parse_address(url, field="url")
    if "@" in urlsplit(f"//{url.split('//', 1)[-1]}").netloc:
        raise Invalid(_("Leave out the user name and password. The signature shows who is sending."), field="url")
    if address.is_named:
        allowed = address.scheme == "https" or bool(settings.WEBHOOK_NETWORKS)
    else:
        allowed = permits(address, ip_address("127.0.0.1" if address.host.endswith("localhost") else address.host))
    if not allowed:
        raise Invalid(_(NOT_ALLOWED), field="url")
    return {"origin": address.origin, "sealed_url": seal(address.url, purpose="webhook")}


def _known(events: list[str]) -> list[str]:
    if not events or not set(events) <= set(POSTED):
        raise Invalid(_("Choose at least one of the listed events."), field="events")
    return [event.value for event in POSTED if event in events]


def _new_secret() -> str:
    return seal(f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}", purpose="webhook")
