"""Each guide's examples, taken from the page and run against the demo shop. The shop's own log is the judge."""

import re
import subprocess
from pathlib import Path

import pytest

from demo.shop.web import Response
from tests.support.tools import require

GUIDES = Path(__file__).parents[2] / "docs" / "guides"


def examples(guide, language, shop):
    found = re.findall(rf"^```{language}\n(.*?)^```", (GUIDES / f"{guide}.md").read_text(), re.DOTALL | re.MULTILINE)
    return [each.replace("https://shop.example", shop.url) for each in found]


@pytest.mark.parametrize(("answer", "orders"), [("approve", 1), ("reject", 0)])
def test_plain_http(env, person, desk, shop, answer, orders):
    require("curl"), require("jq")
    buyer = shop.signed_in()
    shop.overrides["POST /order"] = lambda request: Response(buyer.order().text)
    (script,) = examples("http", "bash", shop)

    with subprocess.Popen(["bash", "-c", script], env=env, stdout=subprocess.PIPE, text=True) as running:
        action = running.stdout.readline().split("/")[-2]
        assert not shop.writes("place_order")
        getattr(person, answer)(action)
        running.communicate(timeout=60)

    assert (running.returncode == 0, len(shop.writes("place_order"))) == (bool(orders), orders)
    assert desk.action(action).state == ("succeeded" if orders else "rejected")
    assert desk.sessions(site=shop.url) == []
