"""A database is used under one secret."""

import pytest
from django.core.management import CommandError, call_command

from sessions_app.audit.models import AuditEvent
from sessions_app.notifications.webhooks import add_webhook, webhooks_of
from sessions_app.tenants.logins.viewers import password_mark
from sessions_app.tenants.secret import require_same_secret
from tests.accounts.test_second_factor import add_app, is_signed_in, sign_in
from tests.support.desk import ok
from tests.support.server import Server
from tests.support.web import Tab


def test_a_process_with_another_secret_neither_starts_nor_backs_up(tmp_path):
    Server(tmp_path).bootstrap()
    other = Server(tmp_path, secret_key="another" * 8)
    for command in (["bootstrap", "--tenant", "acme", "--email", "new@example.com"], ["backup", "desk.zip"]):
        assert "under another secret" in other.run(*command, check=False).stderr
    assert not (tmp_path / "desk.zip").exists()


@pytest.mark.django_db(transaction=True)
def test_a_new_secret_costs_only_what_the_old_one_had_sealed(admin, owner, lease, settings, request):
    require_same_secret()
    add_app(Tab(owner))
    add_webhook(actor=admin.actor, url="https://hooks.example/", events=["action.denied"])  # Nothing is sent.
    ok(lease.post("/notes", text="Two boxes"))
    with pytest.raises(CommandError, match="has already"):
        call_command("accept_secret", "--yes")

    settings.SECRET_KEY = "another" * 8
    password_mark.cache_clear()  # As a restart would.
    request.addfinalizer(password_mark.cache_clear)
    with pytest.raises(CommandError, match="add --yes"):
        call_command("accept_secret")
    assert webhooks_of(admin.actor)
    call_command("accept_secret", "--yes")

    require_same_secret()
    assert is_signed_in(sign_in(owner))
    assert (ok(lease.get("/notes"))["items"], list(webhooks_of(admin.actor))) == ([], [])
    by_operator = AuditEvent.unscoped.filter(event__in=["account.second_factor_removed", "webhook.removed"])
    assert by_operator.count() == 2
