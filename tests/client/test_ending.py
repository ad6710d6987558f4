"""Reported sessions: the client asks the site itself, as a host would."""

import pytest

from sessiondesk import errors
from sessiondesk.proof import Credential
from tests.support.shop import WatchedShop


@pytest.fixture(scope="module")
def shop(desk_server, key, tmp_path_factory):
    with WatchedShop() as shop:
        recipe = tmp_path_factory.mktemp("recipe") / "shop.toml"
        recipe.write_text(shop.recipe_text)
        desk_server.run("site", "add", "--tenant", "client", shop.url, "--recipe", recipe)
        yield shop


@pytest.fixture
def buyer(shop):
    shop.overrides.clear()
    with shop.visitor() as buyer:
        buyer.submit("/login", email=shop.email, password=shop.password)
        yield buyer


def credential_of(buyer):
    return Credential.from_jar(buyer.cookies, user_agent=buyer.headers["User-Agent"])


def test_ending_logs_out_and_proves_it(lease, buyer, shop, network):
    session = lease.end(credential_of(buyer), close=buyer.close)

    assert (session.state, session.verdict, buyer.is_closed) == ("ended", "verified_gone", True)
    assert lease.end().verdict == "verified_gone"
    told = b"".join(request.content for request in network.requests).decode()
    assert not any(secret in told for secret in shop.secrets())


def test_a_logout_that_does_not_log_out_is_caught_even_after_a_revoke(lease, buyer, shop, person):
    shop.ignore_logout()
    person.end(lease.session.id)

    session = lease.end(credential_of(buyer))

    assert session.verdict == "still_valid"
    assert "may still have you signed in" in session.receipt


def test_without_a_credential_nothing_is_claimed(lease):
    assert lease.end().verdict == "unverifiable"


def test_a_cached_tenant_is_caught_by_the_sites_own_answer(task, buyer, shop, identity):
    lease = task.lease(shop.url, identity=identity, site_tenant="a-company")
    checkout, cached = f"{shop.url}/checkout", [("company", "a-company")]
    lease.check_tenant(checkout, cached, credential=credential_of(buyer))
    with pytest.raises(errors.WrongTenant):
        lease.check_tenant(f"{shop.url}/companies/b-company/orders.csv")

    buyer.submit("/switch", to="b-company")

    for fields in (cached, []):
        with pytest.raises(errors.WrongTenant) as raised:
            lease.check_tenant(checkout, fields, credential=credential_of(buyer))
        assert (raised.value.meant, raised.value.current) == ("a-company", "b-company")
