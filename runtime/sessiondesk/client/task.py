"""One instruction from a person: its leases, its heartbeat, and its way back after a crash."""

from __future__ import annotations

import secrets
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from sessiondesk.client.action import Action, OnWait, log
from sessiondesk.client.heartbeat import Heartbeat
from sessiondesk.client.lease import Lease
from sessiondesk.client.operations import Block, D, operation
from sessiondesk.client.records import Mode, Record, TaskOutcome
from sessiondesk.client.wire import Wire, segment
from sessiondesk.errors import DeskError, TaskFinished, Unreachable

# Looks for an action's effect on the site: True if it is there, False if it certainly is not, None if it cannot tell.
LookUp = Callable[[Action[Any]], bool | Awaitable[bool | None] | None]


class Task(Block[D]):
    """Opens when it is entered or first used. Leaving the block finishes it, which ends its isolated sessions."""

    id: str
    trace_id: str
    _heartbeat: Heartbeat

    def __init__(self, wire: Wire, heartbeat: float, begin: Callable[[Task[D]], Awaitable[None]]) -> None:
        super().__init__(wire)
        self.leases: list[Lease[D]] = []
        self.last_checkpoint: Record | None = None
        self.reauthenticate = False  # whether the person must sign in to the desk again before approving
        self.waiting: list[Action[D]] = []  # asked for before `resume`; asking the same again takes one up
        self.outcome: TaskOutcome = "succeeded"  # what leaving the block without an exception reports
        self._begin = begin
        self._done: list[Action[D]] = []
        self._in_doubt: list[Action[D]] = []
        self._interval = heartbeat
        self._finished = False

    @property
    def traceparent(self) -> str | None:
        """The W3C header that puts the agent's own requests in this task's trace."""
        return self._wire.traceparent

    @property
    def unresolved(self) -> list[Action[D]]:
        """Actions that started and have no result: those that `resume` found, and those whose block raised."""
        return [action for action in self._in_doubt if action.state not in ("succeeded", "failed")]

    @property
    def done(self) -> list[Action[D]]:
        """After `resume`: the writes that are known to have happened, which the checkpoint may not mention yet."""
        return [action for action in (*self._done, *self._in_doubt) if action.state == "succeeded"]

    @operation
    async def open(self) -> Task[D]:
        """Open without a `with` block. `finish` is then the caller's job."""
        if not hasattr(self, "_heartbeat"):
            await self._begin(self)
            self._heartbeat = Heartbeat(self._wire, self._path, self._interval)
        return self

    @operation
    async def lease(
        self,
        site: str,
        *,
        identity: str,
        mode: Mode = "isolated",
        site_tenant: str | None = None,
        may: Iterable[str] | None = None,
        ttl_seconds: int | None = None,
        hosted: bool = False,
        wait: bool = True,
        on_wait: OnWait | None = None,
    ) -> Lease[D]:
        """Open a session, or join a shared one. Joining another agent's needs the person's approval."""
        kinds = None if may is None else [may] if isinstance(may, str) else list(may)
        login = {"site": site, "identity": identity, "mode": mode, "site_tenant": site_tenant}
        body = {**login, "may": kinds, "ttl_seconds": ttl_seconds, "hosted": hosted}
        lease = await self._try_lease(body) or await self._try_lease(body)
        if not lease:
            raise Unreachable("The desk's reply to a request for a session was lost twice.")
        self.leases.append(lease)
        if lease.approval and wait:
            await Action.wait(lease.approval, None, on_wait)
        return lease

    @operation
    async def checkpoint(self, /, **state: Any) -> list[str]:
        """Replace what a later `Desk.resume` gets back. Returns the members that the desk left out as secrets."""
        await Task.open(self)
        # Keyed, so that a delayed copy cannot replace a later checkpoint.
        if dropped := (await self._wire.post(f"{self._path}/checkpoint", state, keep_nulls=True))["dropped"]:
            log.warning("A checkpoint keeps no credentials, so these were left out: %s", ", ".join(dropped))
        self.last_checkpoint = Record(state)
        return list(dropped)

    @operation
    async def resume(self) -> None:
        """Come back from an interruption in this process: fetch the checkpoint, new tokens and what is unresolved."""
        await Task.open(self)
        await self._resume(self.id)

    @operation
    async def settle(self, look_up: LookUp) -> None:
        """Report what `look_up` finds of each unresolved action. What it cannot tell stays for the person to check."""
        for action in self.unresolved:
            found = await self._wire.driver.call(look_up, action)
            if found is None:
                continue
            if not isinstance(found, bool):  # an empty list or string must not pass for "certainly not there"
                raise TypeError(f"look_up must return True, False or None, not {type(found).__name__}.")
            await Action.report(action, "succeeded" if found else "failed")

    @operation
    async def finish(self, outcome: TaskOutcome = "succeeded") -> None:
        await Task.open(self)
        await self._heartbeat.stop()
        await self._wire.post(f"{self._path}/finish", {"outcome": outcome}, repeat="freely")
        self._finished = True

    async def _enter(self) -> None:
        await Task.open(self)

    async def _exit(self, error: BaseException | None) -> None:
        # Never raises: that would hide the block's own error, or make work that was done look as if it had failed.
        try:
            if not self._finished:
                await Task.finish(self, _outcome_of(error) or self.outcome)
        except TaskFinished:
            log.info("Task %s had already been stopped.", self.id)
        except DeskError as problem:
            log.warning("Task %s could not be finished; its sessions will expire. %s", self.id, problem)

    @property
    def _path(self) -> str:
        return f"/tasks/{self.id}"

    async def _try_lease(self, body: Mapping[str, Any]) -> Lease[D] | None:
        await Task.open(self)
        lease = Lease(self, await self._wire.post(f"{self._path}/leases", body), body["site_tenant"])
        if lease.token:
            return lease
        # The first reply was lost, and a repeated one holds no token. Resuming would disturb the task's other windows.
        if lease.approval:
            await Action.withdraw(lease.approval)
        elif lease.session.mode == "isolated":
            await Lease.end(lease)
        return None

    def _identify(self, reply: Record) -> None:
        self.id, self.trace_id = reply["id"], reply["trace_id"]
        self._wire = replace(self._wire, traceparent=f"00-{self.trace_id}-{secrets.token_hex(8)}-01")

    async def _resume(self, task_id: str) -> None:
        reply = await self._wire.post(f"/tasks/{segment(task_id)}/resume", repeat="freely")
        self._identify(reply["task"])
        self.waiting = [Action(self._wire, action) for action in reply["waiting"]]
        self.last_checkpoint, self.reauthenticate = reply["checkpoint"], reply["reauthenticate"]
        self._done = [Action(self._wire, action) for action in reply["done"]]
        self._in_doubt = [Action(self._wire, action) for action in reply["unresolved"]]
        held = {lease.id: lease for lease in self.leases}
        for live in reply["leases"]:
            if live["id"] in held:
                held[live["id"]]._renew(live)
            else:
                self.leases.append(Lease(self, live, live["site_tenant"]))


def _outcome_of(error: BaseException | None) -> TaskOutcome | None:
    if error is None or (isinstance(error, SystemExit) and not error.code):
        return None
    return "failed" if isinstance(error, Exception | SystemExit) else "cancelled"
