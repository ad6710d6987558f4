"""A person's mail: their choices, and one message for everything that is due to them."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext, gettext_noop

from sessions_app.actions.models import ACTS, Action
from sessions_app.core.actors import Actor
from sessions_app.core.batches import BATCH
from sessions_app.core.transactions import writing
from sessions_app.notifications.deliveries import State, Undelivered, claim, due, settle, try_later
from sessions_app.notifications.events import MAILED, Event, link_to
from sessions_app.notifications.models import Delivery, MailChoice
from sessions_app.sessions.models import Alert
from sessions_app.tenants.languages import language_of
from sessions_app.tenants.models import Membership

MOST_PER_MINUTE = 3  # Past this, news waits and goes out together, so that a busy agent cannot flood a mailbox.
LISTED = 20
DECISIONS = (Event.APPROVAL_WAITING, Event.SIGN_IN_REQUESTED)
LABELS = ACTS | dict(Alert.Kind.choices)


def wanted_by(actor: Actor) -> list[Event]:
    muted = MailChoice.owned_by(actor).values_list("muted", flat=True).first() or []
    return [event for event in MAILED if event not in muted]


@writing()
def choose_mail(*, actor: Actor, events: list[str]) -> None:
    actor.require_person()
    choice = {"muted": [each for each in MAILED if each not in events]}
    MailChoice.unscoped.update_or_create(tenant_id=actor.in_tenant, owner_id=actor.person_id, defaults=choice)


def send_mail_to(user_id: UUID) -> None:
    lately = Delivery.unscoped.filter(owner=user_id, tried_at__gt=timezone.now() - timedelta(minutes=1))
    if lately.filter(state=State.DELIVERED).values("tried_at").distinct().count() >= MOST_PER_MINUTE:
        return
    claimed = claim(due().filter(owner=user_id), most=BATCH)
    news = _still_news(user_id, claimed)
    settle(set(claimed) - set(news), State.SKIPPED, gettext_noop("It no longer needed the person."))
    try:
        if news:
            _send(_message(user_id, news))
        settle(news, State.DELIVERED, "")
    except Undelivered as reason:
        try_later(news, reason)


def _still_news(user_id: UUID, claimed: list[Delivery]) -> list[Delivery]:
    """Decisions first, since they expire."""
    tenants = set(Membership.unscoped.filter(owner=user_id, owner__is_active=True).values_list("tenant_id", flat=True))
    subjects = [each.subject_id for each in claimed if each.subject_id]
    actions = Action.unscoped.filter(Action.waiting(timezone.now()), pk__in=subjects)
    waiting = set(actions.values_list("pk", flat=True))
    news = [each for each in claimed if each.event not in DECISIONS or each.subject_id in waiting]
    return sorted((each for each in news if each.tenant_id in tenants), key=lambda each: each.event not in DECISIONS)


def _message(user_id: UUID, news: list[Delivery]) -> EmailMessage:
    with translation.override(language_of(user_id)):
        items = [_item(each) for each in news[:LISTED]]
        facts = {"items": items, "others": len(news) - 1, "unlisted": len(news) - len(items)}
        facts |= {"home": f"{settings.PUBLIC_URL}/", "choices": settings.PUBLIC_URL + reverse("notifications")}
        subject, _, body = render_to_string("notifications/mail.txt", facts).strip().partition("\n")
    return EmailMessage(subject, body.lstrip(), to=[items[0]["person"]], headers={"Auto-Submitted": "auto-generated"})


def _item(delivery: Delivery) -> dict[str, Any]:
    facts = delivery.facts
    return facts | {
        "event": delivery.event,
        "title": gettext("Your agent asks you to sign in")
        if delivery.event == Event.SIGN_IN_REQUESTED
        else Event(delivery.event).label,
        "what": LABELS[facts.get("kind") or facts["alert"]],
        "host": facts["site"].partition("://")[2],
        "deadline": parse_datetime(facts["deadline"]) if delivery.event in DECISIONS else None,
        "link": link_to(delivery.event, delivery.subject_id),
    }


def _send(message: EmailMessage) -> None:
    if not settings.EMAIL_HOST:
        raise Undelivered(gettext_noop("The process that runs the jobs has no SESSIONDESK_EMAIL_URL."))
    try:
        message.send()
    except OSError as error:  # smtplib's errors are among these.
        raise Undelivered(f"SMTP {getattr(error, 'smtp_code', type(error).__name__)}") from None
