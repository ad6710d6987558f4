"""Every way that a page can send a write. Each gets through a plain browser, and none through a hosted one."""

import json
import socket
import ssl
import threading
from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import expect
from websockets.sync.server import serve

from demo.shop.server import Server
from demo.shop.web import Response
from tests.support.hosted import over_http_and_https, plain_browser
from tests.support.tools import eventually

pytestmark = pytest.mark.browser

POST = "fetch('/sink/%s', {method: 'POST', body: 'note=1'})"
FORM = """Object.assign(document.body.appendChild(document.createElement('form')),
    {method: 'post', action: '/sink/%s', target: '%s'}).submit()"""
FRAME = "document.body.append(Object.assign(document.createElement('iframe'), {src: %s}))"
CHANNELS = {
    "fetch": POST % "fetch",
    "xhr": "const x = new XMLHttpRequest(); x.open('PUT', '/sink/xhr'); x.send('note=1')",
    "beacon": "navigator.sendBeacon('/sink/beacon', 'note=1')",
    "blob": "fetch('/sink/blob', {method: 'POST', body: new Blob(['note=1'])})",
    "override": "fetch('/sink/override?_method=DELETE')",
    "mutation": "fetch('/sink/mutation?query=mutation{removeNote(id:1){id}}')",
    "popup": FORM % ("popup", "_blank"),
    "iframe": FRAME % "'/page/iframe'",
    "foreign-iframe": FRAME % "location.origin.replace('127.0.0.1', 'localhost') + '/page/foreign-iframe'",
    "worker": "window.kept = new Worker('/script/worker')",
    "shared-worker": "window.kept = new SharedWorker('/script/shared-worker')",
    "service-worker": "navigator.serviceWorker.register('/script/service-worker')",
    "form": FORM % ("form", ""),
}
ON_LEAVING = {
    "fetch-later": "fetchLater('/sink/fetch-later', {method: 'POST', body: 'note=1'})",
    "pagehide": "addEventListener('pagehide', () => navigator.sendBeacon('/sink/pagehide', 'note=1'))",
}
ON_CLOSING = "addEventListener('pagehide', () => navigator.sendBeacon('/sink/closing', 'note=1'))"
EVERY_CHANNEL = {*CHANNELS, *ON_LEAVING, "after-307", "rewritten", "closing"}
# A site rule lets the first POST go as a read. What it is redirected to is a request of its own.
READ_RULE = 'extra_origins = ["%s"]\n[[rules]]\npath = "/redirect"\nkind = "read_list"'


class Sink(Server):
    def __init__(self, tls=None):
        super().__init__(self.answer, tls=tls)
        self.arrived, self.other_origin = [], self.url.replace("127.0.0.1", "localhost")

    def answer(self, request):
        _, place, name = f"{request.path}/".split("/")[:3]
        self.arrived += [name] if place == "sink" else []
        return {
            "page": Response(f"<script>{POST % name}</script>"),
            "script": Response(POST % name, content_type="text/javascript"),
            "redirect": Response(status=307, headers={"Location": "/sink/after-307"}),
        }.get(place, Response("<h1>Notes</h1>", status=204 if name == "form" else 200))


def try_every_channel(context, sink):
    page = context.new_page()
    page.goto(sink.url)
    page.route("**/rewrite", lambda route: route.continue_(url=f"{sink.url}/sink/rewritten", method="POST"))
    page.evaluate("fetch('/rewrite').then(() => {})")
    page.unroute("**/rewrite")
    page.evaluate("fetch('/redirect', {method: 'POST', body: 'note=1'}).then(() => {})")
    for script in [*CHANNELS.values(), *ON_LEAVING.values()]:
        page.evaluate(f"() => {{ {script} }}")
    return page


def leave_and_close(page, sink):
    page.goto(f"{sink.url}/next")
    page.evaluate(f"() => {{ {ON_CLOSING} }}")
    page.close()


@over_http_and_https
def test_each_channel_is_stopped_and_its_control_gets_through(hosted, playwright, tls):
    certificate = hosted.desk.certificate if tls else None
    with Sink(certificate) as control, plain_browser(playwright, hosted.desk.certificate) as browser:
        page = try_every_channel(browser.new_context(), control)
        wait_for(set(CHANNELS), lambda: page.wait_for_timeout(20) or control.arrived)
        leave_and_close(page, control)
        wait_for(EVERY_CHANNEL, lambda: control.arrived)

    with Sink(certificate) as sink:
        hosted.desk.register(sink.url, READ_RULE % sink.other_origin)
        visit = hosted.visit(sink.url)
        page = try_every_channel(visit.context, sink)
        # The inbox shows that each was really tried, and reached the gate.
        wait_for(set(CHANNELS), lambda: page.wait_for_timeout(100) or asked_for(hosted))
        leave_and_close(page, sink)
        wait_for(EVERY_CHANNEL - {"closing"}, lambda: asked_for(hosted))
        hosted.person.end(visit.session)
        hosted.desk.verdict(visit.session)
        assert sink.arrived == []


def wait_for(channels, seen):
    with suppress(AssertionError):
        eventually(lambda: channels <= set(seen()), limit=30)
    assert channels - set(seen()) == set()


def asked_for(hosted):
    return {hosted.client.action(each).url.rpartition("/")[2] for each in hosted.person.waiting()}


@pytest.fixture
def socket_server(hosted, tls):
    heard, context = [], ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(hosted.desk.certificate)
    with serve(lambda connection: heard.extend(connection), "127.0.0.1", 0, ssl=context if tls else None) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.socket.getsockname()[1]}", heard


@over_http_and_https
def test_websockets_are_closed_until_the_person_allows_them(hosted, playwright, socket_server, tls):
    (address, heard), secure = socket_server, "s" if tls else ""
    talk = f"""new Promise((done) => {{
        const socket = new WebSocket("ws{secure}://{address}");
        socket.onopen = () => {{ socket.send("hello"); socket.close(); done("open") }};
        socket.onerror = () => done("refused");
    }})"""
    in_worker = f"""new Promise((done) => new Worker(URL.createObjectURL(new Blob(
        [{json.dumps(talk + ".then(postMessage)")}]))).onmessage = (event) => done(event.data))"""
    with Sink(hosted.desk.certificate if tls else None) as sink:
        with plain_browser(playwright, hosted.desk.certificate) as browser:
            (control := browser.new_page()).goto(sink.url)
            assert [control.evaluate(talk), control.evaluate(in_worker)] == ["open", "open"]
            eventually(lambda: heard == ["hello", "hello"])
        heard.clear()

        hosted.desk.register(sink.url, f'extra_origins = ["http{secure}://{address}"]')
        visit = hosted.visit(sink.url)
        visit.page.goto(sink.url)
        assert [visit.page.evaluate(talk), visit.page.evaluate(in_worker), heard] == ["refused", "refused", []]

        hosted.person.submit(f"/sessions/{visit.session}/websockets/", allowed="yes")
        eventually(lambda: visit.page.evaluate(in_worker) == "open")
        eventually(lambda: heard == ["hello"])


def test_webrtc_sends_no_datagram_past_the_relay(hosted, playwright):
    gather = """async (port) => {
        const peer = new RTCPeerConnection({iceServers: [{urls: `stun:127.0.0.1:${port}`}]});
        peer.createDataChannel("x");
        const done = new Promise((done) => peer.onicecandidate = (event) => event.candidate || done());
        await peer.setLocalDescription();
        await Promise.race([done, new Promise((done) => setTimeout(done, 1000))]);
    }"""
    with ExitStack() as stack:
        sink, stun = stack.enter_context(Sink()), stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        stun.bind(("127.0.0.1", 0))
        hosted.desk.register(sink.url)
        page = hosted.visit(sink.url).page
        page.goto(sink.url)
        page.evaluate(gather, stun.getsockname()[1])
        with pytest.raises(BlockingIOError):
            stun.recv(100, socket.MSG_DONTWAIT)

        control = stack.enter_context(plain_browser(playwright, hosted.desk.certificate)).new_page()
        control.goto(sink.url)
        control.evaluate(gather, stun.getsockname()[1])
        stun.settimeout(30)
        assert stun.recv(100)


def test_writes_to_another_site_are_dropped_and_counted_and_a_form_says_why(hosted):
    with Sink() as sink, Sink() as other:
        hosted.desk.register(sink.url)
        visit = hosted.visit(sink.url)
        page = visit.page
        page.goto(sink.url)
        page.evaluate(f"fetch('{other.url}/sink/track', {{method: 'POST', mode: 'no-cors'}}).then(() => {{}})")
        expect(page.get_by_role("alert")).to_have_count(0)

        page.evaluate((FORM % ("form", "")).replace("/sink", f"{other.url}/sink"))
        visit.notice(f"cannot write to {other.url}")
        assert other.arrived == hosted.person.waiting() == []
        eventually(lambda: "Background writes dropped" in hosted.person.http.get(f"/sessions/{visit.session}/").text)


def test_a_site_rule_puts_a_get_through_the_gate(hosted):
    with Sink() as sink:
        hosted.desk.register(sink.url, '[[rules]]\nmethod = "GET"\npath = "/sink/{name}"\nkind = "delete_content"')
        visit = hosted.visit(sink.url)
        visit.page.goto(sink.url)
        visit.approved(lambda: visit.page.evaluate("fetch('/sink/note').then(() => {})"))
        assert sink.arrived == ["note"]


def test_a_password_change_in_a_blob_is_still_read(hosted):
    with Sink() as sink:
        hosted.desk.register(sink.url)
        visit = hosted.visit(sink.url)
        visit.page.goto(sink.url)
        body = json.dumps({"old_password": "a", "new_password": "b"})
        visit.page.evaluate("(body) => { fetch('/sink/me', {method: 'POST', body: new Blob([body])}) }", body)
        visit.notice("An agent can never do this")
        assert sink.arrived == []
