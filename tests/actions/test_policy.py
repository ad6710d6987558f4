from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from sessions_app.actions import policy
from sessions_app.audit.models import AuditEvent
from sessions_app.core.errors import Forbidden, Invalid, NotFound
from sessions_app.sessions.models import Site
from sessions_app.tenants.people import tenant_named
from tests.support.desk import SHOP, ok

RULE = '[[rules]]\npath = "/search"\nkind = "read_list"\n'


@pytest.fixture
def site_command(admin, monkeypatch):
    monkeypatch.setattr("dashboard.management.commands.site.migrate", lambda: None)

    def run(action, *arguments):
        call_command("site", action, "--tenant", admin.tenant.slug, *map(str, arguments), stdout=(out := StringIO()))
        return out.getvalue()

    return run


def test_site_add_can_be_repeated_and_keeps_the_recipe(site_command, tmp_path):
    (recipe := tmp_path / "shop.toml").write_bytes(b"\xef\xbb\xbf" + RULE.replace("\n", "\r\n").encode())
    site_command("add", "Shop.Example", "--recipe", recipe)
    site_command("add", "https://shop.example:443/login")
    assert site_command("list") == f"{SHOP} (recipe: rules)\n"
    assert AuditEvent.unscoped.filter(event="site.registered").count() == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[probe\n", "line 1"),
        (b'[logout]\npth = "/x"\n', "logout.pth"),
        (RULE.encode() + RULE.replace("read_list", "reed").encode(), r"rules\[2\].kind"),
        (RULE.encode("utf-16"), "UTF-8"),
        (b"#\n" * 40_000, "at most"),
        (b"\n", "empty"),
        (None, "No such file"),
    ],
    ids=["toml", "key", "rule", "encoding", "size", "empty", "missing"],
)
def test_a_broken_recipe_is_refused_and_the_old_one_stays(admin, site_command, tmp_path, content, cause):
    policy.register_site(actor=admin.actor, origin=SHOP, recipe_text=RULE)
    recipe = tmp_path / "shop.toml"
    if content:
        recipe.write_bytes(content)
    for origin in (SHOP, "new.example"):
        with pytest.raises(CommandError, match=cause):
            site_command("add", origin, "--recipe", recipe)
    assert [site.recipe_text for site in Site.unscoped.all()] == [RULE]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "rules = []",
        'rules = [{ path = "/search", kind = "compare" }]',
        'rules = [{ path = "/search", kind = "compare" }, { path = "/x", kind = "compare" }]\n[links]\nsecurity = "/s"',
        RULE,
        RULE + '[links]\nsecurity = "/s"\n' + RULE.replace("search", "x"),
        'links.security = "/s"\nlogout = { path = "/out" }  # last line',
    ],
)
def test_edits_work_on_every_way_of_writing_the_toml(admin, text):
    site = policy.register_site(actor=admin.actor, origin=SHOP, recipe_text=text)
    others = [rule for rule in site.recipe.get("rules", []) if rule["path"] != "/search"]
    where = {"actor": admin.actor, "site_id": site.pk}
    site = policy.add_rule(**where, method="post", path="/Search/", kind="send-message", object='a "quoted" \\ name')
    added = {"method": "POST", "path": "/Search/", "kind": "send_message", "object": 'a "quoted" \\ name'}
    assert site.recipe["rules"] == [*others, added]

    values = {"environment": "test", "links.change_card": "/cards", "logout.path": "/bye"}
    site = policy.save_recipe_values(**where, values=values, seen=policy.version_of(site))
    site = policy.remove_rule(**where, number=len(others) + 1, seen=policy.version_of(site))
    assert (site.recipe["rules"], site.recipe["environment"]) == (others, "test")
    assert (site.recipe["links"]["change_card"], site.recipe["logout"]["path"]) == ("/cards", "/bye")


def test_the_audit_trail_names_rules_and_keys_but_no_values(admin):
    text = '[logout]\npath = "/out"\nfields = { client_secret = "SECRET" }\n' + RULE
    policy.register_site(actor=admin.actor, origin=SHOP, recipe_text=text)
    detail = AuditEvent.unscoped.get(event="site.recipe_changed").detail
    assert detail == {"site": SHOP, "keys": ["logout", "rules"], "added": ["POST /search: read_list"]}


def test_a_rule_names_its_bad_field(admin):
    site = policy.register_site(actor=admin.actor, origin=SHOP)
    with pytest.raises(Invalid) as refusal:
        policy.add_rule(actor=admin.actor, site_id=site.pk, method="POST", path="https://x.example/", kind="compare")
    assert refusal.value.field == "path"


def test_a_member_cannot_register_a_site(owner):
    with pytest.raises(Forbidden):
        policy.register_site(actor=owner.actor, origin=SHOP)


@pytest.mark.parametrize(("method", "kind"), [("POST", "other_write"), ("GET", "view_page")])
def test_a_new_rule_holds_for_a_live_session_on_another_name_of_the_site(admin, lease, method, kind):
    site = policy.register_site(actor=admin.actor, origin="https://www.shop.example")
    policy.add_rule(actor=admin.actor, site_id=site.pk, method=method, path="/do", kind="change_autopay")
    assert ok(lease.post("/actions", **lease.body(kind, method=method)))["tier"] == "denied"


@pytest.mark.parametrize("kept_at", [SHOP, "https://pay.example"])
def test_a_rule_holds_on_an_extra_origin_whichever_site_has_it_and_classify_agrees(admin, kept_at):
    policy.register_site(actor=admin.actor, origin=SHOP, recipe_text='extra_origins = ["https://pay.example"]\n')
    site = policy.register_site(actor=admin.actor, origin=kept_at)
    policy.add_rule(actor=admin.actor, site_id=site.pk, method="POST", path="/do", kind="change_autopay")
    lease = admin.agent.lease(may=["any_write"])
    body = lease.body("other_write", method="POST", url="https://pay.example/do")
    calls = [(lease, "/actions"), (lease, "/classify"), (admin.agent, "/classify")]
    assert [ok(caller.post(path, **body))["tier"] for caller, path in calls] == ["denied"] * 3


def test_a_rule_of_one_site_lowers_nothing_for_another_that_shares_its_extra_origin(admin):
    shared = 'extra_origins = ["https://pay.example"]\n'
    policy.register_site(actor=admin.actor, origin="https://other.example", recipe_text=shared + RULE)
    policy.register_site(actor=admin.actor, origin=SHOP, recipe_text=shared)
    lease = admin.agent.lease(may=["any_write"])
    body = lease.body("read_list", method="POST", url="https://pay.example/search")
    assert [ok(lease.post(path, **body))["tier"] for path in ("/actions", "/classify")] == ["serial"] * 2


def test_registering_a_subdomain_lifts_no_denial_and_takes_over_no_other_rule(admin, owner):
    parent = policy.register_site(actor=admin.actor, origin=SHOP)
    for path, kind in [("/do", "change_autopay"), ("/find", "read_list")]:
        policy.add_rule(actor=admin.actor, site_id=parent.pk, method="POST", path=path, kind=kind)
    www = policy.register_site(actor=admin.actor, origin="https://www.shop.example", recipe_text="websockets = true")
    for caller in (owner.agent, owner.agent.lease(www.origin)):
        tiers = [
            ok(caller.post("/classify", method="POST", url=www.origin + path))["tier"] for path in ("/do", "/find")
        ]
        assert tiers == ["denied", "serial"]


def test_a_mistyped_tenant_is_answered_with_the_real_ones(admin):
    with pytest.raises(NotFound, match=r"no tenant called Acme-Ltd\. Short names on this desk: acme"):
        tenant_named("Acme-Ltd")
