"""Setting up, joining, keys, identities, members and limits."""

import re
from html import unescape

from sessions_app.tenants import links
from sessions_app.tenants.models import Membership, Tenant
from tests.support.desk import PASSWORD, AgentApi, join, ok
from tests.support.web import Tab

NEW_PASSWORD = "a quite different phrase"


def shown_once(reply):
    return unescape(re.search(r"<pre><code>(.*?)</code>", reply.html)[1])


def whoami(tab):
    facts = tab.get("/api/v1/whoami").json()
    return facts.get("tenant"), facts.get("user"), facts.get("role")


def invitation(admin, email, role="member"):
    return shown_once(Tab(admin).post("/members/invite/", email=email, role=role))


def test_the_first_admin_sets_the_desk_up_once(db):
    tab, link = Tab(), f"/setup/{links.setup_token()}/"
    assert "open the one-time link" in tab.get("/accounts/login/").words
    details = {"name": "Acme Trading", "email": "Admin@Example.com"}
    assert "so enter a short name" in tab.post(link, **details | {"name": "示例公司"}, password=PASSWORD).words
    weak = tab.post(link, **details, password="12345678")
    assert (weak.status_code, "too common" in weak.words, 'value="Acme Trading"' in weak.html) == (422, True, True)

    assert "Connect your first agent" in tab.post(link, **details, password=PASSWORD).words
    assert whoami(tab) == ("acme-trading", "admin@example.com", "admin")
    assert Tab().get(link).status_code == 404
    assert "one-time link" not in Tab().get("/accounts/login/").words


def test_an_invitation_makes_an_account_once(admin):
    link, tab = invitation(admin, "new@example.com", "auditor"), Tab()
    assert "Join acme" in tab.get(link).words
    tab.post(link, password=PASSWORD)
    assert whoami(tab) == ("acme", "new@example.com", "auditor")
    assert Tab().post(link, password=NEW_PASSWORD).status_code == 404


def test_an_invitation_does_not_open_an_existing_account(admin, outsider):
    link, tab = invitation(admin, "outsider@example.com"), Tab()
    assert tab.post(link, password=NEW_PASSWORD).status_code == 422
    assert whoami(tab) == (None, None, None)

    tab = Tab(outsider)
    tab.post(link)
    assert whoami(tab) == ("acme", "outsider@example.com", "member")


def test_a_withdrawn_invitation_stops_working(admin):
    link, tab = invitation(admin, "new@example.com"), Tab(admin)
    tab.post(re.search(r"/members/invitations/[-\w]+/withdraw/", tab.get("/members/").html)[0])
    assert Tab().get(link).status_code == 404


def test_a_reset_link_sets_the_password_and_ends_other_logins(admin, owner):
    old, tab = Tab(owner), Tab()
    link = shown_once(Tab(admin).post(f"/members/{owner.membership.pk}/reset/"))
    tab.post(link, password=NEW_PASSWORD)
    assert (whoami(old)[1], whoami(tab)[1]) == (None, "owner@example.com")
    assert Tab().get(link).status_code == 404


def test_a_removed_member_stops_at_once_and_can_be_invited_back(admin, owner, lease):
    tab = Tab(owner)
    Tab(admin).post(f"/members/{owner.membership.pk}/remove/")
    assert lease.get("/whoami").status_code == 401
    assert tab.poll("/")["Desk-State"] == "signed out"

    tab.post(invitation(admin, "owner@example.com"), password=PASSWORD)
    assert whoami(tab) == ("acme", "owner@example.com", "member")


def test_enabling_an_account_does_not_revive_its_logins(admin, owner):
    tab, admins, member = Tab(owner), Tab(admin), f"/members/{owner.membership.pk}"
    assert "Disabled" in admins.post(f"{member}/disable/").words
    assert tab.get("/").status_code == 302
    assert "Active" in admins.post(f"{member}/enable/").words
    assert tab.get("/").status_code == 302


def test_a_change_of_role_holds_in_open_tabs_and_spares_the_last_admin(admin, owner):
    tab, admins = Tab(owner), Tab(admin)
    assert "only admin" in admins.post(f"/members/{admin.membership.pk}/role/", role="member").words
    assert (tab.get("/members/").status_code, "/members/" in tab.get("/").html) == (403, False)
    assert tab.poll("/all-sessions/")["HX-Refresh"] == "true"
    admins.post(f"/members/{owner.membership.pk}/role/", role="admin")
    assert (tab.get("/members/").status_code, "/members/" in tab.get("/").html) == (200, True)


def test_a_key_is_shown_once_and_works_until_revoked(owner):
    tab = Tab(owner)
    agent = AgentApi(shown_once(tab.post("/agents/new/", name="Buyer", kind="personal")))
    lease, listed = agent.lease(), tab.get("/agents/")
    assert ("1 live session" in listed.words, agent.token in listed.html) == (True, False)
    tab.post(re.search(r"/agents/[-\w]+/revoke/", listed.html)[0])
    assert agent.get("/whoami").status_code == lease.get("/whoami").status_code == 401


def test_a_key_needs_a_recent_sign_in_and_a_kind_that_fits_the_role(owner, clock):
    tab = Tab(owner)
    assert tab.post("/agents/new/", name="Reports", kind="service").status_code == 422
    clock.advance(minutes=16)
    assert "sd_sandbox" not in tab.post("/agents/new/", name="Buyer", kind="personal").html


def test_a_service_agent_acts_for_a_member_only_while_accepted(admin, owner):
    service, tab = admin.new_agent("Reports", "service"), Tab(owner)
    assert service.post("/tasks", title="Report", person="owner@example.com").status_code == 403
    assert "Acts for you" in tab.post(f"/agents/{service.id}/accept/").words
    lease = service.lease(task=service.task(person="owner@example.com"))
    assert "Reports" in tab.get("/").words
    tab.post(f"/agents/{service.id}/decline/")
    assert lease.get("/whoami").status_code == 401


def test_identities_are_added_and_renamed(owner, lease):
    tab = Tab(owner)
    listed = tab.post("/identities/", name=" Personal ")
    personal, work = re.findall(r'href="(/identities/[-\w]+/)"', listed.html)
    assert "that name already" in tab.post(personal, name="WORK").words
    tab.post(work, name="Office")
    assert ok(lease.get("/whoami"))["identity"] == "Office"


def test_limits_are_checked_and_saved(admin):
    tab = Tab(admin)
    limits = dict(re.findall(r'type="number" name="(\w+)" value="(\d+)"', tab.get("/settings/").html))
    assert tab.post("/settings/", **limits | {"idle_minutes": "0"}).status_code == 422
    tab.post("/settings/", **limits | {"idle_minutes": "5"})
    assert Tenant.objects.get().idle_minutes == 5


def test_a_new_tenant_stays_within_reach_of_the_other_admins(admin, owner):
    join("second-admin@example.com", role="admin")
    Tab(admin).post("/tenants/new/", name="Initech")
    founders = Membership.unscoped.filter(tenant__slug="initech", role="admin").values_list("owner__email", flat=True)
    assert set(founders) == {"admin@example.com", "second-admin@example.com"}

    join("outsider@example.com", slug="globex", role="admin")
    assert Tab(admin).post("/tenants/new/", name="Another").status_code == 403
