"""One task's use of one session."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from sessiondesk.client.action import Action, OnWait
from sessiondesk.client.attempt import Attempt
from sessiondesk.client.login import Login, require_same_tenant
from sessiondesk.client.notes import Notes
from sessiondesk.client.operations import D, operation
from sessiondesk.client.records import ActionFacts, Record, Session, Whoami
from sessiondesk.errors import Invalid

if TYPE_CHECKING:
    from sessiondesk.client.recorder import Recorder
    from sessiondesk.client.task import Task


class Lease(Login[D]):
    """`site_tenant` is the one that the caller named, and every action is checked against it."""

    def __init__(self, task: Task[D], reply: Record, site_tenant: str | None) -> None:
        self.task = task
        self.id: str = reply["id"]
        self._agent = task._wire
        self.site_tenant = site_tenant
        self.approval: Action[D] | None = Action(task._wire, reply["approval"]) if reply.get("approval") else None
        self._context: str | None = None
        self._overtaken: dict[str, Attempt[D]] = {}
        self._renew(reply)

    def __repr__(self) -> str:
        return f"<Lease on {self.session.site} as {self.session.identity}>"

    @property
    def token(self) -> str:
        return self._wire.token

    @property
    def notes(self) -> Notes[D]:
        return Notes(self._wire)

    def action(
        self,
        kind: str,
        *,
        url: str,
        object: str | None = None,
        amount: str | None = None,
        reversible: bool | None = None,
        site_tenant: str | None = None,
        method: str | None = None,
        timeout: float | None = None,
        on_wait: OnWait | None = None,
        **facts: Unpack[ActionFacts],
    ) -> Attempt[D]:
        """A context manager whose block runs at once for a read, once after approval for a write, or not at all."""
        shown = {"kind": kind, "url": url, "object": object, "amount": amount, "reversible": reversible}
        details = {**facts, **shown, "method": method, "site_tenant": site_tenant or self.site_tenant}
        return Attempt(self, details, timeout, on_wait)

    @operation
    async def whoami(self) -> Whoami:
        """Look at where this login stands now. Later actions carry the `context` seen here."""
        seen = Whoami(await self._wire.get("/whoami"))
        self._context = seen.context
        return seen

    @operation
    async def switched_to(self, site_tenant: str) -> Whoami:
        """Say that the login now acts as another site tenant, which later actions are meant for. Voids approvals."""
        if self.session.hosted and "tenant" in await Login.recipe(self):
            seen = await self._wire.get("/whoami")  # the host reads it from the site
        else:
            seen = await self._wire.post("/site-tenant", {"site_tenant": site_tenant}, repeat="freely")
        self.site_tenant, self._context = site_tenant, seen["context"]
        return Whoami(seen)

    @operation
    async def request_sign_in(
        self,
        reason: str | None = None,
        *,
        wait: bool = True,
        timeout: float | None = None,
        on_wait: OnWait | None = None,
    ) -> Action[D]:
        """Ask the person to take over the hosted browser and sign in, and wait until they hand it back."""
        request: Action[D] = Action(self.task._wire, await self._wire.post("/sign-in-requests", {"reason": reason}))
        if wait:
            await Action.wait(request, timeout, on_wait)
        return request

    @operation
    async def record(self, steps: Iterable[Mapping[str, Any]], *, raw: bool = False) -> None:
        """Add steps to the task's evidence. Only what the allow-list keeps is sent; `raw` adds bodies and snapshots."""
        from sessiondesk.evidence import BadStep, batches, capture  # here, so that other commands start without it

        try:
            captured = capture(steps, raw=raw)
        except BadStep as bad:
            raise Invalid(str(bad), {"field": bad.field, "index": bad.index}) from None
        for batch in batches(captured):
            await self._wire.post("/steps", {"steps": batch}, repeat="freely")

    def record_page(self, page: Any, *, window: str | None = None, raw: bool = False) -> Recorder[D]:
        """A context manager that records a Playwright page's loads, clicks and writes, and those of its popups."""
        from sessiondesk.client.recorder import Recorder

        return Recorder(self, page, window, raw)

    def _renew(self, reply: Record) -> None:
        self._wire = replace(self.task._wire, token=reply["token"])
        self.session = Session(reply["session"])
        self.may: list[str] = reply["may"]
        self.cdp_url: str | None = reply.get("cdp_url")

    async def _context_for(self, meant: str | None) -> str:
        """A newer context is taken only along with proof that the login is where the caller means it to be."""
        if meant is None:
            return self._context or (await Lease.whoami(self)).context
        seen = Whoami(await self._wire.get("/whoami"))
        require_same_tenant(meant, seen.site_tenant)
        return seen.context
