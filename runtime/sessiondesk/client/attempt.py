"""`with lease.action(...)`: ask, wait, start, and report what is known of the result."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sessiondesk.client.action import Action, OnWait, log
from sessiondesk.client.operations import Block, D, operation
from sessiondesk.client.wire import had_no_effect
from sessiondesk.errors import (
    AlreadyStarted,
    DeskError,
    DetailsChanged,
    NotApproved,
    ObjectBusy,
    ObjectChanged,
    StaleContext,
    Unreachable,
)

if TYPE_CHECKING:
    from sessiondesk.client.lease import Lease


class Attempt(Action[D], Block[D]):
    """An action with the details that start it. Nothing is sent until it is entered, or `ask` is called."""

    def __init__(
        self, lease: Lease[D], details: Mapping[str, Any], timeout: float | None, on_wait: OnWait | None
    ) -> None:
        super().__init__(lease.task._wire)
        self.lease = lease
        self._details = details
        self._timeout = timeout
        self._on_wait = on_wait
        self._context = ""
        self._started = False

    @operation
    async def ask(self) -> None:
        """Put the request to the desk without waiting for the person. A denial is raised."""
        await self._look()
        if not self.reply:
            await self._withdraw_overtaken()
            self.reply = await self.lease._wire.post("/actions", self._body)
        await self._raise_if_stopped()

    @operation
    async def start(self, timeout: float | None = None) -> None:
        """Ask, wait for approval and for the object, and take the one permission to write. Then `report` is due."""
        if self._started:
            raise AlreadyStarted("This action has run. An approval is used once.")
        try:
            await Attempt.ask(self)
            if self.state != "allowed":
                await self._take_turn(timeout)
        except DeskError as error:
            error.action = self if self.reply else None
            raise

    async def _enter(self) -> None:
        try:
            await Attempt.start(self, self._timeout)
        except (DeskError, GeneratorExit):
            raise
        except BaseException:  # cancelled or interrupted, so nobody is left to use the approval
            await self._abandon()
            raise

    async def _exit(self, error: BaseException | None) -> None:
        if self.state != "running":  # a read, or the block has reported by itself
            return
        if error is None:
            await self.lease.task._heartbeat.deliver(self, "succeeded")
            return
        # A click that timed out may well have placed the order, so this is never reported as `failed`.
        error.add_note(f"The site may have acted on action {self.id}. Look it up there and report it; do not resend.")
        self.lease.task._in_doubt.append(self)
        await self.lease.task._heartbeat.deliver(self, "unknown")

    @property
    def _body(self) -> dict[str, Any]:
        return {**self._details, "context": self._context}

    async def _look(self) -> None:
        self._context = await self.lease._context_for(self._details["site_tenant"])

    async def _take_turn(self, timeout: float | None) -> None:
        began = time.monotonic()
        await Action.wait(self, timeout, self._on_wait)
        while not await self._try_to_start():
            await self._wire.driver.sleep(0.05)
            await Action.refresh(self)
            await Action.wait(self, None if timeout is None else timeout - (time.monotonic() - began))

    async def _try_to_start(self) -> bool:
        try:
            self.reply = await self.lease._wire.post(f"{self._path}/start", self._body, repeat="never")
        except ObjectBusy:
            return False
        except DeskError as error:
            await self._after_failed_start(error)
            raise
        self._started = True
        return True

    async def _after_failed_start(self, error: DeskError) -> None:
        if isinstance(error, ObjectChanged | StaleContext):
            self.lease._overtaken[self._details["object"]] = self
        elif isinstance(error, NotApproved):
            await Action.refresh(self)
            await self._raise_if_stopped()
        elif isinstance(error, DetailsChanged) or (isinstance(error, Unreachable) and not had_no_effect(error)):
            await self._abandon()  # it will never be used, and would hold up its queue

    async def _abandon(self) -> None:
        """The block will not run, though the desk may have started it. Free the object and spare the person a check."""
        with suppress(DeskError):
            try:
                if self.reply:
                    await Action.withdraw(self)
            except AlreadyStarted:
                await Action.report(self, "failed")

    async def _withdraw_overtaken(self) -> None:
        """Asking anew after a second look replaces the old approval, which would otherwise head the queue."""
        old = self.lease._overtaken.pop(self._details["object"], None)
        if old and not old._started:
            log.info("Withdrawing action %s, which is being asked anew.", old.id)
            await Action.withdraw(old)

    async def _raise_if_stopped(self) -> None:
        if self.state == "cancelled":
            await self.lease._wire.get("/whoami")  # raises SessionEnded, if that is why
        await super()._raise_if_stopped()
