"""Where a window is, in a form that can be carried to another window without any of the page's code."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sessiondesk.host.cdp import Cdp, CdpError
from sessiondesk.host.windows import Window, web_address

LOAD_SECONDS = 5
READ_STORAGE = "Object.entries(sessionStorage)"
WRITE_STORAGE = "if (window === top && origin === {}) for (const entry of {}) sessionStorage.setItem(...entry)"


@dataclass(frozen=True, repr=False)
class Place:
    url: str
    storage: list[list[str]] = field(default_factory=list)  # sessionStorage, where some sites keep the login.

    @classmethod
    async def of(cls, cdp: Cdp, window: Window) -> "Place":
        return cls(window.url, await evaluate(cdp, window, READ_STORAGE) or [])

    async def open_in(self, cdp: Cdp, window: Window) -> None:
        """Waits only briefly. A page that is slow, or that an agent's interception holds, loads in its own time."""
        address, script = web_address(self.url), None
        with suppress(CdpError):
            if address and self.storage:
                source = WRITE_STORAGE.format(json.dumps(address.origin), json.dumps(self.storage))
                params = {"source": source, "worldName": "sessiondesk-storage"}
                script = await cdp.send("Page.addScriptToEvaluateOnNewDocument", params, window.session)
            before = window.url
            await cdp.send("Page.navigate", {"url": self.url}, window.session, limit=LOAD_SECONDS)
            await until(lambda: window.url != before, 1)
        if script:
            cdp.post("Page.removeScriptToEvaluateOnNewDocument", script, window.session)


async def evaluate(cdp: Cdp, window: Window, expression: str) -> Any:
    """In the host's own world of the page. None if the page is busy, or between documents."""
    if window.world is None or window.dialog:
        return None
    with suppress(CdpError):
        params = {"expression": expression, "contextId": window.world, "returnByValue": True}
        reply = await cdp.send("Runtime.evaluate", params, window.session, limit=1)
        return None if "exceptionDetails" in reply else reply["result"].get("value")
    return None


async def until(is_true: Callable[[], object], limit: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(limit):
            while not is_true():
                await asyncio.sleep(0.02)
    return bool(is_true())
