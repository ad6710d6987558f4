import re
from html import unescape

import pytest

from sessions_app.actions.kinds import Kind
from sessions_app.actions.policy import register_site, version_of
from sessions_app.audit.models import AuditEvent
from sessions_app.sessions.models import Site
from tests.support.desk import SHOP, ok
from tests.support.web import Tab

RECIPE = """# Checked against the staging shop.
[probe]
path = "/account"
signed_in_text = "Signed in as"
signed_out_status = 302

[logout]
path = "/logout"
fields = { everywhere = "1" }
"""


@pytest.fixture
def site(admin):
    return register_site(actor=admin.actor, origin=SHOP, recipe_text=RECIPE)


def save(tab, site, page, **fields):
    reply = tab.post(f"/sites/{site.pk}/{page}/", **{"seen": version_of(site), **fields})
    site.refresh_from_db()
    return reply


def as_shown(tab, site):
    """What the recipe's form holds when it is opened."""
    html = tab.get(f"/sites/{site.pk}/recipe/").html
    return {name: unescape(value) for name, value in re.findall(r'type="text" name="([^"]+)" value="([^"]*)"', html)}


def tier_of_post(person, path):
    return ok(person.agent.post("/classify", method="POST", url=SHOP + path))["tier"]


def test_an_admin_registers_the_site_that_an_agent_named(admin, lease):
    tab = Tab(admin)
    assert "shop.example" in tab.get("/sites/", show="other").words
    assert "is registered" in tab.post("/sites/new/", origin=" Shop.Example:443/login ").words
    assert [(site.origin, site.registered) for site in Site.unscoped.all()] == [(SHOP, True)]
    assert "shop.example" in tab.get("/sites/", q="SHOP").words
    assert "must start with http" in tab.post("/sites/new/", origin="javascript:alert(1)").words


def test_broken_toml_is_refused_by_line_and_stays_in_the_box(admin, site):
    reply = save(Tab(admin), site, "recipe/toml", text="# mine\r\n[probe\r\n")
    assert (reply.status_code, site.recipe_text) == (422, RECIPE)
    assert "line 2" in reply.words
    assert "# mine" in reply.words


def test_the_form_changes_its_own_keys_and_keeps_the_rest(admin, site):
    tab = Tab(admin)
    changes = {"probe.signed_out_status": "302 401", "links.change_card": "/cards", "environment": "Sandbox"}
    assert "is saved" in save(tab, site, "recipe", **as_shown(tab, site) | changes, websockets="on").words
    assert site.recipe["probe"]["signed_out_status"] == [302, 401]
    assert (site.recipe["environment"], site.recipe["websockets"]) == ("sandbox", True)
    assert site.recipe["logout"]["fields"] == {"everywhere": "1"}
    assert "# Checked against the staging shop." in site.recipe_text

    save(tab, site, "recipe", **as_shown(tab, site) | {"links.change_card": ""})
    assert "links" not in site.recipe
    assert site.recipe["websockets"] is False


def test_saving_the_form_untouched_changes_nothing(admin, site):
    tab = Tab(admin)
    assert "is saved" in save(tab, site, "recipe", **as_shown(tab, site)).words
    assert site.recipe_text == RECIPE


def test_the_form_points_at_the_field_that_is_wrong(admin, site):
    tab = Tab(admin)
    reply = save(tab, site, "recipe", **as_shown(tab, site) | {"probe.signed_in_text": ""})
    assert re.search(r'name="probe.signed_in_text"[^>]*aria-invalid="true"', reply.html)
    assert site.recipe_text == RECIPE


def test_an_old_tab_cannot_overwrite_a_newer_recipe(admin, site):
    tab, old = Tab(admin), version_of(site)
    save(tab, site, "rules/new", method="POST", path="/search", kind="read_list")
    assert "changed after you opened" in save(tab, site, "recipe/toml", text="", seen=old).words
    assert len(site.recipe["rules"]) == 1


def test_a_rule_is_in_force_from_when_it_is_added_until_it_is_removed(admin, owner, site):
    tab = Tab(admin)
    assert "POST /search" in save(tab, site, "rules/new", method="POST", path="search", kind="read_list").words
    assert tier_of_post(owner, "/search") == "parallel"
    assert "POST /search" in tab.get("/policy/").words
    save(tab, site, "rules/remove", number=1)
    assert tier_of_post(owner, "/search") == "serial"
    assert save(tab, site, "rules/remove", number=1).status_code == 404


def test_a_rule_that_could_not_work_is_refused(admin, site):
    reply = save(Tab(admin), site, "rules/new", method="DELETE", path="/x", kind="view_page")
    assert "always writes" in reply.words
    reply = save(Tab(admin), site, "rules/new", method="POST", path=f"{SHOP}/x", kind="view_page")
    assert "must be a path on the site" in reply.words and "rules[" not in reply.words
    assert site.recipe["rules"] == []


def test_the_tester_explains_and_offers_a_rule(admin, auditor, site):
    trial = {"method": "POST", "url": "shop.example/checkout", "names": "street, save_address"}
    reply = Tab(admin).post("/policy/", **trial)
    assert "Change a saved address Never through an agent The form saves the address" in reply.words
    assert "Make this a rule" in reply.words
    assert "Make this a rule" not in Tab(auditor).post("/policy/", **trial).words
    assert Tab(admin).post("/policy/", method="GET", url="ftp://shop.example").status_code == 422


def test_the_tester_knows_a_sites_extra_origins(admin, site):
    text = 'extra_origins = ["https://pay.example"]\n[[rules]]\npath = "/do"\nkind = "change_autopay"'
    save(Tab(admin), site, "recipe/toml", text=text)
    reply = Tab(admin).post("/policy/", method="POST", url="pay.example/do")
    assert "Rule: POST /do" in reply.words and f"/sites/{site.pk}/rules/new/?method=POST" in reply.html


def test_the_testers_rule_keeps_the_part_of_a_query_that_names_the_page(admin, site):
    reply = Tab(admin).post("/policy/", method="POST", url="shop.example/index.php?do=search&token=abc")
    assert "path=%2Findex.php%3Fdo%3Dsearch&amp;kind" in reply.html


def test_registering_a_site_leads_back_to_the_rule_that_was_being_made(admin):
    action, tab = admin.agent.lease().ask(url=f"{SHOP}/find"), Tab(admin)
    form = tab.get(tab.get(f"/policy/from/{action}/").url)
    register = unescape(re.search(r'href="([^"]+)">Register it', form.html)[1])
    back = tab.post(register, origin=SHOP)
    assert 'value="/find"' in back.html and "not registered" not in back.words


def test_a_recorded_action_becomes_a_rule_whose_use_is_audited(admin, site):
    lease, tab = admin.agent.lease(may=["any_write"]), Tab(admin)
    request = lease.body("other_write", url=f"{SHOP}/crm/address", method="POST")
    action = ok(lease.post("/actions", **request))
    link = f"/policy/from/{action['id']}/"
    assert link in tab.get("/policy/").html
    assert 'value="/crm/address"' in tab.get(tab.get(link).url).html

    save(tab, site, "rules/new", method="POST", path="/crm/address", kind="other_write")
    assert (action["tier"], ok(lease.post("/actions", **request))["tier"]) == ("denied", "serial")
    assert AuditEvent.unscoped.get(event="action.lowered_by_rule").detail["rule"] == "POST /crm/address"


def test_a_member_gets_a_link_for_an_admin_who_cannot_see_the_action(admin, owner, lease, site):
    action_id = lease.ask("change_address", url=f"{SHOP}/a/9f8e7d6c5b4a39281706f5e4/address")
    link = f"/policy/from/{action_id}/"
    assert "path=%2Fa%2F%2A%2Faddress" in Tab(owner).get(link).words
    assert Tab(admin).get(link).status_code == 404


def test_only_admins_change_a_site(owner, auditor, outsider, site):
    for page in ("recipe", "recipe/toml", "rules/new", "rules/remove", "unregister"):
        fields = {"text": "", "method": "POST", "path": "/x", "kind": "view_page", "number": 1}
        statuses = [save(Tab(person), site, page, **fields).status_code for person in (owner, auditor, outsider)]
        assert statuses == [403, 403, 404]
    assert (site.registered, site.recipe_text) == (True, RECIPE)
    assert "POST /logout" in Tab(auditor).get(f"/sites/{site.pk}/").words


def test_unregistering_drops_the_recipe(admin, site):
    tab = Tab(admin)
    save(tab, site, "unregister")
    assert (site.registered, site.recipe) == (False, {})
    assert "Register this site first" in save(tab, site, "recipe/toml", text=RECIPE).words


def test_every_member_can_read_the_tier_table(owner):
    words = Tab(owner).get("/tiers/").words
    assert all(kind.value in words for kind in Kind)
    assert "Approve placing this order" in words
