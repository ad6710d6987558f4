"""The gate while the person has control: their requests need no approval, and nobody else's are sent."""

import asyncio
from typing import TYPE_CHECKING

from sessiondesk.facts import UnreadableRequest
from sessiondesk.host.desk import DeskError
from sessiondesk.host.requests import Paused
from sessiondesk.host.takeover.curtain import TAKEN_OVER
from sessiondesk.host.takeover.stage import PERSON
from sessiondesk.host.writes import NotSent

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession


async def clear_own(session: "HostedSession", request: Paused) -> None:
    """Returns if the request may go. Raises `NotSent` otherwise."""
    stage = session.control.stage
    if stage is None or request.lease != PERSON:
        raise NotSent(TAKEN_OVER)
    try:
        if await _may_go(session, request):
            return
        stage.stopped, reason = "denied", "Make this change in your own browser."
    except (UnreadableRequest, DeskError) as error:
        stage.stopped, reason = "unchecked", str(error)
    raise NotSent(reason)


async def _may_go(session: "HostedSession", request: Paused) -> bool:
    site = session.spec.site
    if request.is_read and not (site.covers(request.address) and site.may_have_read_rule(request.address)):
        return True
    reply = await session.desk.post(
        f"/sessions/{session.spec.id}/own-writes",
        **await asyncio.to_thread(getattr, request, "facts"),  # Names, and never a field's value.
        autocomplete=[each["autocomplete"][:200] for each in request.inputs if each["autocomplete"]],
        label=request.gesture.get("label", ""),
    )
    return bool(reply["send"])
