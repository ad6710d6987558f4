"""Markers in every input are absent from the database, its write-ahead log, the logs and the exports."""

import base64

import pytest

from dashboard.leaks.search import found_in
from tests.support.server import Server

MARKER = "mk7d41d8cd98f00b204e9800998"


@pytest.fixture(scope="module")
def check(desk_server):
    key = desk_server.bootstrap("leaks@example.com", tenant="leaks")

    def run(*paths, **settings):
        operator = Server(desk_server.folder)
        operator.env = desk_server.env | {"SESSIONDESK_URL": desk_server.url, "SESSIONDESK_KEY": key} | settings
        return operator.run("check-leaks", "--running", *map(str, paths), check=False)

    run.key = key
    return run


def test_no_marker_is_written_anywhere_even_with_the_raw_channel_on(tmp_path):
    done = Server(tmp_path).run("check-leaks", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    for place in ("desk.sqlite3", "desk.sqlite3-wal", "serve.log", "/audit/export.csv", "/tasks/ID/export/"):
        assert f"clean  {place}\n" in done.stdout


def test_a_running_desk_is_clean_and_a_log_that_holds_a_secret_is_named(check, desk_server, tmp_path):
    (tmp_path / "proxy.log").write_text(f"Authorization: Bearer {check.key}")
    done = check(desk_server.log, tmp_path)
    assert done.returncode == 1
    assert [line for line in done.stdout.splitlines() if "LEAK" in line] == ["LEAK   proxy.log: the agent's key"]
    assert "clean  the database's tables" in done.stdout


def test_a_search_of_another_desks_data_proves_nothing(check, tmp_path):
    done = check(SESSIONDESK_DATA_DIR=str(tmp_path), SESSIONDESK_DATABASE_URL="")
    assert (done.returncode, "not that desk's data" in done.stderr) == (2, True)


@pytest.mark.parametrize("before", [b"", b"a", b"ab"])
@pytest.mark.parametrize("encode", [bytes, base64.b64encode, lambda text: text.hex().encode()])
def test_the_search_sees_through_encodings_and_across_chunks(before, encode):
    text = encode(before + MARKER.encode() + b"&more")
    assert found_in([text[:15], text[15:]], {"planted": MARKER, "absent": MARKER[::-1]}) == {"planted"}
