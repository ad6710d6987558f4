"""One agent's CDP connection. To the agent it looks like a whole browser that holds only its lease's windows."""

import asyncio
import json
from collections.abc import Callable
from functools import partial

from websockets.asyncio.server import ServerConnection

from sessiondesk.host import methods
from sessiondesk.host.browser import Browser
from sessiondesk.host.cdp import CdpError, Json
from sessiondesk.host.feed import Feed
from sessiondesk.host.methods import Refused
from sessiondesk.host.outbox import Outbox
from sessiondesk.host.scope import Scope


class AgentConnection:
    def __init__(self, socket: ServerConnection, browser: Browser, lease: str, on_trespass: Callable[[], None]) -> None:
        self.lease = lease
        self.blocked = ""  # While set, every command is refused with these words.
        self._socket, self._outbox, self._browser = socket, Outbox(socket), browser
        self._scope = Scope(browser, lease, on_trespass)

    async def serve(self) -> None:
        # A browser session of its own keeps this agent's auto-attach apart from the host's and other agents'.
        root = (await self._browser.cdp.send("Target.attachToBrowserTarget"))["sessionId"]
        self._feed = Feed(self._browser.cdp, self._scope, root, self._outbox.put)
        self._browser.folders.watchers[self._feed.put] = self.lease
        pump = asyncio.create_task(self._feed.run())
        try:
            async for text in self._socket:
                await self._command(text)
        finally:
            pump.cancel()
            del self._browser.folders.watchers[self._feed.put]
            self._feed.close()

    def cut_off(self, reason: str) -> None:
        self.blocked = reason
        self._socket.transport.abort()

    async def _command(self, text: str | bytes) -> None:
        envelope: Json = {}
        try:
            command = json.loads(text)
            envelope = {key: command[key] for key in ("id", "sessionId") if key in command}
            session = command.get("sessionId") or self._feed.root
            await self._run(command["method"], command.get("params") or {}, session, envelope)
        except (Refused, CdpError) as refusal:
            self._feed.put(envelope | {"error": {"code": -32000, "message": str(refusal)}})
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            self._feed.put(envelope | {"error": {"code": -32600, "message": "This is not a valid CDP command."}})

    async def _run(self, method: str, params: Json, session: str, envelope: Json) -> None:
        if session not in self._scope.sessions:
            raise Refused("Session with given id not found.")
        if self.blocked:
            raise Refused(self.blocked)
        if method == "Browser.close":  # Only this agent's connection closes. Others may share the browser.
            self._outbox.put(envelope | {"result": {}})
            self._outbox.flush()
            await self._socket.close()
        elif (result := await self._answer_here(method, params)) is not None:
            self._feed.put(envelope | {"result": result})
        else:
            params = self._scope.checked(method, params, session)
            self._browser.cdp.post(method, params, session, partial(self._feed.put_reply, envelope))

    async def _answer_here(self, method: str, params: Json) -> Json | None:
        if method == "Target.createTarget":
            methods.check_url(method, params)
            return {"targetId": (await self._browser.windows.open(self.lease, params.get("url") or "about:blank")).id}
        if method == "Target.getBrowserContexts":
            return {"browserContextIds": []}
        return {} if method in methods.ACKNOWLEDGED else None
