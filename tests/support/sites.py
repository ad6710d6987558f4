"""Real applications on loopback, each with the smallest recipe that suits it."""

import hashlib
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import httpx
import pytest

from demo.shop.server import Server
from demo.shop.web import Response
from sessions_app.sessions.recipes import parse_recipe
from tests.support.tools import eventually, free_port, require

ROOT = Path(__file__).parents[2]
DOKUWIKI = ROOT / ".tools" / "dokuwiki"
USER, PASSWORD = "owner", "site-password-c41d7e"

ADMIN_RECIPE = """
[probe]
path = "/admin/"
signed_in_text = "Log out"
signed_out_status = 302

[logout]
method = "POST"
path = "/admin/logout/"
"""
WIKI_RECIPE = """
[probe]
path = "/doku.php?id=start"
signed_in_text = "Logged in as"
signed_out_status = 200
signed_out_text = "You are currently not logged in"

[logout]
method = "GET"
path = "/doku.php?do=logout"
"""


@dataclass
class RealSite:
    url: str
    recipe_text: str
    login_path: str
    user_field: str
    password_field: str
    cookie_headers: list = field(default_factory=list)

    @property
    def recipe(self):
        return parse_recipe(self.recipe_text)

    def fill_in(self, page):
        page.goto(self.url + self.login_path)
        page.fill(f"[name={self.user_field}]", USER)
        page.fill(f"[name={self.password_field}]", PASSWORD)

    def submit(self, page):
        page.get_by_role("button", name="Log in").click()

    def wait_until_signed_in(self, page):
        page.get_by_text(self.recipe["probe"]["signed_in_text"]).first.wait_for(state="attached")

    def accepts(self, cookie_header):
        probe = self.recipe["probe"]
        return probe["signed_in_text"] in httpx.get(self.url + probe["path"], headers={"Cookie": cookie_header}).text

    @contextmanager
    def watched(self, tls=None):
        """The same site behind a proxy that notes its cookies, since a hosted browser shows them to nobody."""
        seen = []

        def forward(request):
            seen.extend(request.headers.get_all("Cookie", []))
            # The application speaks plain HTTP under its own address.
            headers = [(name, text.replace(proxy.url, self.url)) for name, text in request.headers.items()]
            headers = [header for header in headers if header[0] != "Host"]
            reply = httpx.request(request.method, self.url + request.target, headers=headers, content=request.body)
            location = reply.headers.get("Location", "").replace(self.url, proxy.url)
            kept = {"Location": location} if location else {}
            cookies, kind = reply.headers.get_list("Set-Cookie"), reply.headers.get("Content-Type", "text/html")
            return Response(reply.text, reply.status_code, kept, kind.partition(";")[0], cookies)

        with Server(forward, tls=tls) as proxy:
            yield replace(self, url=proxy.url, cookie_headers=seen)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(command, port, **environment):
    with subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None, f"{command[:2]} did not start"
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def django_site(folder, engine):
    port, script = free_port(), Path(__file__).with_name("django_site.py")
    with serving([sys.executable, "-P", script, str(port), folder, engine, USER, PASSWORD], port) as url:
        yield RealSite(url, ADMIN_RECIPE, "/admin/login/?next=/admin/", "username", "password")


@pytest.fixture(scope="session")
def django_admin(tmp_path_factory):
    yield from django_site(tmp_path_factory.mktemp("admin"), "db")


@pytest.fixture(scope="session")
def signed_cookie_site(tmp_path_factory):
    yield from django_site(tmp_path_factory.mktemp("signed"), "signed_cookies")


@pytest.fixture(scope="session")
def dokuwiki(tmp_path_factory):
    yield from wiki_site(tmp_path_factory.mktemp("wiki"))


@pytest.fixture(scope="session")
def mended_dokuwiki(tmp_path_factory):
    """With the lines that the manual gives a wiki's admin."""
    [lines] = re.findall(r"```php\n(.*?)```", (ROOT / "docs" / "proof.md").read_text(), re.DOTALL)
    yield from wiki_site(tmp_path_factory.mktemp("mended"), lines)


def wiki_site(folder, protected_settings=""):
    if not DOKUWIKI.exists():
        pytest.skip("needs DokuWiki: run .ci/install-sites")
    port = free_port()
    conf, data = (shutil.copytree(DOKUWIKI / name, folder / name) for name in ("conf", "data"))
    (conf / "local.php").write_text(
        f"<?php $conf['savedir'] = '{data}'; $conf['useacl'] = 1; $conf['updatecheck'] = 0;"
    )
    (conf / "local.protected.php").write_text(protected_settings)
    (conf / "acl.auth.php").write_text("*\t@ALL\t0\n*\t@user\t8\n")
    digest = hashlib.md5(PASSWORD.encode()).hexdigest()
    (conf / "users.auth.php").write_text(f"{USER}:{digest}:Owner:owner@example.com:user\n")
    command = [require("php"), "-d", f"session.save_path={folder}", "-S", f"127.0.0.1:{port}", "-t", DOKUWIKI]
    with serving(command, port, WIKI_CONF=str(conf)) as url:
        yield RealSite(url, WIKI_RECIPE, "/doku.php?id=start&do=login", "u", "p")
