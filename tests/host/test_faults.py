"""A host of its own, started with `sessiondesk host`, that is cut off from the desk, frozen and killed."""

import json
import signal
import socket
import socketserver
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from sessiondesk import errors
from tests.host.raw import raw_agent
from tests.support.hosted import hosted_desk_in, over_http_and_https
from tests.support.shop import WatchedShop
from tests.support.take_over import driver_in
from tests.support.tools import eventually

pytestmark = pytest.mark.browser

TRIES = 20
WRITE = "fetch('/write', {method: 'POST', body: 'note=1'})"
KEEP_WRITING = f"""setInterval(() => {WRITE}, 20);
    addEventListener('pagehide', () => navigator.sendBeacon('/write', 'note=2'))"""


class Line(socketserver.ThreadingTCPServer):
    """The host's way to the desk. While it is not `up`, nothing passes and nothing is refused."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.url, self.up = port, f"http://127.0.0.1:{self.server_address[1]}", threading.Event()
        self.up.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def finish_request(self, host, address):
        with socket.create_connection(("127.0.0.1", self.port)) as desk:
            threading.Thread(target=self.carry, args=[desk, host], daemon=True).start()
            self.carry(host, desk)

    def carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self.up.wait()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)


class Remote:
    def __init__(self, desk):
        self.desk, self.line = desk, Line(desk.server.port)
        self.key = json.loads(desk.server.run("host-key", "Second machine").stdout)["host_key"]

    @contextmanager
    def host(self, *arguments, **env):
        server = self.desk.server
        env = server.env | {"SESSIONDESK_URL": self.line.url, "SESSIONDESK_KEY": self.key} | env
        command = [server.command, "host", "--port", "0", *arguments]
        with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
            try:
                process.first_line = process.stderr.readline()
                yield process
            finally:
                process.kill()
                self.line.up.set()

    def lease(self, url):
        return self.desk.client.task("Tidy notes").open().lease(url, identity="work", may=["any_write"], hosted=True)

    def shop(self, *, tls=False):
        shop = WatchedShop(tls=self.desk.certificate if tls else None)
        self.desk.register(shop.url, shop.recipe_text.partition("[tenant]")[0])
        return shop

    def browsers(self):
        """The processes that name this desk's temporary folder."""
        found = []
        for file in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                found += [int(file.parent.name)] if bytes(self.desk.temporary) in file.read_bytes() else []
        return found

    def page_of(self, lease):
        return self.desk.person.http.get(f"/sessions/{lease.session.id}/").text


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    with hosted_desk_in(tmp_path_factory.mktemp("remote"), host_capacity=0) as desk:
        yield Remote(desk)


def runner_in_page(agent, url):
    session = agent.attach()
    agent.send("Page.navigate", session, url=f"{url}/login")

    def run(script):
        return agent.send("Runtime.evaluate", session, expression=script, awaitPromise=True)["result"].get("value")

    eventually(lambda: run("location.pathname") == "/login")
    return run


def test_a_missing_or_full_host_and_a_wrong_key_are_clear_errors(remote):
    with pytest.raises(errors.DeskError, match="No browser host is running"):
        remote.lease("https://shop.example")
    with remote.host(SESSIONDESK_KEY=remote.desk.key) as process:
        assert "takes a host key" in process.first_line and process.wait() == 1
    with remote.host("--capacity", "1") as first:
        remote.lease("https://shop.example")
        with pytest.raises(errors.DeskError, match="Every browser host is full"):
            remote.lease("https://shop.example")
        with remote.host():
            assert first.wait(60) == 1 and "Another process" in first.stderr.read()


def test_no_write_leaves_a_host_that_is_cut_off_then_frozen_then_killed(remote):
    """The pauses give a leak time to happen. They cannot make the test fail."""
    with remote.shop() as plain, remote.shop(tls=True) as secure:
        for shop in [plain, secure] * (TRIES // 2):
            with remote.host() as process, raw_agent(lease := remote.lease(shop.url)) as agent:
                run = runner_in_page(agent, shop.url)
                remote.line.up.clear()
                run(KEEP_WRITING)
                time.sleep(0.1)
                process.send_signal(signal.SIGSTOP)
                time.sleep(0.1)
                assert remote.browsers()
                process.kill()
            eventually(lambda: not remote.browsers())
            assert shop.received("GET /login") and not shop.received("POST /write")

    assert not list(remote.desk.temporary.glob("sessiondesk-*"))
    with remote.host():
        session = remote.desk.client.session(lease.session.id)
    assert (session.state, session.verdict) == ("ended", "unverifiable")
    assert "The browser was lost before it could sign out" in remote.page_of(lease)


@over_http_and_https
def test_a_host_that_thaws_or_finds_the_desk_again_sends_only_what_was_approved(remote, tls):
    with remote.shop(tls=tls) as shop, remote.host() as process, raw_agent(remote.lease(shop.url)) as agent:
        run = runner_in_page(agent, shop.url)
        for _ in range(TRIES):
            run(f"window.sent = new Promise((done) => setTimeout(() => done({WRITE}), 10)); 0")
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.03)
            process.send_signal(signal.SIGCONT)
            assert run("sent.then((reply) => reply.status)") == 403

        remote.line.up.clear()
        texts = run(f"Promise.all(Array.from(Array({TRIES}), async () => (await {WRITE}).text())).then(String)")
        assert texts.count("NOT SENT: Session Desk cannot be reached.") == TRIES
        remote.line.up.set()
        assert not shop.received("POST /write")

        run(f"{WRITE}.then(() => 0)")
        remote.desk.person.approve()
        run(f"{WRITE}.then(() => 0)")
        assert len(shop.received("POST /write")) == 1


def test_a_crashed_browser_ends_its_session_as_lost(remote):
    with remote.host(), raw_agent(lease := remote.lease("https://shop.example")):
        subprocess.run(["kill", "-KILL", *map(str, remote.browsers())], capture_output=True)
        eventually(lambda: "The browser was lost before it could sign out" in remote.page_of(lease))
    with remote.host(SESSIONDESK_CHROMIUM="false") as process:
        lease = remote.lease("https://shop.example")
        assert "did not start" in process.stderr.readline()
        eventually(lambda: remote.desk.client.session(lease.session.id).state == "ended")


def test_a_host_that_is_told_to_stop_signs_out_first(remote):
    with remote.shop() as shop, remote.host() as process, raw_agent(lease := remote.lease(shop.url)) as agent:
        login = {"name": "shop_login", "value": shop.signed_in().cookies["shop_login"], "url": shop.url}
        agent.send("Storage.setCookies", cookies=[login])
        process.terminate()
        assert process.wait(60) == 0
        assert remote.desk.client.session(lease.session.id).verdict == "verified_gone"
        assert shop.writes("sign_out") and not remote.browsers()


def test_a_host_too_busy_to_take_every_picture_still_shows_the_last(remote, browser):
    flicker = """let turn = 0; const timer = setInterval(() => {
        document.body.style.background = ++turn < 20 ? `rgb(${turn * 12}, 0, 0)` : (clearInterval(timer), 'lime');
    }, 60)"""
    with remote.shop() as shop, remote.host() as process, driver_in(browser, remote.desk.server.url) as driver:
        lease = remote.lease(shop.url)
        with raw_agent(lease) as agent:
            run = runner_in_page(agent, shop.url)
            run("document.body.style.background = 'blue'")
            driver.watch(lease.session.id).sees("blue")
            run(flicker)
            process.send_signal(signal.SIGSTOP)
            time.sleep(2.5)
            process.send_signal(signal.SIGCONT)
            assert driver.sees("lime")
        lease.end()
