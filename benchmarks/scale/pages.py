"""Every page that an admin can reach by its links, the lists under their filters, and the forms used most."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

import httpx
from django.urls import Resolver404, resolve

from benchmarks.desk import SITE, Desk
from benchmarks.scale.api import LOGIN, STEPS, WRITE
from benchmarks.scale.meter import Step

LINK = re.compile(r'(?:href|hx-get)="(/[^"#]*)')
UNLINKED = ["/", "/alerts/", "/healthz", "/healthz/jobs", "/api/v1/docs", "/api/v1/openapi.json"]
FILTERED = [
    "/overview/?span=month",
    "/audit/?event=session.ended",
    "/all-sessions/?sort=site",
    "/all-sessions/?sort=-person",
    "/all-sessions/?sort=expires",
    "/all-sessions/?site=site-3.example",
    "/all-sessions/?person=member-0@example.com",
    "/all-sessions/?q=no+such+words",
    "/all-sessions/?state=all",
    "/all-sessions/?state=ended&sort=site",
    "/all-sessions/?state=ended&sort=person",
    "/all-sessions/?state=ended&verdict=still_valid",
    "/all-sessions/?state=all&site=site-3.example",
    "/all-sessions/?state=all&person=member-0@example.com",
    "/all-sessions/?state=all&q=no+such+words",
]


def find_pages(desk: Desk) -> dict[str, str]:
    """One address for each route, by name."""
    _furnish(desk)
    found, ahead = {}, deque(UNLINKED)
    while ahead:
        path = ahead.popleft()
        with suppress(Resolver404):
            if (name := f"`/{resolve(path.partition('?')[0]).route}`") not in found:
                with desk.person.http.stream("GET", path, follow_redirects=False) as reply:
                    if reply.is_success:
                        found[name] = path
                    if "html" in reply.headers.get("Content-Type", ""):
                        ahead += map(unescape, LINK.findall(reply.read().decode()))
    named = {re.sub(r"<\w+:\w+>", "{id}", name): path for name, path in sorted(found.items())}
    return named | {f"`{path}`": path for path in FILTERED}


def open_pages(desk: Desk, step: Step, pages: dict[str, str]) -> None:
    for name, path in pages.items():
        with step(name), desk.person.http.stream("GET", path, follow_redirects=False) as reply:
            _take(reply.raise_for_status().iter_raw(), whole="Content-Disposition" not in reply.headers)
    with httpx.Client(base_url=desk.url) as stranger, step("`/accounts/login/`"):
        stranger.get("/accounts/login/").raise_for_status()
    polling = desk.browser_headers(polling=True)
    with step("`/`, an unchanged poll"):
        assert desk.person.http.get("/", headers=polling).status_code == 204


def send_forms(desk: Desk, step: Step) -> None:
    """Each with the page that it leads to."""
    opened, (first, second, denied) = _ask(desk)
    with step("Approve"):
        desk.person.approve(first)
    with step("Reject"):
        desk.person.reject(second)
    with step("Dismiss a manual flow"):
        desk.person.submit(f"/manual/{denied}/", step="dismiss")
    with step("End a session"):
        desk.person.end(opened)
    agent = re.findall(r"/agents/[0-9a-f-]{36}/(?=pause/)", desk.person.http.get("/agents/").text)[0]
    for act in ("pause", "resume"):
        with step(f"{act.title()} an agent"):
            desk.person.submit(f"{agent}{act}/")


def _take(chunks: Iterator[bytes], *, whole: bool) -> None:
    """An export takes as long as it has rows, so it is timed to its first ones."""
    size = 0
    for chunk in chunks:
        if (size := size + len(chunk)) > 1000 and not whole:
            return


def _ask(desk: Desk) -> tuple[str, list[str]]:
    task = desk.agent.post("/tasks", json={"title": "Order"}).json()["id"]
    opened = desk.agent.post(f"/tasks/{task}/leases", json=LOGIN).json()
    with desk.server.api(opened["token"]) as lease:
        lease.post("/steps", json=STEPS).raise_for_status()
        write = WRITE | {"site_tenant": "a", "context": lease.get("/whoami").json()["context"]}
        bodies = [write, write | {"object": "other cart"}, {"kind": "change_password", "url": SITE}]
        return opened["session"]["id"], [lease.post("/actions", json=body).json()["id"] for body in bodies]


def _furnish(desk: Desk) -> None:
    """So that the pages of an approval, a denial, an alert and a site are linked to."""
    desk.server.run("site", "add", "--tenant=acme", "wiki.example")
    ended, _ = _ask(desk)
    desk.person.end(ended)
    desk.agent.post(f"/sessions/{ended}/proof", json={"verdict": "still_valid"}).raise_for_status()
    _ask(desk)
