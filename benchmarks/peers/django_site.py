"""The Django peers as their docs set them up, with the desk's database tuning. PEER is allauth or user_sessions.

As a WSGI module it serves. Run with a number, it adds that many sessions, and prints the last person's cookies.
"""

import json
import os
import secrets
import sys
from datetime import timedelta
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from django.urls import include, path
from django.utils import timezone

PEER = os.environ["PEER"]
ALLAUTH = PEER == "allauth"
ENGINE = "django.contrib.sessions" if ALLAUTH else "user_sessions"
POSTGRESQL_TUNING = {
    "server_side_binding": True,
    "prepare_threshold": 5,
    "options": "-c random_page_cost=1.1 -c jit=off",
}
USER_AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"


def database() -> dict[str, Any]:
    url = urlsplit(os.environ.get("PEER_DATABASE_URL", ""))
    if url.scheme:
        where = {"HOST": url.hostname, "PORT": url.port, "USER": url.username, "NAME": url.path[1:]}
        return {"ENGINE": "django.db.backends.postgresql", "OPTIONS": POSTGRESQL_TUNING, **where}
    tuning = {"transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"}
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{PEER}.sqlite3", "OPTIONS": tuning}


settings.configure(
    SECRET_KEY="a fixed secret, for a throwaway benchmark server",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": database() | {"CONN_MAX_AGE": None}},
    SESSION_ENGINE=f"{ENGINE}.backends.db",
    INSTALLED_APPS=[
        ENGINE,
        *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "messages", "humanize")),
        *(["allauth", "allauth.account", "allauth.usersessions"] if ALLAUTH else []),
    ],
    MIDDLEWARE=[
        f"{ENGINE}.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        *(["allauth.account.middleware.AccountMiddleware"] if ALLAUTH else []),
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": ["django.template.context_processors.request"]},
        }
    ],
)
application = get_wsgi_application()
urlpatterns = [path("accounts/", include("allauth.urls")) if ALLAUTH else path("", include("user_sessions.urls"))]


def add_person(sessions: int) -> list[str]:
    users: Any = get_user_model()._default_manager
    user = users.create(username=secrets.token_hex(8))
    store = import_module(settings.SESSION_ENGINE).SessionStore(**({} if ALLAUTH else {"user_agent": "", "ip": ""}))
    signed_in = {
        "_auth_user_id": str(user.pk),
        "_auth_user_backend": "django.contrib.auth.backends.ModelBackend",
        "_auth_user_hash": user.get_session_auth_hash(),
    }
    keys = [secrets.token_hex(16) for _ in range(sessions)]
    stored = {"session_data": store.encode(signed_in), "expire_date": timezone.now() + timedelta(days=7)}
    browser = {"user": user, "ip": "127.0.0.1", "user_agent": USER_AGENT}
    tables = {"sessions.Session": stored, "usersessions.UserSession": browser}
    for name, values in (tables if ALLAUTH else {"user_sessions.Session": stored | browser}).items():
        model = apps.get_model(name)
        model.objects.bulk_create(model(session_key=key, **values) for key in keys)
    return keys


if __name__ == "__main__":
    total, each = map(int, sys.argv[1:])
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        cookies = [add_person(each) for _ in range(total // each)][-1]
    connection.cursor().execute("ANALYZE")
    print(json.dumps(cookies))
