"""Settings for the outside services that a larger installation adds: Redis, mail and single sign-on."""

import re
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from dashboard.environment import env, text

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}


def redis_url() -> str:
    url = _url("REDIS_URL", "redis", "rediss")
    return url.geturl() if url else ""


def mail_settings() -> dict[str, Any]:
    url = _url("EMAIL_URL", *SMTP_PORTS)
    if url is None:
        return {"EMAIL_HOST": "", "EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend"}
    return {
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": url.port or SMTP_PORTS[url.scheme],
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_TLS": url.scheme == "smtp+tls",
        "EMAIL_USE_SSL": url.scheme in ("smtps", "smtp+ssl"),
        "EMAIL_TIMEOUT": 15,
    }


def mail_sender(host: str) -> str:
    sender = text("EMAIL_FROM") or f"Session Desk <desk@{host}>"
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(sender)[1]):
        raise ImproperlyConfigured("SESSIONDESK_EMAIL_FROM must be an address, or a name and an <address>.")
    return sender


def webhook_networks() -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each, strict=False) for each in text("WEBHOOK_NETWORKS").replace(",", " ").split()]
    except ValueError:
        raise ImproperlyConfigured("SESSIONDESK_WEBHOOK_NETWORKS takes networks such as 10.0.0.0/8.") from None


def single_sign_on() -> dict[str, Any] | None:
    """The OpenID Connect provider, as allauth describes one."""
    url = _url("OIDC_URL", "https", "http")
    if url is None:
        return None
    # An ID token is trusted for having come straight from the provider, so that connection must be sound.
    if url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured("SESSIONDESK_OIDC_URL must start with https://.")
    if not text("OIDC_CLIENT_ID"):
        raise ImproperlyConfigured("SESSIONDESK_OIDC_URL needs SESSIONDESK_OIDC_CLIENT_ID too.")
    return {
        "provider_id": "sso",
        "name": text("OIDC_NAME") or url.hostname,
        "client_id": text("OIDC_CLIENT_ID"),
        "secret": text("OIDC_CLIENT_SECRET"),
        "settings": {
            "server_url": url.geturl().rstrip("/"),
            "oauth_pkce_enabled": True,
            "verified_email": env.bool("OIDC_TRUST_EMAIL", False),
        },
    }


def _url(name: str, *schemes: str) -> SplitResult | None:
    """The message never repeats the value, which may hold a password."""
    if not text(name):
        return None
    try:
        url = urlsplit(text(name))
        if url.scheme in schemes and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    raise ImproperlyConfigured(f"SESSIONDESK_{name} must start with {starts}, and go on with a host and any port.")
