"""Hosted browsers: how soon a lease is ready, how soon a revoke cuts its agent off, and what a page load costs."""

import argparse
import os
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Page, Playwright, sync_playwright
from websockets import ConnectionClosed

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")  # The shop's recipe is read with translations.

from tests.host.raw import raw_agent
from tests.support.hosted import Hosted, hosted_desk_in, plain_browser

ASSETS = 60
WARM_UP, LOADS = 2, 7
UNCACHED = {"Cache-Control": "no-store"}
IMAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle cx="40" cy="40" r="30"/></svg>'
KINDS = [
    ('<img src="{}">', IMAGE, "image/svg+xml"),
    ('<script src="{}"></script>', "window.count = (window.count ?? 0) + 1;\n" * 200, "text/javascript"),
    ('<link rel="stylesheet" href="{}">', "p { color: #333; margin: 1em }\n" * 200, "text/css"),
]


def ready_and_cut_off(hosted: Any, url: str) -> tuple[float, float]:
    """From asking for a lease to a page that runs a script; and from the person's click to the closed connection."""
    began = time.perf_counter()
    _, lease = hosted.lease(url)
    with raw_agent(lease) as agent:
        agent.send("Runtime.evaluate", agent.attach(), expression="1")
        ready = time.perf_counter() - began
        click = threading.Thread(target=hosted.person.end, args=[lease.session.id])
        began = time.perf_counter()
        click.start()
        with suppress(ConnectionClosed):
            while True:
                agent.socket.recv()
        cut_off = time.perf_counter() - began
    click.join()
    hosted.desk.verdict(lease.session.id)
    return ready, cut_off


def page_loads(hosted: Any, playwright: Playwright, url: str) -> tuple[float, float]:
    """In a new pair of browsers, since one start of Chromium can be a tenth faster than the next throughout."""
    visit = hosted.visit(url)
    with plain_browser(playwright, hosted.desk.certificate) as browser:
        pages = [browser.new_page(), visit.page]
        times = [[_load(page, url) for page in pages] for _ in range(WARM_UP + LOADS)][WARM_UP:]
    hosted.person.end(visit.session)
    hosted.desk.verdict(visit.session)
    return median(plain for plain, _ in times), median(through_host for _, through_host in times)


def _add_heavy_page(shop: Any) -> str:
    tags = []
    for number in range(ASSETS):
        tag, body, content_type = KINDS[number % len(KINDS)]
        shop.add_page(f"/assets/{number}", body, content_type=content_type, headers=UNCACHED)
        tags.append(tag.format(f"/assets/{number}"))
    shop.add_page("/heavy", f"<h1>Catalogue</h1>{''.join(tags)}", headers=UNCACHED)
    return f"{shop.url}/heavy"


def _load(page: Page, url: str) -> float:
    began = time.perf_counter()
    page.goto(url)
    took = time.perf_counter() - began
    page.wait_for_timeout(700)  # What the host does after a load must not slow the plain browser's next one.
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=13)
    rounds = parser.parse_args().rounds
    with ExitStack() as stack:
        desk = stack.enter_context(hosted_desk_in(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        playwright = stack.enter_context(sync_playwright())
        hosted: Any = Hosted(desk, playwright, stack)
        url = hosted.shop().url
        ready, cut_off = zip(*(ready_and_cut_off(hosted, url) for _ in range(rounds)), strict=True)
        print(f"Lease ready         median {median(ready):.2f} s, worst {max(ready):.2f} s (must: 1.5 s)")
        times = f"median {median(cut_off) * 1e3:.0f} ms, worst {max(cut_off) * 1e3:.0f} ms"
        print(f"Revoke to cut-off   {times} (must: 250 ms)")
        for scheme in ("http", "https"):
            # The shop's recipe is in force, so each hosted load also costs a look-up of the site tenant.
            url = _add_heavy_page(hosted.shop(tls=scheme == "https"))
            pairs = [page_loads(hosted, playwright, url) for _ in range(rounds)]
            ratios = sorted(through_host / plain for plain, through_host in pairs)
            spread = " ".join(f"{ratio:.2f}" for ratio in ratios)
            print(f"Page load, {scheme:<8} {median(ratios):.2f}x plain Chromium (must: 1.25x; rounds: {spread})")


if __name__ == "__main__":
    main()
