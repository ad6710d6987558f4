"""Each guide's examples, taken from the page and run against the demo shop. The shop's own log is the judge."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from demo.shop.server import Server
from demo.shop.web import Response
from tests.client.model import connected_to
from tests.support.tools import eventually, require

ROOT = Path(__file__).parents[2]


def examples(guide, language, shop):
    page = (ROOT / "docs" / "guides" / f"{guide}.md").read_text()
    found = re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return [each.replace("https://shop.example", shop.url) for each in found]


def installed(path):
    return path if (path := ROOT / ".tools" / path).exists() else pytest.skip("run .ci/install-agents")


def answer_each(command, answer, **options):
    """Run a program, answer each approval that it prints, and return its status and its last line."""
    line = ""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as running:
        for line in running.stdout:
            if line.startswith("Approve it at"):
                answer(line.split("/")[-2])
    return running.returncode, line.strip()


@pytest.fixture
def hosted_env(hosted_desk, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    desk = {"SESSIONDESK_URL": hosted_desk.server.url, "SESSIONDESK_KEY": hosted_desk.key}
    return {"PATH": path, "HOME": str(tmp_path), **desk}


@pytest.mark.parametrize(("answer", "orders"), [("approve", 1), ("reject", 0)])
def test_plain_http(env, person, desk, shop, answer, orders):
    require("curl"), require("jq")
    buyer = shop.signed_in()
    shop.overrides["POST /order"] = lambda request: Response(buyer.order().text)
    (script,) = examples("http", "bash", shop)

    ending = answer_each(["bash", "-c", script], getattr(person, answer), env=env)

    assert (ending == (0, "succeeded"), len(shop.writes("place_order"))) == (bool(orders), orders)
    assert [each.state for each in desk.sessions(site=shop.url, state="all")][:1] == ["ended"]


@pytest.mark.browser
@pytest.mark.parametrize("which", [0, 1], ids=["hosted", "reported"])
def test_playwright(hosted, hosted_env, which):
    shop = hosted.shop()
    env = hosted_env | {"SHOP_EMAIL": shop.email, "SHOP_PASSWORD": shop.password, "CHROMIUM": require("chromium")}
    program = examples("playwright", "python", shop)[which]

    assert answer_each([sys.executable, "-c", program], hosted.person.approve, env=env) == (0, "verified_gone")
    assert [write.kind for write in shop.writes()] == ["sign_in", "place_order", "sign_out"]


@pytest.mark.browser
@pytest.mark.interop
def test_playwright_mcp(hosted, hosted_env, tmp_path):
    shop = hosted.shop()
    settings = json.loads(examples("playwright-mcp", "json", shop)[0])["mcpServers"]["shop"]
    (tmp_path / "node_modules").symlink_to(installed("playwright-mcp/node_modules"))
    env = hosted_env | {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    server = StdioServerParameters(**settings | {"env": env, "cwd": tmp_path})

    with connected_to(server) as model:

        def submit(button):
            model.call("browser_click", target=button)
            assert eventually(lambda: "NOT SENT" in model.read("browser_snapshot"))
            hosted.person.approve()
            assert eventually(lambda: "APPROVED: submit again" in model.read("browser_snapshot"))
            model.call("browser_click", target=button)

        model.call("browser_navigate", url=f"{shop.url}/login")
        model.call("browser_type", target="#email", text=shop.email)
        model.call("browser_type", target="#password", text=shop.password)
        submit("#sign-in")
        model.call("browser_navigate", url=f"{shop.url}/checkout?sku=paper")
        submit("#buy")
        assert eventually(lambda: shop.writes("place_order"))
        (session,) = hosted.client.sessions(site=shop.url)

    assert hosted.desk.verdict(session.id) == "verified_gone"
    assert [write.kind for write in shop.writes()] == ["sign_in", "place_order", "sign_out"]


class ScriptedModel:
    """Stands in for a model's API. It follows the guide's rules, by what browser-use tells it of the page."""

    def __init__(self, shop, person):
        self.shop, self.person = shop, person

    def __call__(self, request):
        asked = json.loads(request.body)
        page = json.dumps(asked["messages"][-1]).rpartition("<browser_state>")[2]
        step = {"evaluation_previous_goal": "", "memory": "", "next_goal": "", "action": [self.act_on(page)]}
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": json.dumps(step)}}
        return Response(
            json.dumps({"id": "1", "model": "scripted", "choices": [choice]}), content_type="application/json"
        )

    def act_on(self, page):
        if self.shop.writes("place_order"):
            return {"done": {"text": "Ordered.", "success": True}}
        if "NOT SENT" in page:
            for action in self.person.waiting():
                self.person.approve(action)
            return {"wait": {"seconds": 1}}
        if button := re.search(r"\[(\d+)\]<button[^>]* id=buy\b(?!-)", page):
            return {"click": {"index": int(button[1])}}
        return {"navigate": {"url": f"{self.shop.url}/checkout?sku=paper"}}


@pytest.mark.browser
@pytest.mark.interop
def test_browser_use(hosted, hosted_env, tmp_path):
    python, shop = installed("browser-use/bin/python"), hosted.shop()
    earlier = hosted.visit(shop.url, mode="shared").sign_in(shop)
    earlier.task.finish()
    (program,) = examples("browser-use", "python", shop)
    quiet = {"ANONYMIZED_TELEMETRY": "false", "BROWSER_USE_CLOUD_SYNC": "false", "BROWSER_USE_VERSION_CHECK": "false"}

    with Server(ScriptedModel(shop, hosted.person)) as api:
        model = {"OPENAI_BASE_URL": api.url, "OPENAI_API_KEY": "scripted", "PYTHONPATH": str(ROOT / "runtime")}
        done = subprocess.run(
            [python, "-c", program],
            env=hosted_env | quiet | model,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=240,
        )

    assert done.stdout.endswith("Ordered.\n"), done.stdout + done.stderr
    assert len(shop.received("POST /checkout")) == 1
    hosted.person.end(earlier.session)
