"""Which window belongs to which lease, and which frames lie in which window."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from sessiondesk.addresses import Address, AddressError
from sessiondesk.host.cdp import Cdp, Json

GESTURE_SECONDS = 1


@dataclass(eq=False)
class Window:
    id: str  # Its target's id, which is also its main frame's.
    lease: str | None
    opener: "Window | None" = None
    session: str = ""  # The host's own CDP session on it.
    world: int | None = None  # The execution context of page.js in its main frame.
    url: str = "about:blank"
    site_tenant: str | None = None  # What the site acted as when this page was loaded.
    settled: bool = True  # False from a load until the site tenant has been read.
    gesture: Json = field(default_factory=dict)  # The latest click or submit, as page.js reported it.
    notices: dict[str, str] = field(default_factory=dict)  # By the request that each is about.
    dialog: Json | None = None  # The alert, confirm or prompt that is open in it.

    @property
    def seen_in(self) -> "Window":
        """A form that opens a new tab is seen in its opener, since the tab stays blank when its request is stopped."""
        return self.opener if self.opener and not self.address else self

    @property
    def recent_gesture(self) -> Json:
        """A label names only what follows it at once. What the fields are for stays true."""
        is_recent = time.monotonic() - self.gesture.get("at", 0) < GESTURE_SECONDS
        return self.gesture if is_recent else {"fields": self.gesture.get("fields", [])}

    def note_gesture(self, gesture: Json) -> None:
        if gesture["event"] == "formdata":  # It follows a submit, and does not know the button.
            self.gesture = self.gesture | {"fields": gesture["fields"]}
        elif gesture["event"] != "change":
            self.gesture = gesture | {"at": time.monotonic()}

    @property
    def address(self) -> Address | None:
        return web_address(self.url)


class Windows:
    def __init__(self, cdp: Cdp, context: str) -> None:
        self.leases: list[str] = []
        self.taken_over = False  # Then what has no known owner may be the person's, and is given to no lease.
        self._cdp, self._context = cdp, context
        self._by_id: dict[str, Window] = {}
        self._by_frame: dict[str, Window] = {}
        self._opening: set[asyncio.Future[None]] = set()

    def __iter__(self) -> Iterator[Window]:
        return iter(list(self._by_id.values()))

    def of_lease(self, lease: str) -> list[Window]:
        return [window for window in self if window.lease == lease]

    def holding(self, frame: str | None) -> Window | None:
        """The window of a frame, or of a target: a page, an out-of-process frame or a dedicated worker."""
        return self._by_frame.get(frame or "")

    @property
    def sole_lease(self) -> str | None:
        return self.leases[0] if len(self.leases) == 1 and not self.taken_over else None

    async def open(self, lease: str, url: str = "about:blank") -> Window:
        self._opening.add(opened := asyncio.get_running_loop().create_future())
        try:
            params = {"url": url, "browserContextId": self._context, "newWindow": True}
            window = self._add((await self._cdp.send("Target.createTarget", params))["targetId"])
            window.lease = lease
            return window
        finally:
            self._opening.remove(opened)
            opened.set_result(None)

    def notice(self, target: Json) -> Window | None:
        """The window of a target that Chromium has announced. A pop-up belongs to its opener's lease."""
        if known := self.holding(target["targetId"]):
            return known
        if target["type"] != "page" or target.get("browserContextId") != self._context:
            return self.holding(target.get("parentFrameId"))
        window = self._add(target["targetId"])
        window.opener = self.holding(target.get("openerId"))
        if window.opener or not self._opening:
            window.lease = window.opener.lease if window.opener else self.sole_lease
        return window

    async def owner(self, window: Window | None) -> str | None:
        """Chromium announces a new window before it says whose command made it, so this may have to wait."""
        if window and window.lease is None and self._opening:
            await asyncio.wait(self._opening)
        return window.lease if window else None

    def add_frame(self, frame: str, window: Window) -> None:
        self._by_frame[frame] = window

    def remove_frame(self, frame: str) -> None:
        self._by_frame.pop(frame, None)

    def remove(self, window: Window) -> None:
        self._by_id.pop(window.id, None)
        self._by_frame = {frame: each for frame, each in self._by_frame.items() if each is not window}

    def _add(self, target: str) -> Window:
        window = self._by_frame[target] = self._by_id.setdefault(target, Window(target, None))
        return window


def web_address(url: str) -> Address | None:
    """None for about:blank, data: and the like. Only origin and path are read: a query can be of any length."""
    try:
        return Address.parse(url.partition("?")[0].partition("#")[0]) if url.startswith(("http:", "https:")) else None
    except AddressError:
        return None
