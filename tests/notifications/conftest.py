from ipaddress import ip_network

import pytest

from sessions_app.notifications.events import POSTED
from sessions_app.notifications.webhooks import add_webhook
from tests.support.receivers import receiving, smtp_server


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    with receiving() as server:
        yield server


@pytest.fixture
def webhook(admin, receiver):
    return add_webhook(actor=admin.actor, url=f"{receiver.url}/hooks/path-secret?key=query-secret", events=POSTED)


@pytest.fixture
def mailbox(settings):
    with smtp_server() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server
