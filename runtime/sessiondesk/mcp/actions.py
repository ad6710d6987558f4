"""Tools that ask for an action, wait for it and report its result."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from sessiondesk import Action
from sessiondesk.client.action import REQUESTS_TO_THE_PERSON
from sessiondesk.client.attempt import Attempt
from sessiondesk.client.drivers import Async
from sessiondesk.client.records import Outcome
from sessiondesk.errors import StillWaiting
from sessiondesk.mcp import advice
from sessiondesk.mcp.held import Reply, Tools

LONGEST_WAIT = 50  # seconds; MCP clients commonly give up on a call after 60


class ActionTools(Tools):
    async def request_action(
        self,
        lease_id: str,
        kind: str,
        url: str,
        object: str | None = None,
        amount: str | None = None,
        reversible: bool | None = None,
        site_tenant: str | None = None,
        method: str | None = None,
        fields: list[str] | None = None,
        label: str | None = None,
    ) -> Reply:
        """Ask before you act on a site. Act only when a reply has "go": true.

        kind: reads are view_page, read_list, compare, check_status and fill_form. Writes, which the person approves,
        are sign_in, place_order, send_message, delete_content, change_booking, transfer_money, export_data and
        other_write. Only the person can do change_password, change_card, change_address, change_security and
        change_autopay; asking gives a link for them.
        url: where the request goes. object: for a write, what it changes, such as "order 1001".
        amount: the money or reach, such as "EUR 42.00". reversible: whether it can be undone.
        method, fields, label: the form's method, its field names (never values) and its button's text.
        """
        attempt = self.held.lease(lease_id).action(
            kind,
            url=url,
            object=object,
            amount=amount,
            reversible=reversible,
            site_tenant=site_tenant,
            method=method,
            fields=fields,
            label=label,
        )
        await attempt.ask()
        if attempt.state == "allowed":
            return advice.describe(attempt) | {"go": True}
        self.held.attempts[attempt.id] = attempt
        return await _start(attempt, 0) if attempt.state == "approved" else advice.describe(attempt)

    async def wait_for_action(self, action_id: str, seconds: Annotated[float, Field(ge=0)] = 30) -> Reply:
        """Wait up to 50 seconds for the person's answer and for your turn. Call it again while "next" says so."""
        seconds, attempt = min(seconds, LONGEST_WAIT), self.held.attempts.get(action_id.strip().lower())
        if attempt and attempt.state in ("awaiting_approval", "approved"):
            return await _start(attempt, seconds)
        action = await self.held.desk.action(action_id)
        if action.state == "denied":
            return await _manual_flow(action, seconds)
        return await _watch(action, seconds)

    async def report_result(self, action_id: str, outcome: Outcome) -> Reply:
        """Say what the site did with a write. Say failed only if it surely kept nothing; after a time-out, unknown."""
        action = await self._action(action_id)
        await action.report(outcome)
        return advice.describe(action)

    async def withdraw_action(self, action_id: str) -> Reply:
        """Take back a request that you no longer need, so that the person is not asked and others do not queue."""
        action = await self._action(action_id)
        await action.withdraw()
        return advice.describe(action)

    async def request_sign_in(self, lease_id: str, reason: str | None = None) -> Reply:
        """Ask the person to sign in, or pass a second factor, in a hosted session's browser. Then wait_for_action."""
        return advice.describe(await self.held.lease(lease_id).request_sign_in(reason, wait=False))

    async def _action(self, action_id: str) -> Action[Async]:
        return self.held.attempts.get(action_id.strip().lower()) or await self.held.desk.action(action_id)


async def _start(attempt: Attempt[Async], seconds: float) -> Reply:
    try:
        await attempt.start(seconds)
    except StillWaiting:
        return advice.describe(attempt)
    return advice.describe(attempt) | {"go": True, "next": advice.GO}


async def _manual_flow(action: Action[Async], seconds: float) -> Reply:
    try:
        done = await action.wait_for_manual_flow(seconds)
    except StillWaiting:
        return advice.describe(action) | {"next": "The person has not finished. " + advice.WAIT}
    ending = "The person did it themselves." if done else "The person chose not to do it."
    return advice.describe(action) | {"next": f"{ending} Carry on without it; your session may have ended."}


async def _watch(action: Action[Async], seconds: float) -> Reply:
    """An action that this process cannot start: a request to the person, or one from before a restart."""
    if action.kind not in REQUESTS_TO_THE_PERSON and action.state in ("awaiting_approval", "approved"):
        return advice.describe(action) | {"next": advice.ASK_AGAIN}
    with suppress(StillWaiting):
        await action.wait(seconds)
    if action.kind not in REQUESTS_TO_THE_PERSON:
        return advice.describe(action)
    answered = action.state == "succeeded"
    return advice.describe(action) | {"next": "The session is yours to use. Carry on." if answered else advice.WAIT}
