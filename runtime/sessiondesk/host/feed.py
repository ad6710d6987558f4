"""What flows from the browser to one agent: in order, with other leases' windows and all cookies left out."""

import asyncio
from collections.abc import Callable
from functools import partial

from sessiondesk.host.cdp import Cdp, Json
from sessiondesk.host.scope import SHARED_TARGETS, Scope
from sessiondesk.host.scrub import scrub
from sessiondesk.host.windows import Window

# All that Chromium says when the relay has refused an address, or found nobody there.
NO_CONNECTION = "net::ERR_SOCKS_CONNECTION_FAILED"
WHY = "The site is down or out of bounds. A private or loopback address opens only once an admin has registered it."


class Feed:
    def __init__(self, cdp: Cdp, scope: Scope, root: str, write: Callable[[Json], None]) -> None:
        self.root = root
        self._cdp, self._scope, self._write = cdp, scope, write
        self._queue: asyncio.Queue[tuple[Json, list[Window | None]]] = asyncio.Queue()
        self._unsent = 0
        self._adopt(root, in_window=False)

    def put(self, message: Json) -> None:
        # Windows are looked up now, since one may have closed by the time that its message has its turn.
        targets = message.get("result", {}).get("targetInfos", [])
        if target := message.get("params", {}).get("targetInfo"):
            targets = [target]
        if targets or self._unsent:
            self._unsent += 1
            self._queue.put_nowait((message, [self._scope.window_of(each) for each in targets]))
        else:
            self._pass_on(message, [])

    def put_reply(self, envelope: Json, reply: Json) -> None:
        self.put(envelope | {key: reply[key] for key in ("result", "error") if key in reply})

    async def run(self) -> None:
        """Pass on the messages that wait to hear whose a window is, and those behind them."""
        while True:
            message, windows = await self._queue.get()
            self._pass_on(message, [await self._scope.owns(window) for window in windows])
            self._unsent -= 1

    def close(self) -> None:
        self._cdp.post("Target.detachFromTarget", {"sessionId": self.root})
        for session in self._scope.sessions:
            self._cdp.forget(session)

    def _pass_on(self, message: Json, owned: list[bool]) -> None:
        if "method" not in message:
            self._write(self._reply(message, owned))
        elif self._passes(message, owned):
            if message.get("sessionId") == self.root:
                del message["sessionId"]
            scrub(message)
            self._write(message)

    def _adopt(self, session: str, *, in_window: bool) -> None:
        self._scope.sessions[session] = in_window
        self._cdp.listeners[session] = self.put

    def _reply(self, reply: Json, owned: list[bool]) -> Json:
        result = reply.get("result", {})
        if "targetInfos" in result:
            result["targetInfos"] = [each for each, own in zip(result["targetInfos"], owned, strict=True) if own]
        if result.get("errorText") == NO_CONNECTION:
            result["errorText"] += f" ({WHY})"
        if "windowId" in result:
            self._scope.screens.add(result["windowId"])
        return reply

    def _passes(self, event: Json, owned: list[bool]) -> bool:
        params = event["params"]
        match event["method"]:
            case "Target.attachedToTarget":
                return self._attached(params, event["sessionId"], own=owned[0])
            case "Target.detachedFromTarget":
                self._cdp.forget(params["sessionId"])
                return self._scope.sessions.pop(params["sessionId"], None) is not None
            case "Target.targetCreated" | "Target.targetInfoChanged":
                if owned[0]:
                    self._scope.announced.add(params["targetInfo"]["targetId"])
                return owned[0]
            case "Target.targetDestroyed" | "Target.targetCrashed":
                return params["targetId"] in self._scope.announced
        return True

    def _attached(self, params: Json, parent: str, *, own: bool) -> bool:
        session, kind = params["sessionId"], params["targetInfo"]["type"]
        is_child = self._scope.sessions.get(parent) and kind not in (*SHARED_TARGETS, "page")
        if own or is_child or (kind == "browser" and not params["waitingForDebugger"]):
            self._adopt(session, in_window=kind != "browser")
            return True
        # A hidden target still waits for this connection's debugger, and would miss its word if detached at once.
        detach = partial(self._cdp.post, "Target.detachFromTarget", {"sessionId": session}, parent)
        self._cdp.post("Runtime.runIfWaitingForDebugger", session=session, then=lambda _: detach())
        return False
