import pytest

from demo.shop.server import Server
from demo.shop.web import Response, redirect
from sessions_app.actions.policy import register_site
from sessions_app.sessions.models import Site
from tests.support.web import Tab


def trial(admin, origin, recipe_text):
    site = register_site(actor=admin.actor, origin=origin, recipe_text=recipe_text)
    return Tab(admin).post(f"/sites/{site.pk}/recipe/test/").words


@pytest.fixture
def bystander():
    """Another server, which the desk has no business with."""
    with Server(lambda request: server.requests.append(request) or Response()) as server:
        server.requests = []
        yield server


def test_a_good_recipe_passes_and_the_page_says_what_it_could_not_check(admin, shop):
    words = trial(admin, shop.url, shop.recipe_text)
    assert "signed-out answer (status 302). Passed" in words
    assert "Whether the logout ends a login. Not checked" in words
    assert [(request.method, request.path) for request in shop.requests] == [("GET", "/account")]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ({"body": "Signed in as nobody. private-words"}, "even without a login"),
        ({"body": "private-words", "status": 404}, "(status 404) does not match the recipe's signed_out_status"),
        ({"body": "", "status": 302, "headers": {"Location": "/private-words"}}, "the recipe's signed_out_location"),
        ({"body": "private-words", "status": 503}, "a server error (status 503)"),
        ({"body": "<title>Just a moment private-words</title>", "status": 403}, "bot check"),
    ],
)
def test_a_probe_that_cannot_work_is_explained_without_quoting_the_site(admin, shop, reply, said):
    shop.add_page("/account", **reply)
    words = trial(admin, shop.url, shop.recipe_text)
    assert said in words
    assert "Passed" not in words
    assert "private-words" not in words


def test_an_untrusted_certificate_fails(admin, tls_shop):
    assert "no usable answer" in trial(admin, tls_shop.url, tls_shop.recipe_text)
    assert not tls_shop.requests


def test_a_redirect_is_not_followed(admin, shop, bystander):
    shop.overrides["GET /account"] = lambda request: redirect(f"{bystander.url}/login")
    assert "Passed" in trial(admin, shop.url, shop.recipe_text)
    assert not bystander.requests


def test_an_extra_origin_is_not_asked(admin, shop, bystander):
    recipe = f'extra_origins = ["{bystander.url}"]\n' + shop.recipe_text.replace('"/account"', f'"{bystander.url}/"')
    assert "on another origin" in trial(admin, shop.url, recipe)
    assert not bystander.requests + shop.requests


def test_the_desk_itself_is_not_asked(admin, shop, bystander, settings):
    settings.PUBLIC_URL = bystander.url
    site = Site.unscoped.create(
        tenant=admin.tenant, origin=bystander.url, domain=bystander.url, registered=True, recipe=shop.recipe
    )
    assert "never contacts" in Tab(admin).post(f"/sites/{site.pk}/recipe/test/").words
    assert not bystander.requests


def test_only_an_admins_post_sends_anything(admin, auditor, shop):
    site = register_site(actor=admin.actor, origin=shop.url, recipe_text=shop.recipe_text)
    path = f"/sites/{site.pk}/recipe/test/"
    assert path in Tab(admin).get(f"/sites/{site.pk}/").html
    assert Tab(admin).get(path).status_code == 200
    assert Tab(auditor).post(path).status_code in (403, 404)
    assert not shop.requests
