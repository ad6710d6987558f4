"""Which secret the database was written under.

A process with another one would start well, and then fail on each second factor, webhook and note.
"""

from django.db import models

from sessions_app.core.errors import Conflict
from sessions_app.core.keys import fingerprint
from sessions_app.core.transactions import writing


class SecretMark(models.Model):
    mark = models.CharField(max_length=64, primary_key=True)


def secret_mark() -> str:
    return fingerprint("the desk's secret", tenant_id=None)


def secret_has_changed() -> bool:
    return SecretMark.objects.exclude(pk=secret_mark()).exists()


@writing()
def require_same_secret() -> None:
    if secret_has_changed():
        raise Conflict(
            "This database was set up under another secret. Give this process the same SESSIONDESK_SECRET_KEY, or "
            "secret.key, as the others. If that secret is lost or has leaked, see `sessiondesk accept-secret --help`."
        )
    SecretMark.objects.get_or_create(pk=secret_mark())
