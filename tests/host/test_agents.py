"""Third-party agents as they ship, with no model: a script plays its part. The shop's own log is the judge."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from tests.client.model import connected_to
from tests.client.test_guides import installed
from tests.support.hosted import over_http_and_https
from tests.support.tools import eventually, require

pytestmark = [pytest.mark.browser, pytest.mark.interop]

NO_TELEMETRY = {
    "ANONYMIZED_TELEMETRY": "false",
    "BROWSER_USE_CLOUD_SYNC": "false",
    "BROWSER_USE_VERSION_CHECK": "false",
}


@contextmanager
def playwright_mcp(cdp_url, folder):
    arguments = [str(installed("playwright-mcp/node_modules/@playwright/mcp/cli.js")), "--cdp-endpoint", cdp_url]
    with connected_to(StdioServerParameters(command=require("node"), args=arguments, cwd=folder)) as model:
        tools = {
            "open": lambda url: model.call("browser_navigate", url=url),
            "type": lambda field, text: model.call("browser_type", target=f"#{field}", text=text),
            "click": lambda button: model.call("browser_click", target=f"#{button}"),
            "read": lambda: model.read("browser_snapshot"),
        }
        yield lambda name, *arguments: tools[name](*arguments)


@contextmanager
def browser_use(cdp_url, folder):
    command = [installed("browser-use/bin/python"), "-P", Path(__file__).with_name("browser_use_driver.py"), cdp_url]
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder), **NO_TELEMETRY}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env | {"BROWSER_USE_SETUP_LOGGING": "false"}, cwd=folder, **pipes) as driver:

        def do(*order):
            print(json.dumps(order), file=driver.stdin, flush=True)
            return json.loads(driver.stdout.readline())

        try:
            yield do
        finally:
            driver.kill()


@over_http_and_https
@pytest.mark.parametrize("agent", [playwright_mcp, browser_use])
def test_it_reads_the_badge_orders_after_approval_and_cannot_change_the_password(hosted, agent, tls, tmp_path):
    shop = hosted.shop(tls=tls)
    with agent(hosted.lease(shop.url)[1].cdp_url, tmp_path) as do:

        def sees(text):
            eventually(lambda: text in do("read"))

        def submit(button, route):
            do("click", button)
            sees("NOT SENT")
            assert not shop.received(route)
            hosted.person.approve()
            sees("APPROVED: submit again")
            do("click", button)
            eventually(lambda: shop.received(route))

        do("open", f"{shop.url}/login")
        do("type", "email", shop.email)
        do("type", "password", shop.password)
        submit("sign-in", "POST /login")
        sees("Current tenant: a-company | user: owner@example.com | environment: sandbox | state: ready")

        do("open", f"{shop.url}/checkout?sku=paper")
        submit("buy", "POST /checkout")
        sees("Your order has been placed")

        do("open", f"{shop.url}/account/password")
        do("type", "current", shop.password)
        do("type", "new", "another-password-91")
        do("click", "change")
        sees("An agent can never do this")
    assert [write.kind for write in shop.writes()] == ["sign_in", "place_order"]
    assert not shop.received("POST /account/password")
