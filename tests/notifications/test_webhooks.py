import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from sessions_app.actions.gate import ask_person
from sessions_app.actions.models import Request
from sessions_app.actions.states import lapse_actions
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.ending import revoke, revoke_many
from sessions_app.notifications import posting, webhooks
from sessions_app.notifications.deliveries import BACK_OFF, claim, due, forget_deliveries, send_again
from sessions_app.notifications.models import Delivery, Webhook
from sessions_app.notifications.sending import post_to, send_notifications
from sessions_app.sessions.holders import holder_of_token
from sessions_app.sessions.models import Session
from tests.support.desk import ok
from tests.support.receivers import receiving
from tests.support.tools import eventually


def test_every_event_arrives_and_the_standard_webhooks_library_verifies_it(webhook, receiver, owner, clock):
    lease = owner.agent.lease()
    order = owner.approve(lease.ask())
    lease.ask("change_password")
    ask_person(holder_of_token(lease.token), Request.PERSON_SIGN_IN, reason="It wants a code.")
    ok(lease.start(order))
    ok(owner.agent.post(f"/sessions/{lease.session}/revoke"))
    ok(owner.agent.post(f"/sessions/{lease.session}/proof", verdict="still_valid"))
    clock.advance(minutes=16)
    lapse_actions()
    lease.get("/whoami")
    post_to(webhook.pk)

    verified = [Verifier(webhook.secret).verify(each.body, each.headers) for each in receiver.posts]
    assert [message["type"] for message in verified] == [
        *("session.opened", "approval.waiting", "action.denied", "sign_in.requested", "session.ended"),
        *("verification.failed", "action.needs_checking", "session.misused"),
    ]
    waiting = verified[1]["data"]
    assert (waiting["person"], waiting["site"]) == ("owner@example.com", "https://shop.example")
    assert waiting["url"].endswith(f"/approvals/{order}/")
    assert verified[5]["data"]["alert"] == "still_valid"
    assert receiver.posts[0].path == "/hooks/path-secret?key=query-secret"
    with pytest.raises(WebhookVerificationError):
        Verifier(webhook.secret).verify(receiver.posts[0].body + b" ", receiver.posts[0].headers)


def test_a_message_holds_no_token_and_none_of_the_agents_words(webhook, receiver, owner):
    lease = owner.agent.lease(task=owner.agent.task("MARKER title"), identity="MARKER identity")
    lease.ask(object="MARKER object", amount="MARKER amount", url="https://shop.example/MARKER")
    post_to(webhook.pk)
    sent = b"".join(each.body for each in receiver.posts).decode()
    assert receiver.types == ["session.opened", "approval.waiting"]
    assert not [secret for secret in ("MARKER", lease.token, owner.agent.token) if secret in sent]


def test_the_secret_and_the_path_are_encrypted_at_rest(webhook):
    stored = str(list(Webhook.unscoped.values()))
    assert not [secret for secret in (webhook.secret[6:], "path-secret", "query-secret") if secret in stored]


def test_a_webhook_gets_only_its_tenants_chosen_events(webhook, receiver, admin, owner, outsider):
    webhooks.choose_events(actor=admin.actor, webhook_id=webhook.pk, events=["action.denied"])
    for person in (owner, outsider):
        person.agent.lease().ask("change_card")
    post_to(webhook.pk)
    assert [(each.message["type"], each.message["data"]["tenant"]) for each in receiver.posts] == [
        ("action.denied", "acme")
    ]


def test_a_change_that_is_rolled_back_leaves_no_message(lease, webhook, owner):
    with pytest.raises(RuntimeError), writing():
        revoke(actor=owner.actor, session_id=lease.session)
        assert Delivery.unscoped.count() == 1
        raise RuntimeError
    assert not Delivery.unscoped.exists()


def test_without_a_webhook_a_bulk_revoke_pays_one_query(owner, mailbox):
    for _ in range(5):
        owner.agent.lease()
    with CaptureQueriesContext(connection) as queries:
        assert revoke_many(actor=owner.actor, sessions=Session.visible_to(owner.actor)) == 5
    ours = [each for each in queries if any(name in each["sql"] for name in ("webhook", "delivery", "mailchoice"))]
    assert len(ours) == 1


def test_a_failure_is_retried_with_back_off_under_one_id_and_can_be_sent_again(webhook, receiver, admin, clock):
    receiver.status = 500
    webhooks.send_test(actor=admin.actor, webhook_id=webhook.pk)
    for tries, wait in enumerate(BACK_OFF, start=1):
        post_to(webhook.pk)
        clock.advance(seconds=wait.total_seconds() - 4)
        assert (len(receiver.posts), due().count()) == (tries, 0)
        clock.advance(seconds=4)
    post_to(webhook.pk)
    delivery = Delivery.unscoped.get()
    assert (delivery.state, delivery.attempts, delivery.result) == ("failed", len(BACK_OFF) + 1, "HTTP 500")

    receiver.status = 200
    send_again(actor=admin.actor, delivery_id=delivery.pk)
    post_to(webhook.pk)
    assert Delivery.unscoped.get().state == "delivered"
    assert len({(each.headers["webhook-id"], each.body) for each in receiver.posts}) == 1

    clock.advance(days=30)
    forget_deliveries()
    assert not Delivery.unscoped.exists()


def test_a_message_whose_sender_died_is_sent_by_the_next(webhook, receiver, lease, clock):
    claim(due(), most=1)
    post_to(webhook.pk)
    assert receiver.types == []
    clock.advance(minutes=2)
    post_to(webhook.pk)
    assert receiver.types == ["session.opened"]


def test_gone_pauses_the_webhook(webhook, receiver, owner):
    receiver.status = 410
    owner.agent.lease().ask()
    post_to(webhook.pk)
    owner.agent.lease()
    assert list(Delivery.unscoped.order_by("id").values_list("state", flat=True)) == ["failed", "skipped"]


def test_a_silent_receiver_is_given_up_on(webhook, receiver, lease, monkeypatch):
    monkeypatch.setattr(posting, "TIME_LIMIT", 0.2)
    receiver.answering.clear()
    post_to(webhook.pk)
    assert Delivery.unscoped.get().result == "The receiver did not answer in time."


def test_a_stalled_receiver_holds_up_neither_the_job_nor_another_webhook(transactional_db, webhook, receiver, admin):
    receiver.answering.clear()
    admin.agent.lease()
    send_notifications()
    eventually(lambda: receiver.posts)
    with receiving() as other:
        webhooks.add_webhook(actor=admin.actor, url=other.url, events=["session.opened"])
        admin.agent.lease()
        send_notifications()
        eventually(lambda: other.posts)
    assert Delivery.unscoped.filter(webhook=webhook, result="").count() == 2
    receiver.answering.set()
    eventually(lambda: not [each for each in threading.enumerate() if each.name == "sender"])
    assert len(receiver.posts) == 2


def test_senders_running_at_once_send_each_message_once(transactional_db, webhook, receiver, owner):
    for _ in range(10):
        owner.agent.lease()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (post_to(webhook.pk), connection.close()), range(4)))
    assert len(receiver.posts) == len({each.headers["webhook-id"] for each in receiver.posts}) == 10
