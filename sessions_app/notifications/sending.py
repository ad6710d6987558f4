"""The job that sends what is due. Each destination has a thread, so a slow one holds up neither jobs nor others."""

import logging
import threading
from collections.abc import Callable
from http import HTTPStatus
from uuid import UUID

import orjson
from django.conf import settings
from django.db import connection
from django.db.models import Min
from django.utils.translation import gettext_noop

from sessions_app.core.actors import Actor
from sessions_app.core.batches import BATCH
from sessions_app.notifications.deliveries import State, Undelivered, claim, due, settle, try_later
from sessions_app.notifications.events import link_to
from sessions_app.notifications.mail import send_mail_to
from sessions_app.notifications.models import Delivery, Webhook
from sessions_app.notifications.posting import post, signed_headers
from sessions_app.notifications.webhooks import set_paused

logger = logging.getLogger(__name__)


class Senders:
    """At most `most` threads, and one for each destination."""

    def __init__(self, send: Callable[[UUID], None], column: str, *, most: int) -> None:
        self.send, self.column, self.most = send, column, most
        self._busy: set[UUID] = set()

    def start(self) -> None:
        waiting = due().exclude(**{self.column: None}).exclude(**{f"{self.column}__in": self._busy.copy()})
        longest_first = waiting.values(self.column).annotate(since=Min("due_at")).order_by("since")
        for row in longest_first[: max(self.most - len(self._busy), 0)]:
            self._busy.add(row[self.column])
            threading.Thread(target=self._run, args=[row[self.column]], name="sender", daemon=True).start()

    def _run(self, destination: UUID) -> None:
        try:
            self.send(destination)
        except Exception:
            logger.exception("Sending to %s %s failed, and will be tried again", self.column, destination)
        finally:
            self._busy.discard(destination)
            connection.close()


def send_notifications() -> None:
    if due().exists():
        for senders in SENDERS:
            senders.start()


def post_to(webhook_id: UUID) -> None:
    """Oldest first. After a failure the rest wait for the job's next turn, which spares a struggling receiver."""
    for _ in range(BATCH):
        claimed = claim(due().filter(webhook=webhook_id), most=1)
        if not claimed:
            return
        try:
            settle(claimed, *_post(Webhook.unscoped.get(pk=webhook_id), claimed[0]))
        except Undelivered as reason:
            try_later(claimed, reason)
            return


def _post(webhook: Webhook, delivery: Delivery) -> tuple[State, str]:
    if webhook.state != Webhook.State.ACTIVE:
        return State.SKIPPED, gettext_noop("The webhook was paused or removed.")
    data = delivery.facts | {"environment": settings.ENVIRONMENT, "url": link_to(delivery.event, delivery.subject_id)}
    message = {"type": delivery.event, "timestamp": delivery.created_at, "data": data}
    body = orjson.dumps(message, option=orjson.OPT_UTC_Z | orjson.OPT_SORT_KEYS)
    status = post(webhook.url, body, signed_headers(webhook.secret, f"msg_{delivery.pk.hex}", body))
    if status == HTTPStatus.GONE:  # The receiver's way of asking for no more.
        set_paused(actor=Actor.desk(tenant_id=webhook.tenant_id), webhook_id=webhook.pk, paused=True)
        return State.FAILED, f"HTTP {status}"
    if not 200 <= status < 300:
        raise Undelivered(f"HTTP {status}")
    return State.DELIVERED, f"HTTP {status}"


SENDERS = (Senders(send_mail_to, "owner", most=4), Senders(post_to, "webhook", most=16))
