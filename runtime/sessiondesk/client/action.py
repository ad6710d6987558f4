"""An action that the desk knows of: wait for it, report its result, or withdraw it."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from sessiondesk.client.operations import D, Remote, operation
from sessiondesk.client.records import Outcome, Record, Tier
from sessiondesk.client.wire import Wire, segment
from sessiondesk.errors import Cancelled, Denied, Expired, Rejected, StillWaiting

log = logging.getLogger("sessiondesk")

# Called once, with the action, when a person has to answer: the place to show `approval_url`.
OnWait = Callable[["Action[Any]"], object]
REQUESTS_TO_THE_PERSON = ("join_session", "person_sign_in")
LONG_POLL = 25  # seconds; under the idle limit of common proxies


class Action(Remote[D]):
    """Its attributes are the desk's last reply. It calls with the agent's key, which outlives the lease."""

    id: str
    kind: str
    tier: Tier
    state: str
    reason: str
    url: str
    object: str | None
    amount: str | None
    note: str | None
    deadline: str | None
    ready: bool
    waits_behind: list[str]
    approval_url: str | None
    handover_url: str | None
    manual_flow: Literal["open", "started", "done", "dismissed"] | None

    def __init__(self, wire: Wire, reply: Record | None = None) -> None:
        super().__init__(wire)
        self.reply = reply or Record()

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            return getattr(vars(self).get("reply"), name)

    def __repr__(self) -> str:
        return f"<Action {self.reply.get('kind')} {self.reply.get('state', 'not asked')}>"

    @operation
    async def refresh(self) -> None:
        self.reply = await self._wire.get(self._path)

    @operation
    async def wait(self, timeout: float | None = None, on_wait: OnWait | None = None) -> None:
        """Wait until the person has said yes and nothing is ahead in the queue. Any other end is raised."""
        if self.state == "awaiting_approval":
            log.info("Waiting for a person to answer: %s", self.approval_url)
            if on_wait:
                await self._wire.driver.call(on_wait, self)
        await self._until(lambda: not self._pending, timeout)
        await self._raise_if_stopped()

    @operation
    async def wait_for_manual_flow(self, timeout: float | None = None) -> bool:
        """After a denial, wait for the person. True if they made the change themselves, false if they dismissed it."""
        await self._until(lambda: self.manual_flow not in ("open", "started"), timeout)
        return self.manual_flow == "done"

    @operation
    async def wait_for_result(self, timeout: float | None = None) -> bool:
        """For a write whose result is not known, wait for the person to check it. True if it happened."""
        await self._until(lambda: self.state not in ("running", "unknown", "needs_checking"), timeout)
        return self.state == "succeeded"

    @operation
    async def report(self, outcome: Outcome) -> None:
        """Say what the site did. `failed` means that it certainly kept nothing, and lets the write be asked anew."""
        self.reply = await self._wire.post(f"{self._path}/result", {"outcome": outcome}, repeat="freely")

    @operation
    async def withdraw(self) -> None:
        """Take back an action that has not started, so that it leaves the person's inbox and the object's queue."""
        self.reply = await self._wire.post(f"{self._path}/withdraw", repeat="freely")

    @property
    def _path(self) -> str:
        return f"/actions/{segment(self.id)}"

    @property
    def _pending(self) -> bool:
        if self.kind in REQUESTS_TO_THE_PERSON:  # nothing is left for the agent to start
            return self.state in ("awaiting_approval", "approved", "running")
        return self.state == "awaiting_approval" or (self.state == "approved" and not self.ready)

    async def _until(self, done: Callable[[], bool], timeout: float | None) -> None:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not done():
            before, left = self.reply, deadline - time.monotonic()
            self.reply = await self._wire.poll(self._path, math.ceil(min(max(left, 0), LONG_POLL)))
            if not done() and time.monotonic() >= deadline:
                raise StillWaiting(f"Still waiting. {self.approval_url or self.handover_url or ''}".strip(), self)
            if self.reply == before:
                await self._wire.driver.sleep(0.1)  # a desk that is shutting down answers polls at once

    async def _raise_if_stopped(self) -> None:
        match self.state:
            case "denied":
                raise Denied(f"{self.reason} The person can do it at {self.handover_url}", self)
            case "rejected":
                raise Rejected(f"The person rejected this{f': {self.note}' if self.note else '.'}", self)
            case "expired":
                raise Expired("The time to approve and start this ran out.", self)
            case "cancelled":
                raise Cancelled(self.note or "This was cancelled before it started.", self)
            case "failed" | "unknown" | "needs_checking" if self.kind in REQUESTS_TO_THE_PERSON:
                raise Cancelled(self.note or "The person did not finish this.", self)
