import re

from django.test import Client

from sessions_app.actions.models import Action
from sessions_app.lifecycle.access import remove_member
from sessions_app.lifecycle.ending import revoke_many
from sessions_app.notifications.mail import MOST_PER_MINUTE, send_mail_to
from sessions_app.notifications.models import Delivery
from sessions_app.sessions.models import Session
from sessions_app.sessions.verdicts import follow_up_endings
from tests.support.web import Tab


def test_a_waiting_approval_is_mailed_and_its_link_approves_nothing(mailbox, owner, lease, settings):
    action = lease.ask(object="MARKER cart", amount="MARKER 42")
    send_mail_to(owner.user.pk)

    [mail] = mailbox.mail
    assert (mail["To"], mail["Subject"]) == ("owner@example.com", "An approval is waiting: shop.example")
    assert "Place an order" in mail.get_content()
    assert "MARKER" not in mail.get_content()
    link = re.search(r"http\S+", mail.get_content())[0]
    assert link == f"{settings.PUBLIC_URL}/approvals/{action}/"
    assert Client().get(link).url.startswith("/accounts/login/")
    assert Tab(owner).get(link).status_code == 200
    assert Action.unscoped.get(pk=action).state == "awaiting_approval"


def test_without_a_mail_server_nothing_is_stored(lease):
    lease.ask()
    assert not Delivery.unscoped.exists()


def test_a_person_chooses_their_own_mail(mailbox, owner, teammate):
    assert "saved" in Tab(owner).post("/notifications/", events=["action.denied"]).words
    for person in (owner, teammate):
        person.agent.lease().ask()
        person.agent.lease().ask("change_password")
        send_mail_to(person.user.pk)
    assert [(mail["To"], mail["Subject"]) for mail in mailbox.mail] == [
        ("owner@example.com", "An action was denied: shop.example"),
        ("teammate@example.com", "An approval is waiting: shop.example (and 1 more)"),
    ]
    log = Tab(owner).get("/notifications/").words
    assert "Delivered" in log and "teammate" not in log


def test_many_alerts_make_one_mail_and_one_each_if_the_job_runs_twice(mailbox, owner, clock):
    for _ in range(22):
        owner.agent.lease()
    revoke_many(actor=owner.actor, sessions=Session.visible_to(owner.actor))
    clock.advance(minutes=6)
    for _ in range(2):
        follow_up_endings()
        send_mail_to(owner.user.pk)
    [mail] = mailbox.mail
    assert mail["Subject"].endswith("(and 21 more)")
    assert mail.get_content().count("Nobody has confirmed") == 20
    assert "The other 2 are at" in mail.get_content()


def test_a_busy_agent_cannot_flood_a_mailbox(mailbox, owner, lease, clock):
    for _ in range(MOST_PER_MINUTE + 2):
        lease.ask("change_card")
        send_mail_to(owner.user.pk)
    assert len(mailbox.mail) == MOST_PER_MINUTE
    clock.advance(minutes=1)
    send_mail_to(owner.user.pk)
    assert mailbox.mail[-1]["Subject"].endswith("(and 1 more)")


def test_nobody_is_mailed_about_what_was_decided_or_after_they_left(mailbox, admin, owner, teammate):
    owner.approve(owner.agent.lease().ask())
    teammate.agent.lease().ask("change_card")
    remove_member(actor=admin.actor, membership_id=teammate.membership.pk)
    for person in (owner, teammate):
        send_mail_to(person.user.pk)
    assert mailbox.mail == []
    assert list(Delivery.unscoped.values_list("state", flat=True)) == ["skipped", "skipped"]


def test_refused_mail_is_tried_again(mailbox, owner, lease, clock):
    mailbox.reply = "451 Try later"
    lease.ask()
    send_mail_to(owner.user.pk)
    assert Delivery.unscoped.get().result == "SMTP 451"
    mailbox.reply = "250 OK"
    clock.advance(seconds=5)
    send_mail_to(owner.user.pk)
    assert (len(mailbox.mail), Delivery.unscoped.get().state) == (1, "delivered")
