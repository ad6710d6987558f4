import pytest

from sessions_app.core.errors import Conflict, Forbidden, Invalid, NotFound
from sessions_app.lifecycle import access
from sessions_app.tenants import links
from tests.support.desk import PASSWORD, join, ok, refusal


def test_the_setup_link_works_once_and_only_on_an_empty_desk(db):
    token, another = links.setup_token(), links.setup_token()
    form = {"slug": "Acme Ltd", "name": "Acme", "email": " Admin@Example.com"}
    with pytest.raises(Invalid):
        links.set_up(token=token, password="password", **form)
    membership = links.set_up(token=token, password=PASSWORD, **form)
    assert (membership.tenant.slug, membership.owner.email, membership.role) == (
        "acme-ltd",
        "admin@example.com",
        "admin",
    )
    assert links.setup_token() is None
    for spent in (token, another):
        with pytest.raises(NotFound):
            links.set_up(token=spent, password=PASSWORD, **form)


def test_an_invitation_works_once(admin):
    token = links.invite(actor=admin.actor, email="new@example.com", role="Auditor")
    assert links.accept_invitation(token=token, password=PASSWORD).role == "auditor"
    with pytest.raises(NotFound):
        links.accept_invitation(token=token, password=PASSWORD)


def test_an_invitation_does_not_hand_over_an_existing_account(admin, outsider):
    token = links.invite(actor=admin.actor, email=outsider.user.email, role="member")
    with pytest.raises(Forbidden):
        links.accept_invitation(token=token, password="another long password")
    assert links.accept_invitation(token=token, signed_in=outsider.user).tenant == admin.tenant


def test_a_link_dies_with_time_or_with_its_makers_role(admin, clock):
    second = join("second@example.com", role="admin")
    stale = links.invite(actor=admin.actor, email="a@example.com", role="admin")
    clock.advance(days=7)
    orphaned = links.invite(actor=second.actor, email="b@example.com", role="admin")
    access.change_role(actor=admin.actor, membership_id=second.membership.pk, role="member")
    for token in (stale, orphaned):
        with pytest.raises(NotFound):
            links.accept_invitation(token=token, password=PASSWORD)


def test_an_admin_cannot_reset_or_disable_an_account_that_reaches_another_tenant(admin, owner):
    links.reset_password(
        token=links.issue_reset(actor=admin.actor, membership_id=owner.membership.pk), password="a new long one"
    )
    owner.user.refresh_from_db()
    assert owner.user.check_password("a new long one")

    token = links.issue_reset(actor=admin.actor, membership_id=owner.membership.pk)
    join(owner.user.email, slug="globex")
    with pytest.raises(Conflict):
        links.reset_password(token=token, password=PASSWORD)
    for act in (links.issue_reset, access.disable_account):
        with pytest.raises(Conflict):
            act(actor=admin.actor, membership_id=owner.membership.pk)


def test_a_tenant_keeps_one_admin(admin):
    with pytest.raises(Conflict):
        access.remove_member(actor=admin.actor, membership_id=admin.membership.pk)
    with pytest.raises(Conflict):
        access.change_role(actor=admin.actor, membership_id=admin.membership.pk, role="member")


def test_members_and_auditors_manage_nobody(owner, auditor):
    for person in (owner, auditor):
        with pytest.raises(Forbidden):
            links.invite(actor=person.actor, email="new@example.com", role="admin")
        with pytest.raises(Forbidden):
            access.change_role(actor=person.actor, membership_id=person.membership.pk, role="admin")


def test_a_member_who_becomes_an_auditor_loses_their_sessions(admin, owner, lease):
    approved = owner.approve(lease.ask())
    access.change_role(actor=admin.actor, membership_id=owner.membership.pk, role="admin")
    ok(lease.get("/whoami"))

    access.change_role(actor=admin.actor, membership_id=owner.membership.pk, role="Auditor")
    assert refusal(lease.get("/whoami")) == (401, "session_ended")
    assert ok(owner.agent.get(f"/actions/{approved}"))["state"] == "cancelled"


def test_an_admin_who_steps_down_loses_the_keys_that_act_for_others(admin):
    other = join("other-admin@example.com", role="admin")
    own, service = other.agent, other.new_agent("Travel desk", "service")
    access.change_role(actor=admin.actor, membership_id=other.membership.pk, role="member")
    assert (own.get("/whoami").status_code, service.get("/whoami").status_code) == (200, 401)
