"""What one agent connection can see and name: its lease's windows, and the CDP sessions that it opened on them."""

from collections.abc import Callable

from sessiondesk.host import methods
from sessiondesk.host.browser import Browser
from sessiondesk.host.cdp import Json
from sessiondesk.host.methods import Refused
from sessiondesk.host.windows import Window

# These serve every window of a login, so they belong to no lease.
SHARED_TARGETS = ("service_worker", "shared_worker")
TAKES_CONTEXT = ("Storage.setCookies",)


class Scope:
    def __init__(self, browser: Browser, lease: str, on_trespass: Callable[[], None]) -> None:
        self.sessions: dict[str, bool] = {}  # Whether each is on a window, and not on the browser.
        self.screens: set[int] = set()  # Chromium's ids for the windows' frames on screen.
        self.announced: set[str] = set()
        self._browser, self._lease, self._on_trespass = browser, lease, on_trespass

    def checked(self, method: str, params: Json, session: str) -> Json:
        """The parameters to pass on. Raises `Refused`."""
        methods.check_listed(method, in_window=self.sessions[session])
        methods.check_url(method, params)
        for path in methods.files_named(method, params):
            self._browser.folders.check_upload(self._lease, path)
        self._check_ids(params)
        if method in ("Target.attachToTarget", "Target.setAutoAttach") and params.get("autoAttach", True):
            return params | {"flatten": True}  # Nested messages would pass these checks by.
        return params | {"browserContextId": self._browser.context} if method in TAKES_CONTEXT else params

    def window_of(self, target: Json) -> Window | None:
        return None if target["type"] in SHARED_TARGETS else self._browser.windows.notice(target)

    async def owns(self, window: Window | None) -> bool:
        return await self._browser.windows.owner(window) == self._lease

    def _check_ids(self, params: Json) -> None:
        if "targetId" in params:
            self._check_target(params["targetId"])
        if "sessionId" in params and params["sessionId"] not in self.sessions:
            raise Refused("No session with given id")
        if "windowId" in params and params["windowId"] not in self.screens:
            raise Refused("Browser window not found")
        if params.get("browserContextId", self._browser.context) != self._browser.context:
            raise Refused("Failed to find browser context")

    def _check_target(self, target: str) -> None:
        window = self._browser.windows.holding(target)
        if window and window.lease == self._lease:
            return
        if window and window.lease:
            self._on_trespass()
        raise Refused("No target with given id found")
