"""Every page that the URL map leads to, empty and full, with its forms both unsent and sent."""

import re
from copy import deepcopy
from functools import partial
from typing import NamedTuple

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client, override_settings

from dashboard.api.middleware import FOR_MACHINES
from sessions_app.actions import approvals
from sessions_app.actions.policy import add_rule, register_site
from sessions_app.actions.states import lapse_actions
from sessions_app.lifecycle import hosting
from sessions_app.lifecycle.tallies import tally_last_hours
from sessions_app.notifications.models import Delivery
from sessions_app.sessions.hosts import issue_host_key
from sessions_app.tenants import links
from sessions_app.tenants.models import Tenant
from sessions_app.tenants.people import create_account
from tests.doctor.logs import LEAKY, json_lines
from tests.support.desk import PASSWORD, SHOP, join, ok
from tests.support.routes import BODY, PARAMETER, ROUTES, paths, stored_models, undone
from tests.support.web import Tab

# What an agent writes may be long, and have no place to break a line.
LONG = "2027-office-supplies-procurement-for-the-northern-and-eastern-branches"
LONG_SITE = "https://purchasing.northern-and-eastern-branches.office-supplies.example"
# The probe is on another origin, so that the page which tests a recipe sends nothing.
RECIPE = """
extra_origins = ["https://accounts.shop.example"]
[probe]
path = "https://accounts.shop.example/"
signed_in_text = "my-orders"
signed_out_status = 302
[logout]
method = "POST"
path = "/logout"
"""
FILLED_IN = BODY | {
    "name": "Buyer",
    "kind": "personal",
    "email": "guest@example.com",
    "reason": "A complaint",
    "method": "POST",
    "events": ["session.ended"],
}


class Page(NamedTuple):
    name: str
    html: str
    policy: str

    @property
    def shape(self):
        """The kinds of element in its main part, and of attribute. Pages of one shape differ only in their words."""
        tags = re.findall(r"<\w[^>]*>", self.html.partition("<main")[2])
        return frozenset(re.sub(r'(?<!class)(?<! type)(?<! role)="[^"]*"', "", tag) for tag in tags)


@pytest.fixture
def tour(request, db, clock):
    """Takes request headers, and gives the pages."""
    return lambda **headers: _pages(partial(Visitor, headers=headers), request, clock)


def _pages(visitor, request, clock):
    nobody = visitor("nobody", Tab())
    with undone():
        yield from nobody.open(f"/setup/{links.setup_token()}/")
    with undone():
        yield from visitor("empty", Tab(join("first@example.com", role="admin"))).walk({}, send=False)

    world = request.getfixturevalue("world")
    person, member = world.person, join(f"{LONG[:50]}@example.com")
    join(person.user.email, "globex").agent.lease()
    _furnish(person, member, clock)
    rows = {model: model._default_manager.order_by("-pk").values_list("pk", flat=True) for model in stored_models()}
    ids = {f"{model._meta.model_name}_id": list(pks[:20]) for model, pks in rows.items()}
    admin = visitor("admin", Tab(person))
    yield from admin.walk(ids)
    yield from admin.open("/isolation/upload/", log=SimpleUploadedFile("store.log", json_lines(LEAKY).encode()))
    yield from admin.open("/agents/new/", context="globex.old")
    yield from admin.open("/all-sessions/?q=nothing")
    yield from visitor("auditor", Tab(join("auditor@example.com", role="auditor"))).walk(ids, only="/tasks/raw")
    plain = visitor("member", Tab(member))
    yield from plain.walk({}, only="/agents/")
    signing_in = member.agent.lease("unfamiliar.example").ask("sign_in")
    yield from plain.open(f"/approvals/{signing_in}/")
    yield from plain.open(f"/policy/from/{signing_in}/")

    reader = Tab()
    reader.get(ok(world.agent.post("/read-only-link"))["link"])
    yield from visitor("agent", reader).open("/")

    yield from nobody.walk({}, only="/accounts/")
    yield from nobody.open("/nowhere/")
    yield from nobody.open("/accounts/login/", login="x" * 2**22)
    yield from nobody.open(f"/join/?token={links.invite(actor=person.actor, email='new@example.com', role='member')}")
    yield from nobody.open(f"/reset/?token={links.issue_reset(actor=person.actor, membership_id=member.membership.pk)}")

    by_single_sign_on = join("no-password@example.com")
    by_single_sign_on.user.set_unusable_password()
    by_single_sign_on.user.save()
    passwordless = visitor("without a password", Tab(by_single_sign_on))
    for minutes in (0, 16):
        clock.advance(minutes=minutes)
        yield from passwordless.open("/accounts/password/set/")
    with override_settings(ACCOUNT_RATE_LIMITS={"login": "0/m/ip"}):
        yield from nobody.open("/accounts/login/", login="too-often@example.com")

    Tenant.objects.update(requires_second_factor=True)
    yield from visitor("without a factor", Tab(member)).open("/")
    TOTP.activate(person.user, generate_totp_secret())
    RecoveryCodes.activate(person.user)
    yield from visitor("with a factor", Tab(person)).walk({}, only="/accounts/2fa/")
    nobody.tab.post("/accounts/login/", login=person.user.email, password=PASSWORD)
    yield from nobody.open("/accounts/2fa/authenticate/")
    stranger = create_account(email="stranger@example.com", password=PASSWORD)
    yield from visitor("in no tenant", Tab()).open("/accounts/login/", login=stranger.email, password=PASSWORD)


class Visitor:
    def __init__(self, who, tab, headers):
        self.who, self.tab, self.headers = who, tab, headers

    def walk(self, ids, *, only="/", send=True):
        for route in ROUTES:
            reachable = all(ids.get(name) for name in PARAMETER.findall(route))
            if reachable and route.startswith(only) and not route.startswith(FOR_MACHINES):
                for path in paths(route, ids):
                    yield from self.open(path)
                    yield from self.open(path, **FILLED_IN) if send else ()

    def open(self, path, /, **fields):
        """The page at this path, if it is one. With fields it is the answer to a form, which is then undone."""
        browser = Client(headers=self.headers)
        browser.cookies = deepcopy(self.tab.client.cookies)
        with undone():
            reply = browser.post(path, {"context": self.tab.context, **fields}) if fields else browser.get(path)
        if reply.get("Content-Type", "").startswith("text/html") and reply.content:
            name = f"{self.who}: {'POST' if fields else 'GET'} {path}"
            yield Page(name, reply.text, reply["Content-Security-Policy"])


def _furnish(person, member, clock):
    """Beside the world's one of everything, the other states that a page shows."""
    member.agent.lease()
    site = register_site(actor=person.actor, origin=SHOP, recipe_text=RECIPE)
    add_rule(actor=person.actor, site_id=site.pk, method="POST", path="/search", kind="read_list")
    for verdict in ("verified_gone", "inconclusive", None):
        ended = person.agent.lease()
        ok(person.agent.post(f"/sessions/{ended.session}/revoke"))
        if verdict:
            ok(person.agent.post(f"/sessions/{ended.session}/proof", verdict=verdict))
    silent = person.agent.lease(identity="personal")
    ok(silent.start(person.approve(silent.ask())))
    for minutes in (3, 16):
        clock.advance(minutes=minutes)
        lapse_actions()

    agent = person.new_agent(LONG[:60])
    lease = agent.lease(LONG_SITE, task=agent.task(LONG), identity=LONG[:40], site_tenant=LONG, mode="shared")
    step = {"kind": "click", "url": f"{LONG_SITE}/{LONG}", "element": "button#buy", "snapshot": "<h1>Cart</h1>"}
    ok(lease.post("/steps", steps=[step | {"window": window, "result": "ok"} for window in (LONG[:60], "2", "3")]))
    approvals.reject(actor=person.actor, action_id=lease.ask("delete_content", object="17"), note=LONG)
    person.approve(lease.ask("send_message", object="18"), repeats=2)
    for kind in ("sign_in", "change_card", "change_booking", "place_order"):
        lease.ask(kind, object=LONG, amount="EUR 42.00")
    ok(lease.post("/notes", text="Paper"))
    hosting.arrive(issue_host_key("rack-1")[0], boot="1", url="ws://127.0.0.1:1", capacity=4)
    Delivery.unscoped.filter(pk=Delivery.unscoped.earliest("pk").pk).update(state="failed", due_at=None)
    tally_last_hours()
