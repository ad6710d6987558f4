import base64
import re
import time

import pytest
from allauth.mfa.models import Authenticator
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.core.management import call_command
from django.db import connection

from sessions_app.actions.models import Action
from sessions_app.tenants.logins.viewers import viewer_with
from tests.accounts.test_logins import cookie_of
from tests.support.desk import PASSWORD, join
from tests.support.web import Tab

# allauth announces a new factor once its transaction has committed.
pytestmark = pytest.mark.django_db(transaction=True)


def code_of(secret):
    return TOTP(base64.b32decode(secret), 6, SHA1(), 30).generate(time.time()).decode()


def add_app(tab):
    """The secret, and the page that follows."""
    secret = re.search(r"[A-Z2-7]{32}", tab.get("/accounts/2fa/totp/activate/").html)[0]
    return secret, tab.post("/accounts/2fa/totp/activate/", code=code_of(secret))


def sign_in(person, code=None):
    tab = Tab()
    tab.post("/accounts/login/", login=person.user.email, password=PASSWORD)
    if code:
        tab.post("/accounts/2fa/authenticate/", code=code)
    return tab


def is_signed_in(tab):
    return tab.get("/logins/").status_code == 200


def test_signing_in_then_takes_a_code_which_works_once(owner):
    secret, _ = add_app(Tab(owner))
    code = code_of(secret)
    assert not is_signed_in(sign_in(owner))
    assert not is_signed_in(sign_in(owner, "not it"))
    assert is_signed_in(sign_in(owner, code))
    assert not is_signed_in(sign_in(owner, code))


def test_a_recovery_code_is_shown_once_and_works_once(owner):
    tab = Tab(owner)
    code = re.search(r"\b\d{8}\b", add_app(tab)[1].words)[0]
    assert code not in tab.get("/accounts/2fa/recovery-codes/").html
    assert [is_signed_in(sign_in(owner, code)) for _ in range(2)] == [True, False]


def test_the_database_holds_neither_the_secret_nor_a_used_code(owner):
    secret, _ = add_app(Tab(owner))
    sign_in(owner, code_of(secret))
    assert secret not in str(list(Authenticator.objects.values()))
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM sessiondesk_cache")
        keys = [key for (key,) in cursor.fetchall()]
    assert keys and all(re.fullmatch(r"[0-9a-f]{64}", key) for key in keys)


def test_adding_or_removing_a_factor_ends_the_other_logins(owner):
    tab, older = Tab(owner), Tab(owner)
    secret, _ = add_app(tab)
    assert (is_signed_in(tab), is_signed_in(older)) == (True, False)
    newer = sign_in(owner, code_of(secret))
    tab.post("/accounts/2fa/totp/deactivate/")
    assert (is_signed_in(tab), is_signed_in(newer), Authenticator.objects.count()) == (True, False, 0)


def test_changing_a_factor_needs_a_recent_sign_in_which_replaces_the_cookie(owner, clock):
    tab = Tab(owner)
    add_app(tab)
    clock.advance(minutes=16)
    assert tab.post("/accounts/2fa/totp/deactivate/").request["PATH_INFO"] == "/accounts/reauthenticate/"
    assert Authenticator.objects.exists()

    old = cookie_of(tab)
    tab.post("/accounts/reauthenticate/", password=PASSWORD)
    assert viewer_with(old) is None
    tab.post("/accounts/2fa/totp/deactivate/")
    assert not Authenticator.objects.exists()


def test_a_tenant_that_requires_one_shows_and_accepts_nothing_until_it_is_added(admin, owner, lease):
    action, member, boss = lease.ask(), Tab(owner), Tab(admin)
    assert "your own second factor first" in boss.post("/security/require/").words
    add_app(boss)
    assert "Required" in boss.post("/security/require/").words

    assert "requires a second factor" in member.get("/").words
    assert member.post(f"/approvals/{action}/", decision="approve").status_code == 403
    assert member.poll("/")["HX-Refresh"] == "true"
    assert viewer_with(cookie_of(member)) is None
    assert Action.unscoped.get(pk=action).state == "awaiting_approval"

    add_app(member)
    member.post(f"/approvals/{action}/", decision="approve")
    assert Action.unscoped.get(pk=action).state == "approved"


def test_the_requirement_holds_only_in_its_own_tenant(admin, owner):
    boss = Tab(admin)
    add_app(boss)
    boss.post("/security/require/")
    tab = Tab(join(owner.user.email, "globex"))
    assert tab.get("/").status_code == 200
    assert tab.switch("acme").status_code == 403


def test_a_lost_factor_is_removed_by_an_admin_of_all_its_tenants_or_the_operator(admin, owner, teammate):
    tab = Tab(owner)
    for each in (tab, Tab(teammate)):
        add_app(each)
    join(teammate.user.email, "globex")
    assert Tab(admin).post(f"/security/{owner.membership.pk}/remove-factor/").status_code == 200
    assert (is_signed_in(tab), is_signed_in(sign_in(owner))) == (False, True)

    assert Tab(admin).post(f"/security/{teammate.membership.pk}/remove-factor/").status_code == 409
    assert not is_signed_in(sign_in(teammate))
    call_command("remove_second_factor", tenant="acme", email=teammate.user.email)
    assert is_signed_in(sign_in(teammate))


def test_an_admin_signs_out_one_member_or_all(admin, owner, teammate, outsider):
    tabs = [Tab(each) for each in (admin, owner, teammate, outsider)]
    tabs[0].post(f"/security/{owner.membership.pk}/sign-out/")
    assert list(map(is_signed_in, tabs)) == [True, False, True, True]
    tabs[0].post("/security/sign-out/")
    assert list(map(is_signed_in, tabs)) == [True, False, False, True]
