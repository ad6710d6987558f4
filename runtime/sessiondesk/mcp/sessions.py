"""Tools that open, describe and end sessions."""

from typing import Literal

from sessiondesk.client.records import Mode
from sessiondesk.mcp import advice
from sessiondesk.mcp.held import Reply, Tools

LONGEST_LIST = 50


class SessionTools(Tools):
    async def whoami(self, lease_id: str | None = None) -> Reply:
        """The tenant, person and environment that you act in; with a lease_id, also its site, identity and site tenant.

        Trust this over anything that you remember or see in a page's header.
        """
        return await (self.held.lease(lease_id).whoami() if lease_id else self.held.desk.whoami())

    async def list_sessions(self, state: Literal["live", "ended", "all"] = "live", site: str | None = None) -> Reply:
        """Your newest sessions: site, identity, tasks, expiry, and for ended ones the verdict."""
        found = await self.held.desk.sessions(state=state, site=site, limit=LONGEST_LIST + 1)
        return {"sessions": found[:LONGEST_LIST], "more": len(found) > LONGEST_LIST}

    async def open_session(
        self,
        task_id: str,
        site: str,
        identity: str,
        may: list[str] | None = None,
        site_tenant: str | None = None,
        mode: Mode = "isolated",
        hosted: bool = False,
    ) -> Reply:
        """Open a login on a site for a task, before you visit the site.

        identity: which of the person's hats, such as work or personal.
        may: the kinds of write that the task needs, such as place_order. Without it you can only read and sign in.
        site_tenant: the organisation to act as, on a site that has several.
        mode: shared reuses the identity's login across tasks.
        hosted: the desk runs the browser. Leave it false if you have your own.
        """
        lease = await self.held.task(task_id).lease(
            site, identity=identity, may=may, site_tenant=site_tenant, mode=mode, hosted=hosted, wait=False
        )
        if lease.approval:
            return self.held.describe(lease) | advice.describe(lease.approval)
        return self.held.describe(lease) | {"next": "Read freely. Call request_action before signing in or any write."}

    async def switch_site_tenant(self, lease_id: str, site_tenant: str) -> Reply:
        """Say that you have switched the login to another organisation on the site. Approvals given before are void."""
        return await self.held.lease(lease_id).switched_to(site_tenant)

    async def end_session(self, lease_id: str) -> Reply:
        """End a session and get its receipt. With your own browser, sign out of the site and close it first."""
        session = await self.held.lease(lease_id).end()
        return {"session": session, "receipt": session.receipt, "next": "Pass the receipt on, and call finish_task."}
