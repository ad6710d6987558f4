"""`sessiondesk run`, around small programs. The guides' tests put real agents under it."""

import fcntl
import json
import pty
import signal
import socket
import subprocess
import sys
import termios
from functools import partial

import pytest

from tests.support.server import SESSIONDESK

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture
def command(shop, identity):
    login = ["--site", shop.url, "--identity", identity, "--task", "Look around", "--reported"]
    return lambda code, *options: [SESSIONDESK, "run", *login, *options, "--", sys.executable, "-uc", code]


@pytest.fixture
def ended(desk, shop, desk_server, key):
    """The state of the task whose session has ended."""

    def task_state():
        assert desk.sessions(site=shop.url) == []
        session = desk.sessions(site=shop.url, state="ended")[0]
        return desk_server.api(key).get(f"/tasks/{session.tasks[0].id}").json()["state"]

    return task_state


@pytest.mark.parametrize(("status", "state"), [(0, "succeeded"), (3, "failed")])
def test_streams_and_status_pass_through_and_the_verdict_follows(command, env, ended, status, state):
    code = f"import sys; print(input().upper(), sys.argv[1:]); print('aside', file=sys.stderr); sys.exit({status})"

    done = subprocess.run([*command(code), "--", "--help"], env=env, input="hello\n", capture_output=True, text=True)

    assert (done.returncode, done.stdout, ended()) == (status, "HELLO ['--', '--help']\n", state)
    assert done.stderr.startswith("aside\n")
    assert "Verdict: unverifiable" in done.stderr


def test_the_command_gets_its_lease_and_not_the_key(command, env, desk_server):
    code = "import json, os; print(json.dumps(dict(os.environ))); input()"
    with subprocess.Popen(command(code, "--may", "place_order, export_data"), env=env, **PIPES) as running:
        given = json.loads(running.stdout.readline())
        me = desk_server.api(given["SESSIONDESK_LEASE_TOKEN"]).get("/whoami").json()
        running.communicate("\n")

    assert env["SESSIONDESK_KEY"] not in given.values()
    assert {"place_order", "export_data"} <= set(me["may"])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_reaches_the_command_and_the_session_still_ends(command, env, ended, number):
    sleeper = command("import time; print('ready'); time.sleep(60)")
    heed = partial(signal.signal, number, signal.SIG_DFL)  # The tests may themselves run under nohup.
    with subprocess.Popen(sleeper, env=env, preexec_fn=heed, **PIPES) as running:
        running.stdout.readline()
        running.send_signal(number)

        assert running.wait(60) == 128 + number
    assert ended() == "cancelled"


def test_a_command_that_cannot_start_leaves_no_session(command, env, ended, tmp_path):
    (broken := tmp_path / "broken").write_bytes(b"\x00")
    broken.chmod(0o700)

    done = subprocess.run([*command("")[:-3], broken], env=env, capture_output=True, text=True)

    assert (done.returncode, ended()) == (126, "failed")


def test_without_the_desk_the_command_does_not_run(command, env):
    with socket.socket() as deaf:  # Ours, so that nobody else can be listening there.
        deaf.bind(("127.0.0.1", 0))
        options = ["--url", f"http://127.0.0.1:{deaf.getsockname()[1]}"]

        done = subprocess.run(command("print('ran')", *options), env=env, capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (125, "")
    assert done.stderr.startswith("sessiondesk: Cannot reach the desk")


@pytest.mark.browser
def test_a_hosted_command_gets_its_browser_and_the_hosts_verdict(hosted_desk, shop):
    env = {"SESSIONDESK_URL": hosted_desk.server.url, "SESSIONDESK_KEY": hosted_desk.key}
    login = ["--site", shop.url, "--identity", "work", "--task", "Look around"]
    script = ["/bin/sh", "-c", 'echo "$1" "--cdp=$SESSIONDESK_CDP_URL"; kill -KILL $$', "sh", "--cdp={cdp_url}"]

    done = subprocess.run([SESSIONDESK, "run", *login, "--", *script], env=env, capture_output=True, text=True)

    argument, variable = done.stdout.split()
    assert (done.returncode, argument) == (128 + signal.SIGKILL, variable)
    assert "/cdp/" in argument
    assert "Verdict: unverifiable" in done.stderr


def test_a_shared_login_is_left_open(command, env, desk, shop):
    done = subprocess.run(command("", "--shared"), env=env, capture_output=True, text=True, check=True)

    assert "still open" in done.stderr
    desk.revoke(desk.sessions(site=shop.url)[0].id)


def test_ctrl_c_at_a_terminal_reaches_the_command_once(command, env):
    code = """if True:
        import os, signal, sys
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGUSR1})
        signal.alarm(50)  # So that a lost signal fails the test, and does not hang it.
        print("ready")
        signal.sigwait({signal.SIGINT})
        os.kill(os.getppid(), signal.SIGUSR1)  # It is passed back after any second SIGINT would have been.
        signal.sigwait({signal.SIGUSR1})
        print(signal.SIGINT in signal.sigpending())
    """
    keyboard, terminal = pty.openpty()

    def at_the_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    options = PIPES | {"stdin": terminal, "start_new_session": True, "preexec_fn": at_the_terminal}
    with (
        open(keyboard, "wb", 0) as keys,
        open(terminal),
        subprocess.Popen(command(code), env=env, **options) as running,
    ):
        running.stdout.readline()
        keys.write(b"\x03")

        assert running.communicate(timeout=60)[0] == "False\n"
