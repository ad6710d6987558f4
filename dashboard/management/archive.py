"""A backup: a zip file with a line of JSON for each row. Either database can write it, and either can read it.

Tables are read and written as the backup's own migrations describe them, so an older backup opens in a newer desk.
"""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import ZipFile

import orjson
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from sessions_app.core.inserts import insert
from sessions_app.tenants.models import User
from sessions_app.tenants.secret import SecretMark, secret_has_changed, secret_mark

MANIFEST = "manifest.json"
CHUNK = 2000
DJANGOS_OWN = ("auth", "contenttypes")  # `migrate` fills these, and the desk refers to none of their rows.
SNAPSHOT = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}

Migrations = list[tuple[str, str]]


def write_archive(archive: ZipFile) -> int:
    with _snapshot():
        loader = MigrationLoader(connection)
        applied = sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)
        if not applied:
            raise CommandError("There is no desk here to back up. Check SESSIONDESK_DATA_DIR and _DATABASE_URL.")
        if SecretMark._meta.db_table in connection.introspection.table_names() and secret_has_changed():
            raise CommandError("This database was set up under another secret. Back it up with that one.")
        counts = {model._meta.db_table: _write_table(archive, model) for model in _models(loader, applied)}
    archive.writestr(MANIFEST, orjson.dumps({"migrations": applied, "secret": secret_mark(), "rows": counts}))
    return sum(counts.values())


def read_archive(archive: ZipFile) -> int:
    """Into a database that has no accounts. Call this inside a transaction."""
    manifest, executor = orjson.loads(archive.read(MANIFEST)), MigrationExecutor(connection)
    applied = [(app, name) for app, name in manifest["migrations"]]
    _require_restorable(executor.loader, applied, manifest["secret"])
    executor.migrate(list(dict(applied).items()))  # The last of each app's.
    connection.check_constraints()  # Which also defers again those that a migration made immediate.
    models = _models(executor.loader, applied)
    with connection.cursor() as cursor:
        # A desk that was started but never set up holds a few rows of its own.
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(manifest["rows"])))
        total = sum(_read_table(archive, model) for model in models)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    connection.check_constraints()  # Now, since PostgreSQL alters no table that has checks pending.
    return total


def _require_restorable(loader: MigrationLoader, applied: Migrations, secret: str) -> None:
    if unknown := [key for key in applied if key not in loader.graph.nodes]:
        cause = "with SESSIONDESK_OIDC_URL set" if unknown[0][0] == "socialaccount" else "by a newer version"
        raise CommandError(f"This backup was made {cause}, and needs the same here.")
    if secret != secret_mark():
        raise CommandError(
            "This backup was made under another secret. Copy that desk's secret.key into SESSIONDESK_DATA_DIR, "
            "or set SESSIONDESK_SECRET_KEY."
        )
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise CommandError("This desk has accounts already. Restore into an empty database.")


def _write_table(archive: ZipFile, model: Any) -> int:
    count = 0
    with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as file:
        for row in model._base_manager.values().iterator(CHUNK):
            file.write(orjson.dumps(row, default=_base64, option=orjson.OPT_APPEND_NEWLINE))
            count += 1
    return count


def _read_table(archive: ZipFile, model: Any) -> int:
    readers, count = {field.attname: field.to_python for field in model._meta.concrete_fields}, 0
    with archive.open(f"{model._meta.db_table}.jsonl") as file:
        while rows := [orjson.loads(line) for line in islice(file, CHUNK)]:
            insert(model, [{name: read(row[name]) for name, read in readers.items()} for row in rows])
            count += len(rows)
    return count


def _models(loader: MigrationLoader, applied: Migrations) -> list[Any]:
    models = loader.graph.make_state(applied).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.app_label not in DJANGOS_OWN]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every table as of one moment, without holding up a writer as Django's own transaction would on SQLite."""
    with connection.cursor() as cursor:
        cursor.execute(SNAPSHOT[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
