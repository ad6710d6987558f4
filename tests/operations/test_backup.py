import json
import shutil
import sys
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from tests.support.desk import SHOP
from tests.support.person import WebPerson
from tests.support.server import Server, serving


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A desk on SQLite, backed up while it ran, with an approved order that had not started."""
    with serving(tmp_path_factory.mktemp("old"), host_capacity=0) as desk:
        key = desk.bootstrap(role="admin")
        task = desk.api(key).post("/tasks", json={"title": "订购打印纸"}).json()["id"]
        asked = {"site": SHOP, "identity": "work", "may": ["place_order"]}
        leases, once = f"/tasks/{task}/leases", {"Idempotency-Key": "1"}
        lease = desk.api(desk.api(key).post(leases, json=asked, headers=once).json()["token"])
        order = {
            "kind": "place_order",
            "url": SHOP,
            "object": "cart",
            "context": lease.get("/whoami").json()["context"],
        }
        action = WebPerson(desk.url).approve(lease.post("/actions", json=order).json()["id"])
        lease.post("/notes", json={"text": "Two boxes of A4"}).raise_for_status()
        lease.post("/steps", json={"steps": [{"window": "w", "kind": "view_page", "url": SHOP}]}).raise_for_status()
        desk.run("backup", "desk.zip")
    token = lease.headers["Authorization"].split()[1]
    return SimpleNamespace(desk=desk, file=desk.folder / "desk.zip", key=key, token=token, order=order, action=action)


def with_its_secret(old, folder, **settings):
    (folder / "data").mkdir()
    shutil.copy(old.desk.folder / "data" / "secret.key", folder / "data")
    return Server(folder, **settings)


def in_order(line):
    """PostgreSQL keeps the keys of a JSON column in an order of its own."""
    return json.dumps(json.loads(line), sort_keys=True)


def tables_in(file):
    with ZipFile(file) as archive:
        return {name: sorted(map(in_order, archive.read(name).splitlines())) for name in archive.namelist()}


def test_a_restored_backup_opens_and_nothing_that_was_live_works_again(old, tmp_path):
    assert "sessions that were live: 1." in with_its_secret(old, tmp_path).run("restore", old.file).stdout
    with serving(tmp_path, host_capacity=0) as desk:
        [session] = desk.api(old.key).get("/sessions?state=all").json()["items"]
        assert (session["state"], session["tasks"][0]["title"]) == ("ended", "订购打印纸")
        assert "订购打印纸" in WebPerson(desk.url).http.get("/history/").text
        assert desk.api(old.token).post(f"/actions/{old.action}/start", json=old.order).status_code == 401
        assert desk.api(old.key).get(f"/actions/{old.action}").json()["state"] == "cancelled"


@pytest.mark.service
def test_a_desk_moves_from_sqlite_to_postgresql_whole(old, tmp_path, postgres):
    database = postgres.new_database()
    new = with_its_secret(old, tmp_path, database_url=database)
    new.run("restore", old.file, "--moving")
    new.run("backup", "again.zip")
    assert tables_in(tmp_path / "again.zip") == tables_in(old.file)

    with serving(tmp_path, database_url=database, host_capacity=0) as desk:
        lease = desk.api(old.token)
        assert lease.get("/notes").json()["items"][0]["text"] == "Two boxes of A4"
        assert lease.post(f"/actions/{old.action}/start", json=old.order).status_code == 200


def test_a_backup_is_private_and_holds_no_secret(old):
    secret = (old.desk.folder / "data" / "secret.key").read_text()
    assert old.file.stat().st_mode & 0o077 == 0
    assert not [each for each in (secret, old.key, old.token) if each in str(tables_in(old.file))]


def test_a_restore_that_would_lose_something_is_refused(old, tmp_path):
    assert "has accounts already" in old.desk.run("restore", old.file, check=False).stderr
    assert "another secret" in Server(tmp_path).run("restore", old.file, check=False).stderr


def test_a_damaged_backup_restores_nothing(old, tmp_path):
    content = bytearray(old.file.read_bytes())
    with ZipFile(old.file) as archive:
        table = archive.getinfo("sessions_app_session.jsonl")
    content[table.header_offset + 150] ^= 0xFF
    (tmp_path / "damaged.zip").write_bytes(content)
    new = with_its_secret(old, tmp_path)
    assert "is damaged" in new.run("restore", "damaged.zip", check=False).stderr
    assert "Restored" in new.run("restore", old.file).stdout


KILLED_BEFORE_ENDING = """
import os, sys, django
django.setup()
from dashboard.management.commands import restore
restore.end_what_was_live = lambda: os._exit(9)
restore.Command().run_from_argv(["sessiondesk", "restore", sys.argv[1]])
"""


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.service)])
def database(request):
    return {} if request.param == "sqlite" else {"database_url": request.getfixturevalue("postgres").new_database()}


def test_an_interrupted_restore_leaves_nothing(old, tmp_path, database):
    new, python = with_its_secret(old, tmp_path, **database), Server(tmp_path, command=sys.executable, **database)
    python.env["DJANGO_SETTINGS_MODULE"] = "dashboard.settings"
    assert python.run("-c", KILLED_BEFORE_ENDING, old.file, check=False).returncode == 9
    assert "sessions that were live: 1." in new.run("restore", old.file).stdout


def test_a_backup_from_before_a_migration_is_brought_up_to_date(old, tmp_path, database):
    with ZipFile(old.file) as archive, ZipFile(tmp_path / "older.zip", "w") as older:
        manifest = json.loads(archive.read("manifest.json"))
        earlier = [[app, name] for app, name in manifest["migrations"] if app != "account" or name < "0003"]
        older.writestr("manifest.json", json.dumps(manifest | {"migrations": earlier}))
        for name in set(archive.namelist()) - {"manifest.json"}:
            older.writestr(name, archive.read(name))
    new = with_its_secret(old, tmp_path, **database)
    assert "sessions that were live: 1." in new.run("restore", "older.zip").stdout
    new.run("backup", "again.zip")
    assert json.loads(tables_in(tmp_path / "again.zip")["manifest.json"][0])["migrations"] == manifest["migrations"]
