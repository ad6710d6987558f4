"""A running desk with its browser host, an agent that uses it through Playwright, and that agent's person."""

import hashlib
import re
import shutil
import tempfile
from base64 import b64encode
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.sync_api import expect

from sessiondesk import Desk
from tests.support.browser import QUIET
from tests.support.person import WebPerson
from tests.support.server import Server
from tests.support.shop import WatchedShop
from tests.support.tls import self_signed
from tests.support.tools import eventually, require

OFFLINE = Path(__file__).with_name("offline")

expect.set_options(timeout=30_000)
over_http_and_https = pytest.mark.parametrize("tls", [False, True], ids=["http", "https"])


def trusting(certificate):
    """The flag with which Chromium accepts this one certificate."""
    key = x509.load_pem_x509_certificate(certificate.read_bytes()).public_key()
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    return f"--ignore-certificate-errors-spki-list={b64encode(digest).decode()}"


def plain_browser(playwright, certificate):
    """Chromium with no host around it, for controls."""
    return closing(
        playwright.chromium.launch(executable_path=require("chromium"), args=[*QUIET, trusting(certificate)])
    )


class HostedDesk:
    def __init__(self, server, certificate):
        self.server, self.certificate, self.key = server, certificate, server.bootstrap(role="admin")
        self.temporary = Path(server.env["TMPDIR"])

    def start(self):
        self.server.start()
        self.person, self.client = WebPerson(self.server.url), Desk(self.server.url, self.key)
        return self

    def register(self, url, recipe=""):
        page = self.person.submit("/sites/new/", origin=url).url.path + "recipe/toml/"
        seen = re.search(r'name="seen" value="(.*?)"', self.person.http.get(page).text)[1]
        self.person.submit(page, text=recipe, seen=seen)

    def verdict(self, session_id):
        return eventually(lambda: (found := self.client.session(session_id).verdict) != "pending" and found)


@contextmanager
def hosted_desk_in(folder, **settings):
    certificate = self_signed(folder / "sites.pem")
    server = Server(folder, chromium=require("chromium"), chromium_flags=trusting(certificate), **settings)
    temporary = tempfile.mkdtemp()  # Not under pytest's folder, which is too long a path for Chromium's socket.
    server.env |= {"SSL_CERT_FILE": str(certificate), "TMPDIR": temporary, "PYTHONPATH": str(OFFLINE)}
    try:
        yield HostedDesk(server, certificate).start()
    finally:
        server.stop()
        shutil.rmtree(temporary)


class Visit:
    """One task with one hosted lease. Playwright knows only its `cdp_url`."""

    def __init__(self, desk, playwright, task, lease):
        self.desk, self.task, self.lease, self.session = desk, task, lease, lease.session.id
        self.browser = playwright.chromium.connect_over_cdp(lease.cdp_url)
        self.context = self.browser.contexts[0]
        self.page = self.context.pages[0]

    def badge(self, page=None):
        return (page or self.page).get_by_role("status").filter(has_text="Current tenant")

    def notice(self, text, page=None):
        found = (page or self.page).get_by_role("alert").filter(has_text=text)
        expect(found).to_be_visible()
        return found.inner_text()

    def stopped(self, page=None):
        """The id of the action that the page's notice asks the person to approve."""
        return re.findall(r"/approvals/([0-9a-f-]{36})/", self.notice("/approvals/", page))[-1]

    def approved(self, submit, page=None):
        """Submit, have the person approve, and submit again."""
        submit()
        action = self.desk.person.approve(self.stopped(page))
        self.notice("APPROVED: submit again", page)
        submit()
        return action

    def sign_in(self, shop):
        shop.sign_in(self.page)
        self.desk.person.approve(self.stopped())
        self.page.click("#sign-in")
        expect(self.badge()).to_contain_text("Current tenant: a-company")
        return self


class Hosted:
    def __init__(self, desk, playwright, cleanup):
        self.desk, self.person, self.client = desk, desk.person, desk.client
        self._playwright, self._cleanup = playwright, cleanup

    def shop(self, *, tls=False, recipe=""):
        """A registered shop. `recipe` goes before the shop's own."""
        shop = self._cleanup.enter_context(WatchedShop(tls=self.desk.certificate if tls else None))
        self.desk.register(shop.url, f"{recipe}\n{shop.recipe_text}")
        return shop

    def lease(self, url, *, title="Reorder printer paper", **options):
        task = self._cleanup.enter_context(self.client.task(title))
        return task, task.lease(url, **{"identity": "work", "may": ["any_write"], "hosted": True, **options})

    def visit(self, url, **options):
        visit = Visit(self.desk, self._playwright, *self.lease(url, **options))
        self._cleanup.callback(visit.browser.close)
        return visit


@pytest.fixture(scope="session")
def hosted_desk(tmp_path_factory):
    with hosted_desk_in(tmp_path_factory.mktemp("hosted")) as desk:
        yield desk
    assert "Traceback" not in (log := desk.server.log.read_text()), log


@pytest.fixture
def hosted(hosted_desk, playwright):
    with ExitStack() as cleanup:
        yield Hosted(hosted_desk, playwright, cleanup)
