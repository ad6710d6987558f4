"""Every request of the browser pauses here. Reads go on at once, and writes only when the gate says so."""

import logging
from base64 import b64encode
from typing import TYPE_CHECKING

from sessiondesk.addresses import Address
from sessiondesk.facts import UnreadableRequest
from sessiondesk.host.cdp import Json
from sessiondesk.host.login import BLANK_PATH
from sessiondesk.host.requests import Paused
from sessiondesk.host.takeover.own_requests import clear_own
from sessiondesk.host.windows import web_address
from sessiondesk.host.writes import NotSent

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

log = logging.getLogger(__name__)


class Interceptor:
    def __init__(self, session: "HostedSession") -> None:
        self._session = session
        self._cdp = session.browser.cdp

    async def start(self) -> None:
        """On the browser itself, and before any page exists: no worker, redirect or closing tab escapes that."""
        await self._cdp.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}]})

    def paused(self, event: Json) -> None:
        if "responseStatusCode" in event or "responseErrorReason" in event:
            self._session.tasks.start(self._answered(event))
        elif (address := web_address(event["request"]["url"])) is None:
            self._cdp.post("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "AccessDenied"})
        elif address.path == BLANK_PATH:
            self._fulfil(event, 200, "")
        else:
            self._sort(self._attributed(event, address))

    def _attributed(self, event: Json, address: Address) -> Paused:
        windows = self._session.browser.windows
        if window := windows.holding(event.get("frameId")):
            return Paused(event, address, window, window.recent_gesture, window.lease)
        return Paused(event, address, None, {}, windows.sole_lease)

    def _sort(self, request: Paused) -> None:
        if request.is_navigation and "User-Agent" in request.headers:
            self._session.browser.user_agent = request.headers["User-Agent"]  # A site may tie the login to it.
        if self._session.control.taken:
            self._session.tasks.start(self._decide_own(request))
        elif self._passes_unasked(request):
            self._cdp.post("Fetch.continueRequest", {"requestId": request.event["requestId"]})
        else:
            self._session.tasks.start(self._decide(request))

    def _passes_unasked(self, request: Paused) -> bool:
        site = self._session.spec.site
        try:
            is_read = request.is_read
        except UnreadableRequest:
            return False
        if not is_read or not site.covers(request.address):
            return is_read
        return not (site.may_have_read_rule(request.address) or self._session.login.other_tenant(request.url))

    async def _decide(self, request: Paused) -> None:
        try:
            watched = await self._session.writes.clear(request)
        except NotSent as stop:
            self._stop(request, stop)
        except Exception:
            log.exception("A write could not be checked, and was stopped.")
            self._stop(request, NotSent("The browser host could not check this request."))
        else:
            self._session.login.attempted |= watched
            release = {"requestId": request.event["requestId"], "interceptResponse": watched}
            self._cdp.post("Fetch.continueRequest", release)

    async def _decide_own(self, request: Paused) -> None:
        try:
            await clear_own(self._session, request)
        except NotSent as stop:
            self._turn_back(request, stop)
        else:
            self._cdp.post("Fetch.continueRequest", {"requestId": request.event["requestId"]})

    def _stop(self, request: Paused, stop: NotSent) -> None:
        self._turn_back(request, stop)
        self._session.writes.stopped(request, stop)

    def _turn_back(self, request: Paused, stop: NotSent) -> None:
        # Holding a navigation would time the agent out. A 204 ends it, and leaves the filled form on the screen.
        self._fulfil(request.event, 204 if request.is_navigation else 403, "" if request.is_navigation else stop.text)

    async def _answered(self, event: Json) -> None:
        """The result is recorded before the page sees it, so that the page's next write finds the object free."""
        try:
            await self._session.writes.answered(event)
        finally:
            self._cdp.post("Fetch.continueRequest", {"requestId": event["requestId"]})

    def _fulfil(self, event: Json, status: int, text: str) -> None:
        headers = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store"}
        reply = {
            "requestId": event["requestId"],
            "responseCode": status,
            "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
            "body": b64encode(text.encode()).decode(),
        }
        self._cdp.post("Fetch.fulfillRequest", reply)
