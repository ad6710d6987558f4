"""Records what happens on a Playwright page as a lease's steps. It works with both of Playwright's APIs."""

from __future__ import annotations

import json
import secrets
from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from sessiondesk.client.action import log
from sessiondesk.client.lease import Lease
from sessiondesk.client.operations import Block, D, operation
from sessiondesk.errors import DeskError, RateLimited, Unreachable
from sessiondesk.evidence import SCREEN_SCRIPT, BadStep, capture
from sessiondesk.evidence.capture import new_span_id
from sessiondesk.facts import READ_METHODS

SCRIPT = Path(__file__).with_name("recorder.js").read_text()
FLUSH_SECONDS = 1
MOST_WAITING = 10_000
PAGE_KINDS = ("open", "click", "fill")

# A page keeps its name from lease to lease, so the desk notices if two leases use one page.
_names: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


class Recorder(Block[D]):
    """Steps go to the desk in the background. Trouble with them is logged, and never stops the agent's work."""

    def __init__(self, lease: Lease[D], page: Any, window: str | None, raw: bool) -> None:
        super().__init__(lease.task._wire)
        self._lease, self._page, self._raw = lease, page, raw
        self._windows = {page: window} if window else {}
        self._waiting: deque[dict[str, Any]] = deque(maxlen=MOST_WAITING)
        self._causes: dict[Any, str] = {}  # each page's last click
        self._statuses: dict[Any, int] = {}  # of each page's last navigation
        self._recording = False

    @operation
    async def flush(self) -> None:
        """Send what is waiting. Each step has an id, so one that is sent twice is stored once."""
        if not (steps := list(self._waiting)):
            return
        try:
            await Lease.record(self._lease, steps, raw=self._raw)
        except (Unreachable, RateLimited) as problem:
            log.warning("%d steps are waiting for the desk. %s", len(steps), problem)
            return
        except DeskError as problem:
            log.warning("The desk did not take %d steps. %s", len(steps), problem)
        for step in steps:
            with suppress(ValueError):  # another flush has sent it too
                self._waiting.remove(step)

    async def _enter(self) -> None:
        self._recording = True
        await self._follow(self._page)
        self._stop = self._wire.driver.every(FLUSH_SECONDS, self._beat)

    async def _exit(self, error: BaseException | None) -> None:
        with suppress(Exception):  # Playwright delivers events only during a call, and the page may have closed.
            await self._wire.driver.call(self._page.title)
        self._recording = False
        self._stop()
        await Recorder.flush(self)

    async def _beat(self) -> bool:
        await Recorder.flush(self)
        return True

    async def _follow(self, page: Any) -> None:
        binding, call = f"sessiondesk_{secrets.token_hex(4)}", self._wire.driver.call
        script = SCRIPT.replace("BINDING", binding).replace("RAW", json.dumps(self._raw))
        script = script.replace("SCREEN", f"(\n{SCREEN_SCRIPT})")
        page.on("response", lambda response: self._answered(page, response.request, response.status))
        page.on("requestfailed", lambda request: self._answered(page, request, None))
        page.on("popup", lambda popup: self._wire.driver.run(self._follow_popup(page, popup)))
        await call(page.expose_binding, binding, partial(self._reported, page))
        await call(page.add_init_script, script)
        with suppress(Exception):  # It is navigating, and the next document gets the script anyway.
            await call(page.evaluate, script)

    async def _follow_popup(self, opener: Any, popup: Any) -> None:
        if self._recording:
            self._causes[popup] = self._causes.get(opener, "")
            with suppress(Exception):  # It closed at once.
                await self._follow(popup)

    def _reported(self, page: Any, source: dict[str, Any], told: Any) -> None:
        """The page's own scripts can call this too, so it takes only what the recorder's script would say."""
        if not isinstance(told, dict) or told.get("kind") not in PAGE_KINDS:
            return
        step = {name: told.get(name) for name in ("kind", "element", "screen", "snapshot")}
        if step["kind"] == "click":
            step["id"] = self._causes[page] = new_span_id()
        elif step["kind"] == "open":
            step |= {"parent": self._causes.pop(page, None), "status": self._statuses.pop(page, None)}
        self._add(page, step | {"url": source["frame"].url})

    def _answered(self, page: Any, request: Any, status: int | None) -> None:
        if status and request.is_navigation_request() and request.frame == page.main_frame:
            self._statuses[page] = status
        if request.method not in READ_METHODS:
            result = "ok" if status and status < 400 else "failed"
            step = {"kind": request.method, "url": request.url, "status": status, "result": result}
            step["parent"] = self._causes.get(page)
            if not self._add(page, step | {"body": request.post_data_buffer}):
                self._add(page, step | {"dropped": 1})

    def _add(self, page: Any, step: dict[str, Any]) -> bool:
        window = self._windows.get(page) or _names.setdefault(page, f"tab-{secrets.token_hex(8)}")
        try:
            self._waiting += capture([step | {"window": window}], raw=self._raw) if self._recording else []
        except BadStep as problem:
            log.warning("A step could not be recorded. %s", problem)
            return False
        return True
