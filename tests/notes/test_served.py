"""Notes on a real server, through the client and the command line."""

import pytest

from sessiondesk import Desk, errors
from sessiondesk.commands import probe
from tests.support.desk import SHOP
from tests.support.server import serving


@pytest.fixture(scope="module")
def key(desk_server):
    return desk_server.bootstrap("notes@example.com", "notes", "member")


def test_the_client_writes_searches_and_deletes(desk_server, key):
    with Desk(desk_server.url, key).task("Take notes") as task:
        notes = task.lease(SHOP, identity="work").notes
        ids = [notes.write(f"第{number}箱打印纸") for number in range(52)]
        notes.delete(ids[0])
        assert [note.id for note in notes.search("打印纸")] == ids[:0:-1]
        with pytest.raises(errors.Forbidden, match="grant"):
            notes.search(scope="tenant")


def test_neither_a_note_nor_a_query_reaches_the_disk(tmp_path):
    with serving(tmp_path, host_capacity=0) as desk, Desk(desk.url, desk.bootstrap()).task("Remember the door") as task:
        notes = task.lease(SHOP, identity="work").notes
        notes.write("the password is tangerine-4711")
        assert len(notes.search("tangerine-4711")) == 1
        written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"Remember the door" in written
    assert b"tangerine" not in written


def test_the_probe_command_checks_the_desk_and_ends_its_sessions(desk_server, key, monkeypatch, capsys):
    monkeypatch.setenv("SESSIONDESK_KEY", key)
    assert probe.main(["--url", desk_server.url]) == 0
    assert "Sessions: 3" in capsys.readouterr().out
    assert Desk(desk_server.url, key).sessions() == []
