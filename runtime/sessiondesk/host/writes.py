"""Taking a write to the gate, and its result back to the desk."""

import asyncio
from typing import TYPE_CHECKING

from sessiondesk.facts import UnreadableRequest
from sessiondesk.host.cdp import Json
from sessiondesk.host.desk import DeskError
from sessiondesk.host.requests import Paused

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

GIVEN_UP_AFTER = 120


class NotSent(Exception):
    """`waits_as` is the action that its person is asked about. What is `quiet` is counted, and not shown."""

    def __init__(self, reason: str, *, waits_as: str | None = None, quiet: bool = False) -> None:
        self.text, self.waits_as, self.quiet = f"NOT SENT: {reason}", waits_as, quiet


class Writes:
    def __init__(self, session: "HostedSession") -> None:
        self.dropped = 0
        self._session = session
        self._in_flight: dict[str, tuple[Paused, str | None]] = {}

    @property
    def under_way(self) -> bool:
        return bool(self._in_flight)

    async def clear(self, request: Paused) -> bool:
        """Returns if the request may go: True if its result is wanted. Raises `NotSent` otherwise."""
        try:
            if request.is_read and not await self._read_needs_gate(request):
                return False
            reply = await self._ask(request, lease := self._lease_for(request))
        except UnreadableRequest as error:
            raise NotSent(str(error)) from None
        except DeskError as error:
            raise NotSent(str(error), quiet=self._is_background_elsewhere(request)) from None
        if not reply["send"]:
            raise _refusal(reply["action"])
        if reply["action"]["tier"] == "serial":
            self._release(request, lease, reply)
        return bool(reply["action"]["tier"] == "serial")

    def stopped(self, request: Paused, stop: NotSent) -> None:
        if stop.quiet:
            self.dropped += 1
            return
        self._session.badge.notify(request.window, request.name, stop.text)
        self._session.steps.requested(request, result="blocked")
        self._session.waiting.note(request, stop.waits_as)

    async def answered(self, event: Json) -> None:
        if (released := self._in_flight.pop(event["requestId"], None)) is None:
            return
        (request, result_path), status = released, event.get("responseStatusCode")
        outcome = _outcome(status)
        self._session.steps.requested(request, result="ok" if outcome == "succeeded" else "failed", status=status)
        if result_path:
            await self._session.desk.tell(result_path, outcome=outcome)
        await self._session.login.read_tenant(request.window)  # This may have been a sign-in or a switch.

    async def _read_needs_gate(self, request: Paused) -> bool:
        login = self._session.login
        if login.other_tenant(request.url):
            await login.read_tenant()
        if cached := login.other_tenant(request.url):
            raise NotSent(f"This request is for {cached:.100}, but the login is now at {login.tenant}.")
        return self._session.spec.site.may_have_read_rule(request.address)

    def _lease_for(self, request: Paused) -> str:
        window = request.window
        # An identity provider's own page may be a sign-in. Other background writes elsewhere never are.
        on_that_origin = window and window.address and window.address.origin == request.address.origin
        if self._is_background_elsewhere(request) and not on_that_origin:
            raise NotSent(f"This session cannot write to {request.address.origin}.", quiet=True)
        if request.lease is None or request.lease not in self._session.spec.leases:
            raise NotSent("No task's window made this request.", quiet=True)
        return request.lease

    def _is_background_elsewhere(self, request: Paused) -> bool:
        return not request.is_navigation and not self._session.spec.site.covers(request.address)

    async def _ask(self, request: Paused, lease: str) -> Json:
        login, window = self._session.login, request.window
        await asyncio.to_thread(getattr, request, "facts")  # A large body takes a while to read.
        await login.read_tenant()
        return await self._session.desk.post(
            f"/leases/{lease}/writes",
            **request.facts,
            autocomplete=[each["autocomplete"][:200] for each in request.inputs if each["autocomplete"]],
            label=request.gesture.get("label", ""),
            fingerprint=request.fingerprint,
            window=window.id if window else "",
            site_tenant=login.tenant,
            page_tenant=window.site_tenant if window else None,
            cached_tenant=(login.other_tenant(request.url, request.fields) or "")[:100],
        )

    def _release(self, request: Paused, lease: str, reply: Json) -> None:
        session, action = self._session, reply["action"]["id"]
        # Chromium says nothing of a request that its page gave up on.
        self._in_flight = {
            key: each for key, each in self._in_flight.items() if request.at - each[0].at < GIVEN_UP_AFTER
        }
        if not self._in_flight:  # A connection that looks idle may be carrying another write.
            session.browser.relay.drop_idle(request.address.host, request.address.port)
        result_path = f"/leases/{lease}/actions/{action}/result" if reply["report"] else None
        self._in_flight[request.event["requestId"]] = request, result_path
        session.waiting.remove(action)
        session.badge.notify(request.window, request.name, "")
        if not session.spec.site.covers(request.address):
            session.providers.signing_in(request.window)


def _refusal(action: Json) -> NotSent:
    if action["state"] == "denied":
        return NotSent(f"{action['reason']} An agent can never do this. The person can, at {action['handover_url']}")
    reason = f"Wait for the person to approve this, then submit again: {action['approval_url']}"
    return NotSent(reason, waits_as=action["id"])


def _outcome(status: int | None) -> str:
    """After a lost connection or a server's error, the write may or may not have happened."""
    if status is None or status >= 500:
        return "unknown"
    return "failed" if status >= 400 or status in (307, 308) else "succeeded"
