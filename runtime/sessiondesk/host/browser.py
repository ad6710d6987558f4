"""One session's browser: a Chromium process, an off-the-record context in it, and the relays that it sends through."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sessiondesk.host import chromium
from sessiondesk.host.cdp import Cdp
from sessiondesk.host.folders import Folders
from sessiondesk.host.relay import Relay, Route
from sessiondesk.host.windows import Windows


class Browser:
    cdp: Cdp
    context: str
    windows: Windows
    folders: Folders
    user_agent: str

    def __init__(self, route: Route, route_socket: Route) -> None:
        # Interception does not see WebSockets, so they get a relay of their own, which can refuse them.
        self.relay, self.socket_relay = Relay(route), Relay(route_socket)

    async def start(self, command: Sequence[str]) -> None:
        web, sockets = await self.relay.open(), await self.socket_relay.open()
        self._folder = Path(tempfile.mkdtemp(prefix="sessiondesk-"))
        self.cdp = await chromium.launch(command, self._folder)
        # The default context would write cookies and storage to the profile on disk.
        proxy = {"proxyServer": f"http={web};https={web};socks={sockets}", "proxyBypassList": "<-loopback>"}
        self.context = (await self.cdp.send("Target.createBrowserContext", proxy))["browserContextId"]
        self.user_agent = (await self.cdp.send("Browser.getVersion"))["userAgent"]
        self.windows = Windows(self.cdp, self.context)
        self.folders = Folders(self._folder, self.cdp, self.context, self.windows)
        await self.folders.start()

    def clear_away(self, lease: str) -> None:
        for window in self.windows.of_lease(lease):
            self.cdp.post("Target.closeTarget", {"targetId": window.id})
        self.folders.remove(lease)

    def go_offline(self) -> None:
        self.relay.close()
        self.socket_relay.close()

    async def destroy(self) -> None:
        self.go_offline()  # First, because closing pages send beacons.
        if hasattr(self, "cdp"):
            await chromium.destroy(self.cdp)
        shutil.rmtree(self._folder, ignore_errors=True)
