import pytest

from sessiondesk.proof import Credential, Site, other_tenant, site_tenant
from tests.proof.test_logout import credential_of

RECIPE = {"tenant": {"segment": "/companies/{tenant}/", "fields": ["company"], "switch": "/switch"}}


def test_the_site_tenant_follows_a_switch(shop):
    visitor, site = shop.signed_in(), Site(shop.url, shop.recipe)
    assert site_tenant(site, credential_of(visitor)) == "a-company"
    visitor.submit("/switch", to="b-company")
    assert site_tenant(site, credential_of(visitor)) == "b-company"
    assert site_tenant(site, Credential()) is None


@pytest.mark.parametrize(
    ("source", "body", "name"),
    [
        ({"json_path": "teams.0.id"}, '{"teams": [{"id": 7}]}', "7"),
        ({"json_path": "team"}, '{"team": null}', None),
        ({"json_path": "team"}, "<html>", None),
        ({"json_path": "team"}, '{"team": "a | state: ready"}', None),
        ({"header": "X-Team"}, "", "blue"),
        ({"text": 'data-team="{tenant}"'}, '<p data-team="red"><b data-team="red">', "red"),
        ({"text": 'data-team="{tenant}"'}, '<p data-team="red"><b data-team="blue">', None),
    ],
)
def test_only_a_clear_answer_names_the_site_tenant(shop, source, body, name):
    shop.add_page("/who", body, headers={"X-Team": "blue"})
    assert site_tenant(Site(shop.url, {"tenant": {"path": "/who"} | source}), Credential()) == name


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/companies/a/orders.csv", ()),
        ("/companies/a", ()),
        ("//Companies/%61/x", ()),
        ("/companies/b/../a/x", ()),
        ("/export?company=a", ()),
        ("/checkout", [("company", "b"), ("company", "a")]),
        ("/checkout", [("order[company]", "a")]),
        ("/checkout", {"orders": [{"company": "b"}, {"company": "a"}]}),
        ("/checkout", {"company": ["b", "a"]}),
    ],
)
def test_a_cached_tenant_is_found_however_it_is_spelled(path, fields):
    assert other_tenant(RECIPE, "b", f"https://shop.example{path}", fields) == "a"


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/companies/B/x", {"company": "b"}),
        ("/x", {"company": "", "parent_company": "a"}),
        ("/switch", {"company": "a"}),
    ],
)
def test_other_requests_pass(path, fields):
    assert other_tenant(RECIPE, "b", f"https://shop.example{path}", fields) is None


def test_any_named_tenant_counts_while_the_current_one_is_not_known():
    assert other_tenant(RECIPE, None, "https://shop.example/x", {"company": "a"}) == "a"
