import re
from pathlib import Path

import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured

from dashboard import services
from dashboard.environment import choice, database, number, public_address, secret_key
from tests.support.server import Server, serving

ROOT = Path(__file__).parents[2]
PUBLIC = "https://desk.example"


def test_the_deployment_check_is_clean_under_https(tmp_path):
    assert "no issues" in Server(tmp_path, public_url=PUBLIC).run("check", "--deploy").stdout


def test_behind_a_tls_proxy_pages_insist_on_https(tmp_path):
    with serving(tmp_path, host_capacity=0, public_url=PUBLIC) as desk:
        headers = {"Host": "desk.example"}
        plain = httpx.get(f"{desk.url}/accounts/login/", headers=headers)
        secure = httpx.get(f"{desk.url}/accounts/login/", headers=headers | {"X-Forwarded-Proto": "https"})
    assert plain.headers["Location"] == f"{PUBLIC}/accounts/login/"
    assert "max-age=31536000" in secure.headers["Strict-Transport-Security"]
    assert re.match(r"__Host-sessiondesk.*; Secure", secure.headers["Set-Cookie"])


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("REDIS_URL", "amqp://user:hunter2@queue", services.redis_url),
        ("EMAIL_URL", "smtp://user:hunter2@mail:port", services.mail_settings),
        ("EMAIL_FROM", "The desk", lambda: services.mail_sender("desk.example")),
        ("DATABASE_URL", "desk:hunter2@db/desk", lambda: database(ROOT)),
        ("DATABASE_URL", "postgres://desk:hunter2/x@db/desk", lambda: database(ROOT)),
        ("SECRET_KEY", "hunter2", lambda: secret_key(ROOT)),
        ("PUBLIC_URL", "https://example.com/desk/", public_address),
        ("OIDC_URL", "http://id.example", services.single_sign_on),
        ("OIDC_URL", "https://id.example", services.single_sign_on),
        ("WEBHOOK_NETWORKS", "intranet", services.webhook_networks),
        ("LOGIN_HOURS", "0", lambda: number("LOGIN_HOURS", 12)),
        ("LOG_LEVEL", "loud", lambda: choice("LOG_LEVEL", "warning", "info")),
    ],
)
def test_a_bad_setting_is_named_and_not_repeated(monkeypatch, name, value, read):
    monkeypatch.setenv(f"SESSIONDESK_{name}", value)
    with pytest.raises(ImproperlyConfigured, match=f"SESSIONDESK_{name}") as error:
        read()
    assert "hunter2" not in str(error.value)


def test_a_mail_url_gives_its_port_password_and_kind_of_tls(monkeypatch):
    monkeypatch.setenv("SESSIONDESK_EMAIL_URL", " SMTP+TLS://desk%40example.com:p%2Fw@Mail.Example ")
    mail = services.mail_settings()
    wanted = {"HOST": "mail.example", "PORT": 587, "HOST_USER": "desk@example.com", "HOST_PASSWORD": "p/w"}
    assert {name: mail[f"EMAIL_{name}"] for name in wanted} == wanted
    assert (mail["EMAIL_USE_TLS"], mail["EMAIL_USE_SSL"]) == (True, False)


def source_of(*folders):
    return "".join(path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.py"))


def test_the_docs_list_every_variable():
    source = source_of("dashboard", "sessions_app", "runtime/sessiondesk")
    read = re.findall(r'(?:SESSIONDESK_|\b(?:text|number|choice|_url|env\.\w+)\(")([A-Z][A-Z_]+)', source)
    assert set(read) == set(re.findall(r"SESSIONDESK_([A-Z_]+)", (ROOT / "docs/settings.md").read_text()))


def test_the_security_page_names_only_tests_that_exist():
    named = set(re.findall(r"`(test_\w+)`", (ROOT / "docs/security.md").read_text()))
    assert named and named - set(re.findall(r"def (test_\w+)", source_of("tests"))) == set()
