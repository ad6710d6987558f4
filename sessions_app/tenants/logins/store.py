"""Django's session engine, on the WebLogin table.

Django's own table is keyed by the cookie, so whoever reads the database or a backup can sign in as anybody. Here the
row is found by a digest of the cookie, and its data is encrypted under the cookie.
"""

from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase, UpdateError
from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.core.batches import in_batches
from sessions_app.core.keys import digest
from sessions_app.core.sealing import cipher
from sessions_app.core.transactions import writing
from sessions_app.tenants.logins.models import WebLogin


def login_with(cookie: str | None) -> QuerySet[WebLogin]:
    return WebLogin.unscoped.filter(WebLogin.live_now(), key_digest=digest(cookie or ""))


def forget_logins() -> None:
    in_batches(WebLogin.unscoped.exclude(WebLogin.live_now()), QuerySet.delete)


class SessionStore(SessionBase):
    _session_key: str | None
    _session: dict[str, Any]

    def exists(self, session_key: str) -> bool:
        return WebLogin.unscoped.filter(key_digest=digest(session_key)).exists()

    def load(self) -> dict[str, Any]:
        try:
            sealed = login_with(self.session_key).values_list("data", flat=True).get()
            data: dict[str, Any] = self.serializer().loads(self._cipher().decrypt(bytes(sealed)))
        except (WebLogin.DoesNotExist, InvalidToken):
            self._session_key = None
            return {}
        return data

    @writing()
    def create(self) -> None:
        ends_by = timezone.now() + timedelta(seconds=settings.SESSION_COOKIE_AGE)
        WebLogin.unscoped.create(ends_by=ends_by, **self._rekeyed())

    @writing()
    def save(self, must_create: bool = False) -> None:
        if self.session_key is None:
            self.create()
        elif not login_with(self.session_key).update(**self._columns()):
            raise UpdateError

    def cycle_key(self) -> None:
        """A new cookie for the same row, so that changing one's password keeps the current tenant."""
        if not self.take_over(login_with(self.session_key)):
            self.create()

    @writing()
    def take_over(self, login: QuerySet[WebLogin], **changes: object) -> bool:
        if not login.update(**self._rekeyed(), **changes):
            self._session_key = None
        return self._session_key is not None

    @writing()
    def delete(self, session_key: str | None = None) -> None:
        WebLogin.unscoped.filter(key_digest=digest(session_key or self.session_key or "")).delete()

    @classmethod
    def clear_expired(cls) -> None:
        forget_logins()

    def _rekeyed(self) -> dict[str, Any]:
        self.update({})  # Loads the data while the old cookie still opens it, and has the new cookie sent.
        self._session_key = key = self._get_new_session_key()  # type: ignore[attr-defined]
        return {"key_digest": digest(key), **self._columns()}

    def _columns(self) -> dict[str, Any]:
        data = self.serializer().dumps(self._session)
        return {"data": self._cipher().encrypt(data), "password_mark": self.get(HASH_SESSION_KEY, "")}

    def _cipher(self) -> Fernet:
        return cipher("login", self.session_key or "")
