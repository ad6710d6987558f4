"""`sessiondesk sessions` and `sessiondesk revoke`, and the snippets on the page of a new key."""

import html
import json
import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest

from dashboard.web.snippets import snippets_for
from sessiondesk import Desk
from sessiondesk.terminal import table
from tests.support.server import SESSIONDESK, Server
from tests.support.tools import free_port


def new_key(person, name, kind):
    """The snippets that the page shows, and the variables that the first of them sets."""
    page = person.submit("/agents/new/", name=name, kind=kind).text
    snippets = [html.unescape(each) for each in re.findall(r"<pre><code>(.*?)</code>", page, re.DOTALL)]
    snippets = snippets[next(index for index, text in enumerate(snippets) if text.startswith("export")) :]
    return snippets, dict(word.split("=", 1) for word in shlex.split(snippets[0]) if "=" in word)


@pytest.fixture(scope="module")
def run(person):
    _, env = new_key(person, "Script", "management")
    return lambda *words, **more: subprocess.run([SESSIONDESK, *words], env=env | more, capture_output=True, text=True)


def test_sessions_are_listed_as_a_table_and_as_json(run, lease, shop, identity):
    heading, row = run("sessions", "--site", f"{shop.url.upper()}/login").stdout.splitlines()
    (record,) = json.loads(run("sessions", "--site", shop.url, "--json").stdout)

    assert row.split("  ")[:4] == [lease.session.id, shop.url, "Reorder printer paper", identity]
    assert row[heading.index("STATUS") :].startswith("live until 20")
    assert record == lease.session


def test_a_table_cannot_be_made_to_drive_the_terminal_and_lines_up_in_chinese():
    rows = [["打印纸", "a"], ["paper", "\x1b[2J\u202e\x9b\nforged"]]

    assert table(rows).splitlines() == ["打印纸  a", "paper   \\x1b[2J\\u202e\\x9b\\nforged"]


def test_a_mistyped_id_is_reported_and_the_rest_are_ended(run, desk, lease):
    done = run("revoke", "\x1b[2J", f" {lease.session.id.upper()}", str(uuid4()))

    assert (done.returncode, done.stdout, done.stderr.count("no session")) == (1, "Ended 1 session.\n", 2)
    assert "\x1b" not in done.stderr
    assert desk.session(lease.session.id).end_reason == "revoked"


def test_filters_end_only_what_matches_all_of_them(run, desk, lease, person, shop):
    _, env = new_key(person, "Second agent", "personal")
    with Desk(env["SESSIONDESK_URL"], env["SESSIONDESK_KEY"]).task("Compare") as task:
        task.lease(shop.url, identity="work")
        elsewhere = task.lease("https://other.example", identity="work")

        mistyped = run("revoke", "--agent", "nobody", "--json")
        assert (mistyped.stdout, "No live session matches" in mistyped.stderr) == ('{"ended": 0}\n', True)
        assert run("revoke", "--agent", "second AGENT", "--site", shop.url).stdout == "Ended 1 session.\n"
        assert [each.receipt().state for each in (lease, elsewhere)] == ["live", "live"]

        assert run("revoke", "--all").returncode == 0
        assert desk.sessions() == []


@pytest.mark.parametrize("words", [[], ["--site", ""], ["--all", "--person", "a@example.com"], [" "], ["--al"]])
def test_an_unclear_selection_ends_nothing(run, lease, words):
    assert run("revoke", *words).returncode == 2
    assert lease.receipt().state == "live"


@pytest.mark.parametrize("command", ["sessions", "mcp"])
def test_a_missing_key_is_one_plain_line(run, command):
    done = run(command, SESSIONDESK_KEY="")

    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "Set SESSIONDESK_KEY" in done.stderr


def test_the_snippets_for_a_new_key_run_as_pasted(person):
    (exports, program, settings), variables = new_key(person, "Pasted", "personal")
    (listing,), _ = new_key(person, "Lister", "management")
    script = f"{exports}\necho | python -c {shlex.quote(program)}\n{listing} --state ended --limit 1"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    done = subprocess.run(["bash", "-ec", script], env={"PATH": path}, capture_output=True, text=True, check=True)

    assert "'identity': 'work'" in done.stdout
    assert "Try the desk" in done.stdout.splitlines()[-1]
    assert json.loads(settings)["mcpServers"]["sessiondesk"]["env"] == variables


@pytest.mark.parametrize(
    ("url", "command"), [("http://127.0.0.1:8000", SESSIONDESK), ("https://desk.example", "sessiondesk")]
)
def test_a_command_that_is_on_no_path_is_spelled_out_only_on_its_own_machine(settings, monkeypatch, url, command):
    settings.PUBLIC_URL = url
    monkeypatch.setenv("PATH", "/nowhere")

    assert json.loads(snippets_for("key")[-1].text)["mcpServers"]["sessiondesk"]["command"] == command
    assert snippets_for("key", management=True)[0].text.endswith(f"\n{shlex.quote(command)} sessions")


def test_a_desk_that_is_not_running_is_suspected_first(run):
    assert "Is it running at that address?" in run("sessions", SESSIONDESK_URL=f"127.0.0.1:{free_port()}").stderr


def test_a_port_in_use_says_how_to_choose_another(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = Server(tmp_path).run("serve", "--port", str(taken.getsockname()[1]), check=False)

    assert (done.returncode, "it is in use" in done.stderr, "make run PORT=" in done.stderr) == (1, True, True)
