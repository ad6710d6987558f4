"""Where a webhook may lead. Every address here is the test's own receiver."""

from ipaddress import ip_address, ip_network

import httpx
import pytest

from sessions_app.core.errors import Invalid
from sessions_app.notifications import posting
from sessions_app.notifications.models import Delivery
from sessions_app.notifications.sending import post_to
from sessions_app.notifications.webhooks import add_webhook, send_test
from tests.support.receivers import receiving
from tests.support.tls import self_signed


@pytest.fixture
def lookups(monkeypatch):
    """Stands in for DNS: every name is the loopback address."""
    asked = []

    async def resolve(host):
        asked.append(host)
        return [ip_address("127.0.0.1")]

    monkeypatch.setattr(posting, "resolve", resolve)
    return asked


def result_of_posting(admin, url):
    webhook = add_webhook(actor=admin.actor, url=url, events=["action.denied"])
    send_test(actor=admin.actor, webhook_id=webhook.pk)
    post_to(webhook.pk)
    return Delivery.unscoped.get(webhook=webhook).result


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "LOCALHOST.", "a.localhost", "[::ffff:127.0.0.1]", "2130706433", "0x7f.1"]
)
def test_a_private_address_is_refused_however_it_is_spelled(admin, receiver, settings, host):
    settings.WEBHOOK_NETWORKS = []
    with pytest.raises(Invalid) as refusal:
        add_webhook(actor=admin.actor, url=f"https://{host}:{receiver.server_port}/", events=["action.denied"])
    assert refusal.value.field == "url"


@pytest.mark.parametrize("url", ["", "javascript:alert(1)", "http://hooks.example", "https://a:b@hooks.example", "[x"])
def test_what_cannot_be_a_webhook_is_refused(admin, url):
    with pytest.raises(Invalid):
        add_webhook(actor=admin.actor, url=url, events=["action.denied"])


def test_a_name_that_leads_to_a_private_address_gets_nothing(admin, receiver, lookups, settings):
    settings.WEBHOOK_NETWORKS = []
    assert result_of_posting(admin, f"https://hooks.example:{receiver.server_port}/") == posting.NOT_ALLOWED


def test_closing_a_network_stops_a_webhook_that_was_added_before(webhook, receiver, lease, settings):
    settings.WEBHOOK_NETWORKS = []
    post_to(webhook.pk)
    assert (receiver.posts, Delivery.unscoped.get().result) == ([], posting.NOT_ALLOWED)


def test_the_post_goes_to_the_address_that_was_checked(admin, receiver, lookups):
    """Only the stand-in knows this name, so the post can arrive only if nobody looks it up again."""
    host = f"hooks.example:{receiver.server_port}"
    assert result_of_posting(admin, f"http://{host}/") == "HTTP 204"
    assert (lookups, receiver.posts[0].headers["Host"]) == (["hooks.example"], host)


def test_a_redirect_is_not_followed(admin, receiver):
    receiver.status = 307
    assert result_of_posting(admin, receiver.url) == "HTTP 307"
    assert len(receiver.posts) == 1


def test_the_certificate_must_be_trusted_and_for_the_name(admin, lookups, settings, tmp_path, monkeypatch):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    certificate = self_signed(tmp_path / "receiver.pem")
    with receiving(certificate) as receiver:
        assert "not trusted" in result_of_posting(admin, f"https://localhost:{receiver.server_port}/")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        monkeypatch.setattr(posting, "_trust", httpx.create_ssl_context)
        assert "not trusted" in result_of_posting(admin, f"https://hooks.example:{receiver.server_port}/")
        assert result_of_posting(admin, f"https://localhost:{receiver.server_port}/") == "HTTP 204"
    assert len(receiver.posts) == 1
